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

    <SluiceAnalysisProxy name="SluiceFTLE" label="Sluice FTLE" class="vtkSluiceFTLE"
                         executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                         base_proxyname="Tracer">
      <Documentation short_help="Computes the finite-time Lyapunov exponent.">
        Measures how fast neighbouring particles part, from the current time for Duration. Ridges
        mark the boundaries that repel particles, or going backward those that attract them.
      </Documentation>
      <DoubleVectorProperty name="DurationRange" label="Duration Range" command="GetDurationRange"
                            number_of_elements="2" default_values="0 0" information_only="1">
        <SimpleDoubleInformationHelper/>
        <Documentation>From the default Duration to the longest that suits the input.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Duration" command="SetDuration" number_of_elements="1"
                            default_values="1e-300">
        <DoubleRangeDomain name="range" default_mode="min">
          <RequiredProperties>
            <Property name="DurationRange" function="Range"/>
          </RequiredProperties>
        </DoubleRangeDomain>
        <Documentation>How long particles travel. It must fit in the data.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Direction" command="SetDirection" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Forward"/>
          <Entry value="1" text="Backward"/>
        </EnumerationDomain>
        <Documentation>Into the future or the past.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="SampleBounds" label="Sample Bounds" command="SetSampleBounds"
                            number_of_elements="6" default_values="1 -1 1 -1 1 -1"
                            panel_visibility="advanced">
        <Documentation>
          The box to sample: its minimum and maximum in x, y and z. Equal ends make a plane. With
          all three inverted, it is the domain, or with Use Box that box.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="UseBox" label="Use Box" command="SetUseBox" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Samples a box that you can drag, in place of the whole domain.</Documentation>
      </IntVectorProperty>
      <!-- Seeds.xml explains the default. -->
      <DoubleVectorProperty name="BoxPosition" label="Box Position" command="SetBoxPosition"
                            number_of_elements="3" default_values="1e-300 1e-300 1e-300">
        <BoundsDomain name="range" mode="normal" default_mode="min">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </BoundsDomain>
        <Documentation>A corner of the box to sample with Use Box.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="BoxLength" label="Box Length" command="SetBoxLength"
                            number_of_elements="3" default_values="-1 -1 -1">
        <BoundsDomain name="range" mode="component_magnitude" default_mode="max">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </BoundsDomain>
        <Documentation>The lengths of that box; all negative is no box.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Box" panel_widget="InteractiveBox">
        <Property name="BoxPosition" function="Position"/>
        <Property name="BoxLength" function="Scale"/>
        <Property name="Input" function="Input"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseBox" value="1"/>
        </Hints>
      </PropertyGroup>
      <DoubleVectorProperty name="WindowInterval" label="Window Interval" command="SetWindowInterval"
                            number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="Live" value="1"/>
        </Hints>
        <Documentation>
          With Live, the time between the starts of windows; 0 starts each as the last one closes.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="SampleDimensions" label="Sample Dimensions"
                         command="SetSampleDimensions" number_of_elements="3"
                         default_values="0 0 0">
        <Documentation>
          Points on each axis. 0 follows the field's resolution, up to half a million points.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="MaximumSteps" label="Maximum Steps" command="SetMaximumSteps"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>A particle that takes this many steps stops, and its samples are not valid; 0 is no limit.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TimestepValues" label="Timestep Values" information_only="1"
                            repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The stored times whose window fits in the data.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Travel">
        <Property name="Duration"/>
        <Property name="WindowInterval"/>
        <Property name="Direction"/>
        <Property name="MaximumSteps"/>
      </PropertyGroup>
      <PropertyGroup label="Samples">
        <Property name="SampleDimensions"/>
        <Property name="SampleBounds"/>
        <Property name="UseBox"/>
      </PropertyGroup>
      <Hints>
        <RepresentationType view="RenderView" type="Slice"/>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SluiceAnalysisProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
