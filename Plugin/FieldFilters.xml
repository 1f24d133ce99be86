<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="SluiceSlice" label="Sluice Slice" class="vtkSluiceSlice"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="Query">
      <Documentation short_help="Cuts a field with a plane, at full resolution.">
        Cuts a field with a plane. It reads only the pages that the plane cuts, and keeps them for
        the next cut.
      </Documentation>
      <!-- Seeds.xml explains the default. -->
      <DoubleVectorProperty name="Origin" command="SetOrigin"
                            number_of_elements="3" default_values="1e-300 1e-300 1e-300" animateable="1">
        <SluiceBoundsDomain name="range" mode="normal" default_mode="mid">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>A point of the plane.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Normal" command="SetNormal"
                            number_of_elements="3" default_values="1 0 0" animateable="1">
        <Documentation>The direction across the plane.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Plane" panel_widget="InteractivePlane">
        <Property name="Origin" function="Origin"/>
        <Property name="Normal" function="Normal"/>
        <Property name="Input" function="Input"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="SluiceContour" label="Sluice Contour" class="vtkSluiceContour"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="Query">
      <Documentation short_help="Finds isosurfaces, at full resolution.">
        Finds where an array has given values. It reads only the pages whose ranges hold one of
        them.
      </Documentation>
      <StringVectorProperty name="ContourBy" label="Contour By" command="SetInputArrayToProcess"
                            number_of_elements="5" element_types="0 0 0 0 2" default_values=";0;0;0;"
                            default_values_delimiter=";" animateable="0">
        <ArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="any_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The array. One on cells is contoured by its means at the points.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Component" command="SetComponent"
                         number_of_elements="1" default_values="-1" panel_visibility="advanced">
        <Documentation>Of an array that has several, from 0; -1 is the magnitude.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Isosurfaces" command="AddIsosurface" clean_command="ClearIsosurfaces"
                            repeat_command="1" number_of_elements_per_command="1" animateable="1">
        <SluiceIsovalueDomain name="scalar_range" default_mode="mid">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
            <Property name="ContourBy" function="ArraySelection"/>
          </RequiredProperties>
        </SluiceIsovalueDomain>
        <Documentation>The values.</Documentation>
      </DoubleVectorProperty>
      <!-- A group stands where its first property does, so Input puts it at the top. -->
      <PropertyGroup label="Contour">
        <Property name="Input"/>
        <Property name="ContourBy"/>
        <Property name="Component"/>
        <Property name="Isosurfaces"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SourceProxy>

    <SluiceProbeProxy name="SluiceProbe" label="Sluice Probe" class="vtkSluiceProbe"
                      executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                      base_proxyname="Query">
      <Documentation short_help="Finds values at points, at full resolution.">
        Finds the field's values along a line or at any points, now or at all times. It reads only
        the pages that hold the points.
      </Documentation>
      <InputProperty name="Source" command="SetInputConnection" clean_command="RemoveSource" port_index="1">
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
        <Documentation>Any data set, whose points are probed in place of the line.</Documentation>
      </InputProperty>
      <!-- Seeds.xml explains the default. -->
      <DoubleVectorProperty name="Point1" command="SetPoint1"
                            number_of_elements="3" default_values="1e-300 1e-300 1e-300" animateable="1">
        <SluiceBoundsDomain name="range" mode="normal" default_mode="min">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>One end of the line.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Point2" command="SetPoint2"
                            number_of_elements="3" default_values="1e-300 1e-300 1e-300" animateable="1">
        <SluiceBoundsDomain name="range" mode="normal" default_mode="max">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>Its other end.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Resolution" command="SetResolution"
                         number_of_elements="1" default_values="1000">
        <Documentation>The number of segments of the line. With 0, only Point1 is probed.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="OverTime" label="Over Time" command="SetOverTime"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Outputs a table, with a row for each point at each time step.</Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Line" panel_widget="InteractiveLine">
        <Property name="Point1" function="Point1WorldPosition"/>
        <Property name="Point2" function="Point2WorldPosition"/>
        <Property name="Input" function="Input"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Source"
                                   value="null"/>
        </Hints>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="0"/>
      </Hints>
    </SluiceProbeProxy>

    <SourceProxy name="SluiceCalculator" label="Sluice Calculator" class="vtkSluiceCalculator"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="FieldFilter">
      <Documentation short_help="Adds an array from an expression, page by page.">
        Adds an array that is an expression of others. Behind a Sluice reader it computes only the
        pages that Sluice's filters and writers ask for.
      </Documentation>
      <StringVectorProperty name="ResultArrayName" label="Result Array Name" command="SetResultArrayName"
                            number_of_elements="1" default_values="Result">
        <Documentation>
          The new array. It replaces any of that name, and becomes the active scalars or vectors.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Function" command="SetFunction"
                            number_of_elements="1" default_values="">
        <Documentation>
          In the language of ParaView's Calculator, such as U - cross(10*kHat, coords). On cells,
          coords is the cell's centre.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="AttributeType" label="Attribute Type" command="SetAttributeType"
                         number_of_elements="1" default_values="-1">
        <EnumerationDomain name="enum">
          <Entry value="-1" text="Auto"/>
          <Entry value="0" text="Point Data"/>
          <Entry value="1" text="Cell Data"/>
        </EnumerationDomain>
        <Documentation>
          Auto takes point arrays if there are ones with all the names, and else cell arrays.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="ResultArrayType" label="Result Array Type" command="SetResultArrayType"
                         number_of_elements="1" default_values="11" panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="10" text="Float"/>
          <Entry value="11" text="Double"/>
        </EnumerationDomain>
        <Documentation>Floats take half the memory.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ReplacementValue" label="Replacement Value" command="SetReplacementValue"
                            number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>
          Stands in for results such as 1/0. Where an input has no value, the result is NaN.
        </Documentation>
      </DoubleVectorProperty>
      <Hints>
        <ShowInMenu category="Sluice"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="SluiceGradient" label="Sluice Gradient" class="vtkSluiceGradient"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="FieldFilter">
      <Documentation short_help="Adds a gradient, page by page.">
        Adds the gradient of an array, and what is made from it. Behind a Sluice reader it
        computes only the pages that Sluice's filters and writers ask for. Where the data has
        units, derivatives are per metre.
      </Documentation>
      <StringVectorProperty name="ScalarArray" label="Scalar Array" command="SetInputArrayToProcess"
                            number_of_elements="5" element_types="0 0 0 0 2" default_values=";0;0;0;"
                            default_values_delimiter=";" animateable="0">
        <ArrayListDomain name="array_list" attribute_type="Scalars" input_domain_name="any_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Documentation>The array, which may have any number of components.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="ComputeGradient" label="Compute Gradient" command="SetComputeGradient"
                         number_of_elements="1" default_values="1">
        <BooleanDomain name="bool"/>
        <Documentation>Adds the derivatives along x, y and z of each component.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="ResultArrayName" label="Result Array Name" command="SetResultArrayName"
                            number_of_elements="1" default_values="Gradient" panel_visibility="advanced">
        <Documentation>The name of those.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="ComputeVorticity" label="Compute Vorticity" command="SetComputeVorticity"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Of a velocity: adds Vorticity.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="ComputeQCriterion" label="Compute Q Criterion" command="SetComputeQCriterion"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Of a velocity: adds Q Criterion.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="ComputeDivergence" label="Compute Divergence" command="SetComputeDivergence"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Of a velocity: adds Divergence.</Documentation>
      </IntVectorProperty>
      <Hints>
        <ShowInMenu category="Sluice"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>

  <ProxyGroup name="sluice_bases">
    <SourceProxy name="FieldFilter">
      <InputProperty name="Input" command="SetInputConnection" port_index="0">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type">
          <DataType value="vtkDataSet"/>
        </DataTypeDomain>
        <InputArrayDomain name="any_array" attribute_type="any-except-field" optional="1"/>
        <Documentation>A Sluice reader, calculator or gradient, or any data set with cells.</Documentation>
      </InputProperty>
    </SourceProxy>
    <SourceProxy name="Query" base_proxygroup="sluice_bases" base_proxyname="FieldFilter">
      <StringVectorProperty name="Arrays" command="AddArray" clean_command="ClearArrays"
                            repeat_command="1" number_of_elements_per_command="1">
        <ArrayListDomain name="array_list" input_domain_name="any_array">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>The arrays to read and output; with none chosen, all are.</Documentation>
      </StringVectorProperty>
      <PropertyGroup label="Arrays (all, if none is ticked)">
        <Property name="Arrays"/>
      </PropertyGroup>
      <IntVectorProperty name="Threads" command="SetThreads"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>Threads per process; 0 uses the cores that it may use.</Documentation>
      </IntVectorProperty>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
