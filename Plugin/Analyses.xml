<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SluiceAnalysisProxy name="SluiceStreakSurface" label="Sluice Streak Surface"
                         class="vtkSluiceStreakSurface" executive="vtkSluiceExecutive"
                         base_proxygroup="sluice_bases" base_proxyname="TracerInTime">
      <Documentation short_help="Releases a sheet of particles from a curve.">
        Keeps releasing particles from the seed curve, and shows where they all are at the current
        time. At the first time there is nothing to see yet: play the animation.
      </Documentation>
      <DoubleVectorProperty name="DurationRange" label="Duration Range" command="GetDurationRange"
                            number_of_elements="2" default_values="0 0" information_only="1">
        <SimpleDoubleInformationHelper/>
        <Documentation>From the default Duration to the longest that suits the input.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Duration" command="SetDuration" number_of_elements="1"
                            default_values="0" override="1">
        <DoubleRangeDomain name="range" default_mode="min">
          <RequiredProperties>
            <Property name="DurationRange" function="Range"/>
          </RequiredProperties>
        </DoubleRangeDomain>
        <Documentation>
          The greatest age of a particle; 0 is no limit. If the field does not change, it is also the
          time at which the surface is shown.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ReleaseInterval" label="Release Interval"
                            command="SetReleaseInterval" number_of_elements="1" default_values="0">
        <Documentation>
          The time between releases; 0 makes 128 intervals from the start to the end of the data.
          With Live, 0 is the time between the first two steps.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="MaximumEdgeLength" label="Maximum Edge Length"
                            command="SetMaximumEdgeLength" number_of_elements="1" default_values="0">
        <Documentation>
          Longer edges get new particles, and the surface tears where that does not help. 0 is no
          refinement.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="MaximumParticles" label="Maximum Particles"
                         command="SetMaximumParticles" number_of_elements="1"
                         default_values="2000000" panel_visibility="advanced">
        <Documentation>Refinement stops at this many particles, with a warning.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Output" command="SetOutputKind" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Surface"/>
          <Entry value="1" text="Streaklines"/>
          <Entry value="2" text="Particles"/>
        </EnumerationDomain>
        <Documentation>Triangles, a line for each seed, or bare particles.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="MaximumSteps" label="Maximum Steps" command="SetMaximumSteps"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>A particle that takes this many steps stops, and leaves the surface; 0 is no limit.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TimestepValues" label="Timestep Values" information_only="1"
                            repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The start, and the stored times after it.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Seeds">
        <Property name="Input"/>
        <Property name="SeedSource"/>
        <Property name="SeedType"/>
        <Property name="StartOffset"/>
        <Property name="StartDate"/>
        <Property name="ReleaseInterval"/>
      </PropertyGroup>
      <PropertyGroup label="Travel">
        <Property name="Direction"/>
        <Property name="Duration"/>
        <Property name="MaximumLength"/>
        <Property name="MaximumSteps"/>
      </PropertyGroup>
      <PropertyGroup label="Surface">
        <Property name="Output"/>
        <Property name="MaximumEdgeLength"/>
        <Property name="MaximumParticles"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SluiceAnalysisProxy>

    <SourceProxy name="SluiceResidence" label="Sluice Residence" class="vtkSluiceResidence"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="WatchingTracer">
      <Documentation short_help="Sums how long particles stay in each cell.">
        Releases particles, and gives an image of the time that they spend in each cell, and of
        their concentration.
      </Documentation>
      <DoubleVectorProperty name="SampleBounds" label="Sample Bounds" command="SetSampleBounds"
                            number_of_elements="6" default_values="1 -1 1 -1 1 -1" panel_visibility="advanced">
        <Documentation>
          The box to cover: its minimum and maximum in x, y and z. With all three inverted, it is
          the domain.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="SampleDimensions" label="Sample Dimensions" command="SetSampleDimensions"
                         number_of_elements="3" default_values="0 0 0">
        <Documentation>
          Points on each axis. 0 follows the field's resolution, up to half a million points, and 1
          sums along the axis. With 0, a sea from one of Sluice's readers is summed over its depth.
        </Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Samples">
        <Property name="SampleDimensions"/>
        <Property name="SampleBounds"/>
      </PropertyGroup>
      <Hints>
        <RepresentationType view="RenderView" type="Slice"/>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="SluiceConnectivity" label="Sluice Connectivity" class="vtkSluiceConnectivity"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="WatchingTracer">
      <Documentation short_help="Counts the particles that get from region to region.">
        Releases particles, and gives a table of how many get from each region to each, and how
        soon.
      </Documentation>
      <InputProperty name="Regions" command="SetInputConnection" clean_command="RemoveRegions"
                     port_index="5"
                     panel_visibility="default" panel_widget="input_selector">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <Documentation>
          Its blocks are the regions: closed surfaces, solids, or polygons, which reach through all
          depths.
        </Documentation>
      </InputProperty>
      <Hints>
        <View type="SpreadSheetView"/>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="SluicePoincare" label="Sluice Poincare" class="vtkSluicePoincare"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="WatchingTracer">
      <Documentation short_help="Finds where particles cross a plane.">
        Releases particles, and shows where they cross a plane along its normal. Invariant tori
        appear as curves, and chaos as a scatter.
      </Documentation>
      <!-- Seeds.xml explains the default. -->
      <DoubleVectorProperty name="Origin" command="SetOrigin"
                            number_of_elements="3" default_values="1e-300 1e-300 1e-300">
        <SluiceBoundsDomain name="range" mode="normal" default_mode="mid">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>A point of the plane.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Normal" command="SetNormal"
                            number_of_elements="3" default_values="1 0 0">
        <Documentation>Crossings count where the flow goes this way.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Crossings" command="SetCrossings"
                         number_of_elements="1" default_values="100">
        <Documentation>A particle stops once it has made this many.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Frozen" command="SetFrozen"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Follows the streamlines of the current time, as for magnetic field lines, and not
          pathlines.
        </Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Plane" panel_widget="InteractivePlane">
        <Property name="Origin" function="Origin"/>
        <Property name="Normal" function="Normal"/>
        <Property name="Input" function="Input"/>
      </PropertyGroup>
      <PropertyGroup label="Section">
        <Property name="Crossings"/>
        <Property name="Frozen"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
