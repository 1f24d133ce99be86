<ServerManagerConfiguration>
  <!-- Properties that all writers share. -->
  <ProxyGroup name="sluice_bases">
    <Proxy name="Writer">
      <!-- Any data set is offered each writer, so that the wrong kind is told what to do. -->
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataObject"/>
        </DataTypeDomain>
        <InputArrayDomain name="arrays" attribute_type="any-except-field" optional="1"/>
        <Documentation>The data to write.</Documentation>
      </InputProperty>
      <StringVectorProperty name="FileName" label="File Name" command="SetFileName"
                            number_of_elements="1" panel_visibility="never">
        <Documentation>The manifest. The data goes in a folder beside it.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Arrays" command="AddArray" clean_command="ClearArrays"
                            repeat_command="1" number_of_elements_per_command="1">
        <ArrayListDomain name="array_list" input_domain_name="arrays">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          The arrays to write; with none chosen, all are. A name selects both the point and the
          cell array.
        </Documentation>
      </StringVectorProperty>
      <PropertyGroup label="Arrays (all, if none is ticked)">
        <Property name="Arrays"/>
      </PropertyGroup>
      <IntVectorProperty name="WriteAllTimeSteps" label="Write All Time Steps"
                         command="SetWriteAllTimeSteps" number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Off writes only the current time.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Append" command="SetAppend" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Adds to an existing data set. New times are converted to its unit and origin, and must
          come after its last unless Replace Steps is on.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="ReplaceSteps" label="Replace Steps" command="SetReplaceSteps"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Append"
                                   value="1"/>
        </Hints>
        <Documentation>Lets Append replace the stored steps at or after the first new time.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TimeOffset" label="Time Offset" command="SetTimeOffset"
                            number_of_elements="1" default_values="0">
        <Documentation>
          Is added to the input's times, as for a series of files that starts at 0 again. Unless it
          is 0, it is the time of an input that has none.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Bounds" command="SetBounds" number_of_elements="6"
                            default_values="0 -1 0 -1 0 -1" panel_visibility="advanced">
        <Documentation>
          Writes only the particles in this box, or the least part of one grid that covers it.
          Inverted on all axes is unset.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="AllowEmpty" label="Allow Empty" command="SetAllowEmpty"
                         number_of_elements="1" default_values="1" panel_visibility="never">
        <BooleanDomain name="bool"/>
        <Documentation>Off refuses an input with no particles, or with no arrays other than masks.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Overwrite" command="SetOverwrite" number_of_elements="1"
                         default_values="1" panel_visibility="never">
        <BooleanDomain name="bool"/>
        <Documentation>Off refuses a data set that exists, unless Append or Resume is on.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Incremental" command="SetIncremental" number_of_elements="1"
                         default_values="0" panel_visibility="never">
        <BooleanDomain name="bool"/>
        <Documentation>Each write adds the step that the input has now, as an extractor does.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="CheckpointKey" label="Checkpoint Key" command="SetCheckpointKey"
                            number_of_elements="1" default_values="" panel_visibility="never">
        <Documentation>
          Any text that names the input and the options. With one, finished steps outlive an
          interruption.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Resume" command="SetResume" number_of_elements="1" default_values="0"
                         panel_visibility="never">
        <BooleanDomain name="bool"/>
        <Documentation>Goes on after the steps that a write with the same Checkpoint Key has finished.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="MemoryBudget" label="Memory Budget" command="SetMemoryBudget"
                            number_of_elements="1" default_values="512" panel_visibility="advanced">
        <Documentation>
          The most data, in MiB, that each process asks at once of an input that can give part of a
          time step.
        </Documentation>
      </DoubleVectorProperty>
    </Proxy>
  </ProxyGroup>

  <!-- What sluice.update and sluice.save run on the server. -->
  <ProxyGroup name="sluice_tools">
    <Proxy name="FailureWatch" class="vtkSluiceFailureWatch" processes="dataserver">
      <ProxyProperty name="Source" command="SetSource"/>
      <Property name="Begin" command="Begin"/>
      <Property name="End" command="End"/>
      <StringVectorProperty name="Failure" command="GetFailure" information_only="1">
        <SimpleStringInformationHelper/>
      </StringVectorProperty>
    </Proxy>
  </ProxyGroup>
</ServerManagerConfiguration>
