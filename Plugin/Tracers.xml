<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="SluiceStreamlines" label="Sluice Streamlines" class="vtkSluiceStreamlines"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="SeededTracer">
      <Documentation short_help="Traces the field as it is at the current time.">
        Traces streamlines through the field as it is at the current time. From a Sluice reader, it
        reads only the blocklets that they touch.
      </Documentation>
      <OutputPort name="Streamlines" index="0"/>
      <OutputPort name="EndPoints" index="1"/>
      <InputProperty name="Boundaries" command="SetInputConnection" clean_command="RemoveBoundaries"
                     port_index="4"
                     panel_visibility="default" panel_widget="input_selector">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <Hints>
          <Optional/>
        </Hints>
        <Documentation>
          Surfaces in blocks, such as a case's patches. End points gain BoundaryId, the block that
          each particle ended on, or -1.
        </Documentation>
      </InputProperty>
      <IntVectorProperty name="Direction" command="SetDirection" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Forward"/>
          <Entry value="1" text="Backward"/>
          <Entry value="2" text="Both"/>
        </EnumerationDomain>
        <Documentation>With the flow or against it. Both makes two particles of each seed.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="MaximumSteps" label="Maximum Steps" command="SetMaximumSteps"
                         number_of_elements="1" default_values="0">
        <Documentation>
          The most steps that a particle takes. With 0, a path that has no other limit ends once it
          only goes round and round.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TerminalSpeed" label="Terminal Speed" command="SetTerminalSpeed"
                            number_of_elements="1" default_values="0"
                            panel_visibility="advanced">
        <Documentation>
          A particle this slow has stagnated. With 0, one has only if it is at rest beside the flow in
          its cell, and no Duration is in reach.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RecordInterval" label="Record Interval" command="SetRecordInterval"
                            number_of_elements="1" default_values="0">
        <Documentation>
          Keeps the points at exactly this interval of age, and the end, in place of Record Every.
          It does not change the path; 0 is off.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="ComputeVorticity" label="Compute Vorticity" command="SetComputeVorticity"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Adds Vorticity, AngularVelocity, Rotation and Normals, by which Ribbon twists.
        </Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Curves">
        <Property name="RecordInterval"/>
        <Property name="ComputeVorticity"/>
        <Property name="Boundaries"/>
      </PropertyGroup>
      <PropertyGroup label="Seeds">
        <Property name="Input"/>
        <Property name="SeedSource"/>
        <Property name="SeedCoordinates"/>
        <Property name="SeedType"/>
      </PropertyGroup>
      <PropertyGroup label="Travel">
        <Property name="Direction"/>
        <Property name="Duration"/>
        <Property name="MaximumLength"/>
        <Property name="MaximumSteps"/>
        <Property name="TerminalSpeed"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="SluicePathlines" label="Sluice Pathlines" class="vtkSluicePathlines"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="CurvesInTime">
      <Documentation short_help="Traces particles through the field as it changes.">
        Traces particles through all time steps. From a Sluice reader, it reads only the blocklets
        that they touch.
      </Documentation>
      <OutputPort name="Pathlines" index="0"/>
      <OutputPort name="EndPoints" index="1"/>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="SluiceSourceDestination" label="Sluice Source Destination"
                 class="vtkSluiceSourceDestination" executive="vtkSluiceExecutive"
                 base_proxygroup="sluice_bases" base_proxyname="CurvesInTime">
      <Documentation short_help="Finds the pathlines that reach a box.">
        Releases particles, and shows the paths of those that reach the destination. The end points
        tell every particle's fate.
      </Documentation>
      <OutputPort name="Paths" index="0"/>
      <OutputPort name="EndPoints" index="1"/>
      <DoubleVectorProperty name="DestinationBounds" label="Destination Bounds"
                            command="SetDestinationBounds" number_of_elements="6"
                            default_values="1 -1 1 -1 1 -1" panel_visibility="advanced">
        <Documentation>
          The box to reach: its minimum and maximum in x, y and z. It may have no thickness. With
          all three inverted, the box that is drawn is used.
        </Documentation>
      </DoubleVectorProperty>
      <!-- Seeds.xml explains the default. -->
      <DoubleVectorProperty name="BoxPosition" label="Box Position" command="SetBoxPosition"
                            number_of_elements="3" default_values="1e-300 1e-300 1e-300">
        <SluiceBoundsDomain name="range" mode="normal" default_mode="mid">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>A corner of the box to reach, unless Destination Bounds is set.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="BoxLength" label="Box Length" command="SetBoxLength"
                            number_of_elements="3" default_values="-1 -1 -1">
        <SluiceBoundsDomain name="range" mode="component_magnitude" default_mode="mid">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>The lengths of that box; all negative is no box.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Destination" panel_widget="InteractiveBox">
        <Property name="BoxPosition" function="Position"/>
        <Property name="BoxLength" function="Scale"/>
        <Property name="Input" function="Input"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>

    <SluiceAnalysisProxy name="SluiceParticleTracer" label="Sluice Particle Tracer" class="vtkSluiceParticleTracer"
                         executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                         base_proxyname="PathTracer">
      <Documentation short_help="Animates particles.">
        Shows the particles where they are at the current time, with their trails. Playing forward
        goes on from the last frame.
      </Documentation>
      <OutputPort name="Particles" index="0"/>
      <OutputPort name="Trails" index="1"/>
      <DoubleVectorProperty name="TrailLength" label="Trail Length" command="SetTrailLength"
                            number_of_elements="1" default_values="0">
        <Documentation>How far back in time trails reach; 0 keeps none.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="TimestepValues" label="Timestep Values" information_only="1"
                            repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The input's times, or 101 of its own if that does not change.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Trails">
        <Property name="TrailLength"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SluiceAnalysisProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
