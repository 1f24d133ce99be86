<ServerManagerConfiguration>
  <ProxyGroup name="writers">
    <WriterProxy name="SluiceBlockletWriter" label="Sluice Blocklet Writer"
                 class="vtkSluiceBlockletWriter" executive="vtkSluiceExecutive"
                 supports_parallel="1">
      <Documentation short_help="Writes a .blocklets data set.">
        Writes structured data, over time, as small blocklets that tracers read on demand.
        Whatever was there before stays whole until the new data is complete.
      </Documentation>
      <!-- Any data set is offered this writer, so that the wrong kind is told what to do. -->
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataObject"/>
        </DataTypeDomain>
        <Documentation>Images, rectilinear grids or structured grids, in one block or many.</Documentation>
      </InputProperty>
      <StringVectorProperty name="FileName" label="File Name" command="SetFileName"
                            number_of_elements="1" panel_visibility="never">
        <Documentation>The manifest. The data goes in a folder beside it.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Arrays" command="AddArray" clean_command="ClearArrays"
                            repeat_command="1" number_of_elements_per_command="1">
        <ArrayListDomain name="array_list">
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
      <IntVectorProperty name="WriteAllTimeSteps" label="Write All Time Steps"
                         command="SetWriteAllTimeSteps" number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Off writes only the current time.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Append" command="SetAppend" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          Adds to an existing data set. Its steps at or after the first new time are replaced.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="BlockletSize" label="Blocklet Size" command="SetBlockletSize"
                         number_of_elements="3" default_values="8 8 8" panel_visibility="advanced">
        <Documentation>
          Cells in a blocklet along each axis, from 1 to 256. Larger blocklets make a smaller
          store, and make tracers read more of it.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Compression" command="SetCompression" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="None"/>
          <Entry value="1" text="Zstd"/>
          <Entry value="2" text="ZFP"/>
        </EnumerationDomain>
        <Documentation>None is fastest, Zstd is lossless, and ZFP keeps to a tolerance.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Tolerance" command="SetTolerance" number_of_elements="1"
                            default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Compression"
                                   value="2"/>
        </Hints>
        <Documentation>
          The absolute error that ZFP may make in any sample; 0 is lossless. Coordinates, masks,
          integers, NaN and infinities are always exact.
        </Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="ArrayTolerances" label="Array Tolerances"
                            command="AddArrayTolerance" clean_command="ClearArrayTolerances"
                            repeat_command="1" number_of_elements_per_command="2"
                            element_types="2 2" panel_visibility="advanced">
        <Hints>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Array"/>
            <ComponentLabel component="1" label="Tolerance"/>
          </ShowComponentLabels>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Compression"
                                   value="2"/>
        </Hints>
        <Documentation>Pairs of an array's name and a tolerance of its own.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="MemoryBudget" label="Memory Budget" command="SetMemoryBudget"
                            number_of_elements="1" default_values="512" panel_visibility="advanced">
        <Documentation>
          The most data, in MiB, that each process asks at once of an input that can give part of a
          time step.
        </Documentation>
      </DoubleVectorProperty>
      <Hints>
        <Property name="Input" show="0"/>
        <Property name="FileName" show="0"/>
        <WriterFactory extensions="blocklets" file_description="Sluice Blocklet Store"/>
      </Hints>
    </WriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
