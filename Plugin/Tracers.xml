<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="SluiceStreamlines" label="Sluice Streamlines" class="vtkSluiceStreamlines"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="CurveTracer">
      <Documentation short_help="Traces the field as it is at the current time.">
        Traces streamlines through the field as it is at the current time. From a Sluice reader, it
        reads only the blocklets that they touch.
      </Documentation>
      <OutputPort name="Streamlines" index="0"/>
      <OutputPort name="EndPoints" index="1"/>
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
                         number_of_elements="1" default_values="10000">
        <Documentation>The most steps that a particle takes; 0 is no limit.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TerminalSpeed" label="Terminal Speed" command="SetTerminalSpeed"
                            number_of_elements="1" default_values="1e-12"
                            panel_visibility="advanced">
        <Documentation>A particle this slow has stagnated; 0 is no limit.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Seeds">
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
      </Hints>
    </SourceProxy>

    <SourceProxy name="SluicePathlines" label="Sluice Pathlines" class="vtkSluicePathlines"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="CurveTracer">
      <Documentation short_help="Traces particles through the field as it changes.">
        Traces particles through all time steps. From a Sluice reader, it reads only the blocklets
        that they touch.
      </Documentation>
      <OutputPort name="Pathlines" index="0"/>
      <OutputPort name="EndPoints" index="1"/>
      <IntVectorProperty name="Direction" command="SetDirection" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Forward"/>
          <Entry value="1" text="Backward"/>
        </EnumerationDomain>
        <Documentation>Forward from the first time, or backward from the last.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="StartOffset" label="Start Offset" command="SetStartOffset"
                            number_of_elements="1" default_values="0">
        <Documentation>
          How long after the first time to start, or before the last when tracing backward.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="ReleaseCount" label="Release Count" command="SetReleaseCount"
                         number_of_elements="1" default_values="1">
        <Documentation>How many particles each seed releases, one after another.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ReleaseInterval" label="Release Interval"
                            command="SetReleaseInterval" number_of_elements="1" default_values="0">
        <Documentation>
          The time between releases; 0 spreads them evenly over the rest of the data.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="MaximumSteps" label="Maximum Steps" command="SetMaximumSteps"
                         number_of_elements="1" default_values="100000">
        <Documentation>The most steps that a particle takes; 0 is no limit.</Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Seeds">
        <Property name="SeedType"/>
        <Property name="StartOffset"/>
        <Property name="ReleaseCount"/>
        <Property name="ReleaseInterval"/>
      </PropertyGroup>
      <PropertyGroup label="Travel">
        <Property name="Direction"/>
        <Property name="Duration"/>
        <Property name="MaximumLength"/>
        <Property name="MaximumSteps"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
