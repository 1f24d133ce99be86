<ServerManagerConfiguration>
  <!-- Properties that several tracers share. -->
  <ProxyGroup name="sluice_bases">
    <SourceProxy name="Tracer">
      <InputProperty name="Input" command="SetInputConnection" port_index="0">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="vectors" number_of_components="2,3"/>
        <InputArrayDomain name="any_array" optional="1"/>
        <InputArrayDomain name="heights" attribute_type="point" number_of_components="1" optional="1"/>
        <Documentation>A Sluice reader, or any data set with cells, in one block or many.</Documentation>
      </InputProperty>
      <!-- Without default values, Python would take the array from the active source, not Input. -->
      <StringVectorProperty name="Vectors" command="SetInputArrayToProcess" number_of_elements="5"
                            element_types="0 0 0 0 2" default_values=";0;0;0;"
                            default_values_delimiter=";" animateable="0">
        <ArrayListDomain name="array_list" attribute_type="Vectors" input_domain_name="vectors">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The velocity, in world axes, at the points or in the cells.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Interpolation" command="SetInterpolation" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Constant"/>
          <Entry value="2" text="Linear"/>
          <Entry value="3" text="Cubic"/>
        </EnumerationDomain>
        <Documentation>
          Constant keeps a cell's vector throughout the cell. Linear makes cell vectors continuous,
          through their means at the points. Auto keeps the fluxes of a staggered grid, is Constant
          for other cell vectors on a structured grid, and is otherwise Linear. Cubic is for one image
          or rectilinear grid, and is Linear beside masks.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="TimeInterpolation" label="Time Interpolation"
                         command="SetTimeInterpolation" number_of_elements="1" default_values="0"
                         panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Linear"/>
          <Entry value="1" text="Cubic"/>
        </EnumerationDomain>
        <Documentation>
          Cubic goes through four time steps of Input, which must be one image or rectilinear grid.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Coordinates" command="SetCoordinates" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Cartesian"/>
          <Entry value="2" text="Geographic"/>
        </EnumerationDomain>
        <Documentation>
          Geographic takes x and y as degrees of longitude and latitude, and the velocity as m/s to
          the east and north. Auto follows the source's metadata, and is otherwise Cartesian.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Period" command="SetPeriod" number_of_elements="3"
                            default_values="0 0 0" panel_visibility="advanced">
        <Documentation>
          The length after which the field repeats in x, y and z. 0 wraps only a global longitude,
          or as the source's metadata says. A negative length never wraps.
        </Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="VerticalCoordinate" label="Vertical Coordinate"
                            command="SetInputArrayToProcess" number_of_elements="5"
                            element_types="0 0 0 0 2" default_values="1;0;0;0;"
                            default_values_delimiter=";" animateable="0" panel_visibility="advanced">
        <ArrayListDomain name="array_list" input_domain_name="heights" none_string="(automatic)">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          For a layered grid, the point array that gives each point's height or pressure, in place
          of the grid's own z. By default it comes from the source's metadata.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="TimePeriod" label="Time Period" command="SetTimePeriod"
                            number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>
          The data repeats with this period, as a climatology or a heartbeat does; 0 is off. Paths
          with no other limit then last one period.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="SecondsPerTimeUnit" label="Seconds Per Time Unit"
                            command="SetSecondsPerTimeUnit" number_of_elements="1"
                            default_values="0" panel_visibility="advanced">
        <Documentation>
          For velocity in m/s: 86400 if times are in days. 0 follows the source's metadata, and is
          otherwise 1.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="MetersPerLengthUnit" label="Meters Per Length Unit"
                            command="SetMetersPerLengthUnit" number_of_elements="1"
                            default_values="0" panel_visibility="advanced">
        <Documentation>
          For velocity in m/s: 1000 if the axes, or on the globe heights and lengths, are in km. 0
          follows the source's metadata, and is otherwise 1.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FillValues" label="Fill Values" command="AddFillValue"
                            clean_command="ClearFillValues" repeat_command="1"
                            number_of_elements_per_command="1" panel_visibility="advanced">
        <Documentation>
          Values that stand for missing data, to six digits. NaN and the usual fills, such as 1e20
          and -9999, need not be listed. 0 masks only where all components are 0.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Integrator" command="SetIntegrator" number_of_elements="1"
                         default_values="1" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="RK2"/>
          <Entry value="1" text="RK4"/>
          <Entry value="2" text="RK45"/>
        </EnumerationDomain>
        <Documentation>The Runge-Kutta method. RK45 follows Tolerance even with a Step Size.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="StepSize" label="Step Size" command="SetStepSize"
                            number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>
          The time of one step; for RK45, of the largest. 0 chooses each step from its
          error. Steps are cut at stored times and at the end.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Tolerance" command="SetTolerance" number_of_elements="1"
                            default_values="1e-3" panel_visibility="advanced">
        <Documentation>The error per step, in cells, for a Step Size of 0 or for RK45.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Live" command="SetLive" number_of_elements="1" default_values="0"
                         panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          For Catalyst: advances with each new time step, and never asks for an earlier one.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="MemoryBudget" label="Memory Budget" command="SetMemoryBudget"
                            number_of_elements="1" default_values="1024"
                            panel_visibility="advanced">
        <Documentation>
          The most memory per process for the pages of in-memory input, in MiB. A Sluice reader has
          a budget of its own.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Threads" command="SetThreads" number_of_elements="1"
                         default_values="0" panel_visibility="advanced">
        <Documentation>Threads per process; 0 uses the cores that it may use.</Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Field">
        <Property name="Vectors"/>
        <Property name="Interpolation"/>
        <Property name="TimeInterpolation"/>
        <Property name="Coordinates"/>
        <Property name="Period"/>
        <Property name="TimePeriod"/>
        <Property name="VerticalCoordinate"/>
        <Property name="SecondsPerTimeUnit"/>
        <Property name="MetersPerLengthUnit"/>
        <Property name="FillValues"/>
      </PropertyGroup>
      <PropertyGroup label="Integration">
        <Property name="Integrator"/>
        <Property name="StepSize"/>
        <Property name="Tolerance"/>
      </PropertyGroup>
      <PropertyGroup label="Execution">
        <Property name="Live"/>
        <Property name="MemoryBudget"/>
        <Property name="Threads"/>
      </PropertyGroup>
    </SourceProxy>

    <SourceProxy name="SeededTracer" base_proxygroup="sluice_bases" base_proxyname="Physics">
      <InputProperty name="SeedSource" label="Seed Source" command="SetInputConnection"
                     clean_command="RemoveSeedSource" port_index="1"
                     panel_visibility="default" panel_widget="input_selector">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="seed_times" attribute_type="point" number_of_components="1" optional="1"/>
        <Hints>
          <Optional/>
        </Hints>
        <Documentation>Any data set, whose points are the seeds in place of Seed Type's.</Documentation>
      </InputProperty>
      <InputProperty name="SeedType" label="Seed Type" command="SetInputConnection"
                     port_index="2" panel_visibility="default">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
        </ProxyGroupDomain>
        <ProxyListDomain name="proxy_list">
          <Proxy group="sluice_seeds" name="Line"/>
          <Proxy group="sluice_seeds" name="PointCloud"/>
          <Proxy group="sluice_seeds" name="Plane"/>
          <Proxy group="sluice_seeds" name="Patch"/>
        </ProxyListDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource"
                                   value="null"/>
        </Hints>
        <Documentation>
          Where the seeds are, unless there is a Seed Source. On a flat grid they are moved into its
          plane.
        </Documentation>
      </InputProperty>
      <IntVectorProperty name="SeedCoordinates" label="Seed Coordinates" command="SetSeedCoordinates"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Grid"/>
          <Entry value="1" text="LonLat"/>
          <Entry value="2" text="LonLatDepth"/>
        </EnumerationDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource"
                                   value="null" inverse="1"/>
        </Hints>
        <Documentation>
          What the Seed Source's points are: in the grid's own coordinates, or on any map true
          longitudes and latitudes, with z or with a depth in metres.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Duration" command="SetDuration" number_of_elements="1"
                            default_values="0">
        <Documentation>The most time that a particle travels; 0 is no limit.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="MaximumLength" label="Maximum Length" command="SetMaximumLength"
                            number_of_elements="1" default_values="0">
        <Documentation>The longest way that a particle travels; 0 is no limit.</Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="SampleArrays" label="Sample Arrays" command="AddSampleArray"
                            clean_command="ClearSampleArrays" repeat_command="1"
                            number_of_elements_per_command="1">
        <ArrayListDomain name="array_list" input_domain_name="any_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>Other arrays to interpolate where the particles are.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="RecordEvery" label="Record Every" command="SetRecordEvery"
                            number_of_elements="1" default_values="1" panel_visibility="advanced">
        <Documentation>
          Keeps every n-th point of a curve and both ends. 0 keeps no curves, only end points.
        </Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Other arrays to colour by">
        <Property name="SampleArrays"/>
      </PropertyGroup>
    </SourceProxy>

    <SourceProxy name="TracerInTime" base_proxygroup="sluice_bases" base_proxyname="SeededTracer">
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
      <StringVectorProperty name="StartDate" label="Start Date" command="SetStartDate"
                            number_of_elements="1" default_values="">
        <Documentation>
          In place of StartOffset: a date in the data's calendar, such as 2020-03-01T06:00.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="TerminalSpeed" label="Terminal Speed" command="SetTerminalSpeed"
                            number_of_elements="1" default_values="0" panel_visibility="never">
        <Documentation>It stops streamlines only; setting it here gives a warning.</Documentation>
      </DoubleVectorProperty>
    </SourceProxy>

    <SourceProxy name="PathTracer" base_proxygroup="sluice_bases" base_proxyname="TracerInTime">
      <StringVectorProperty name="ReleaseTimeArray" label="Release Time Array"
                            command="SetInputArrayToProcess" number_of_elements="5"
                            element_types="0 0 0 0 2" default_values="3;1;0;0;"
                            default_values_delimiter=";" animateable="0" panel_visibility="advanced">
        <SluiceOptionalArrayDomain name="array_list" input_domain_name="seed_times" none_string="(none)">
          <RequiredProperties>
            <Property name="SeedSource" function="Input"/>
          </RequiredProperties>
        </SluiceOptionalArrayDomain>
        <Hints>
          <NoDefault/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SeedSource"
                                   value="null" inverse="1"/>
        </Hints>
        <Documentation>
          An array of the Seed Source that gives each seed its own time of release, in the input's
          unit.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="ReleaseCount" label="Release Count" command="SetReleaseCount"
                         number_of_elements="1" default_values="1">
        <Documentation>How many particles each seed releases, one after another.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ReleaseInterval" label="Release Interval"
                            command="SetReleaseInterval" number_of_elements="1" default_values="0">
        <Documentation>
          The time between releases; 0 spreads them evenly over the rest of the data.
        </Documentation>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="ReleaseCount" value="1" inverse="1"/>
        </Hints>
      </DoubleVectorProperty>
      <IntVectorProperty name="MaximumSteps" label="Maximum Steps" command="SetMaximumSteps"
                         number_of_elements="1" default_values="0">
        <Documentation>
          The most steps that a particle takes. With 0, a path that has no other limit ends once it
          only goes round and round.
        </Documentation>
      </IntVectorProperty>
      <!-- A group stands where its first property does, so Input puts it at the top. -->
      <PropertyGroup label="Seeds">
        <Property name="Input"/>
        <Property name="SeedSource"/>
        <Property name="SeedCoordinates"/>
        <Property name="SeedType"/>
        <Property name="StartOffset"/>
        <Property name="StartDate"/>
        <Property name="ReleaseTimeArray"/>
        <Property name="ReleaseCount"/>
        <Property name="ReleaseInterval"/>
      </PropertyGroup>
      <PropertyGroup label="Travel">
        <Property name="Direction"/>
        <Property name="Duration"/>
        <Property name="MaximumLength"/>
        <Property name="MaximumSteps"/>
      </PropertyGroup>
    </SourceProxy>

    <SourceProxy name="CurvesInTime" base_proxygroup="sluice_bases" base_proxyname="PathTracer">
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
    </SourceProxy>

    <SourceProxy name="WatchingTracer" base_proxygroup="sluice_bases" base_proxyname="PathTracer">
      <StringVectorProperty name="SampleArrays" label="Sample Arrays" command="AddSampleArray"
                            clean_command="ClearSampleArrays" repeat_command="1"
                            number_of_elements_per_command="1" panel_visibility="never" override="1">
        <Documentation>It is for curves; setting it here gives a warning.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="RecordEvery" label="Record Every" command="SetRecordEvery"
                         number_of_elements="1" default_values="1" panel_visibility="never" override="1">
        <Documentation>Every step counts here; a value above 1 gives a warning.</Documentation>
      </IntVectorProperty>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
