<ServerManagerConfiguration>
  <!-- The kinds of seeds that a tracer's panel offers. The first two are Stream Tracer's.

       Python states and traces leave out a value that equals its default here, and on replay it
       comes from the data instead. So a property whose default comes from the data has one here
       that nobody would set, such as 1e-300. -->
  <ProxyGroup name="sluice_seeds">
    <SourceProxy name="Line" label="Line" class="vtkLineSource"
                 base_proxygroup="extended_sources" base_proxyname="HighResLineSource">
      <DoubleVectorProperty name="Point1" command="SetPoint1" number_of_elements="3"
                            default_values="1e-300 1e-300 1e-300" animateable="1" override="1">
        <SluiceSeedBoundsDomain name="range" mode="normal" default_mode="min">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </SluiceSeedBoundsDomain>
        <Documentation>One end of the line.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1"
                         default_values="47" override="1">
        <IntRangeDomain name="range" min="1"/>
        <Documentation>The number of seeds, less one.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Point2" command="SetPoint2" number_of_elements="3"
                            default_values="1e-300 1e-300 1e-300" animateable="1" override="1">
        <SluiceSeedBoundsDomain name="range" mode="normal" default_mode="max">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </SluiceSeedBoundsDomain>
        <Documentation>Its other end.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="OutputPointsPrecision" label="Output Points Precision"
                         command="SetOutputPointsPrecision" number_of_elements="1"
                         default_values="1" panel_visibility="never">
        <Documentation>Doubles, since floats cannot tell seeds apart far from the origin.</Documentation>
      </IntVectorProperty>
    </SourceProxy>
    <SourceProxy name="PointCloud" label="Point Cloud" class="vtkPointSource"
                 base_proxygroup="extended_sources" base_proxyname="PointSource">
      <DoubleVectorProperty name="Center" command="SetCenter" number_of_elements="3"
                            default_values="1e-300 1e-300 1e-300" animateable="1" override="1">
        <SluiceBoundsDomain name="range" mode="normal" default_mode="mid">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>The center of the ball that holds the seeds.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Radius" command="SetRadius" number_of_elements="1"
                            default_values="1e-300" animateable="1" override="1">
        <SluiceBoundsDomain name="range" mode="scaled_extent" scale_factor="0.1">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>Its radius.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="OutputPointsPrecision" label="Output Points Precision"
                         command="SetOutputPointsPrecision" number_of_elements="1"
                         default_values="1" panel_visibility="never">
        <Documentation>Doubles, since floats cannot tell seeds apart far from the origin.</Documentation>
      </IntVectorProperty>
    </SourceProxy>
    <SourceProxy name="Plane" label="Plane" class="vtkSluicePlaneSeeds">
      <InputProperty name="DummyInput" label="Dummy Input" is_internal="1">
        <Documentation>The tracer's input.</Documentation>
      </InputProperty>
      <DoubleVectorProperty name="Origin" command="SetOrigin" number_of_elements="3"
                            default_values="1e-300 1e-300 1e-300" animateable="1">
        <SluiceBoundsDomain name="range" mode="normal" default_mode="mid">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>A point of the plane.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Normal" command="SetNormal" number_of_elements="3"
                            default_values="1 0 0" animateable="1">
        <Documentation>The direction across the plane.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="NumberOfPoints" label="Number Of Points" command="SetNumberOfPoints"
                         number_of_elements="1" default_values="49">
        <Documentation>About how many seeds there are, in a grid across the bounds.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Bounds" command="SetBounds" number_of_elements="6"
                            default_values="0 -1 0 -1 0 -1" panel_visibility="advanced">
        <SluiceBoundsDomain name="range" mode="data_bounds">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>The box that the seeds are in. It starts as the data's.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Plane" panel_widget="InteractivePlane">
        <Property name="Origin" function="Origin"/>
        <Property name="Normal" function="Normal"/>
        <Property name="DummyInput" function="Input"/>
      </PropertyGroup>
      <Hints>
        <ProxyList>
          <Link name="DummyInput" with_property="Input"/>
        </ProxyList>
      </Hints>
    </SourceProxy>
    <SourceProxy name="Patch" label="Patch" class="vtkSluicePatchSeeds">
      <InputProperty name="DummyInput" label="Dummy Input" is_internal="1">
        <Documentation>The tracer's input.</Documentation>
      </InputProperty>
      <StringVectorProperty name="Patch" command="SetPatch" number_of_elements="1" default_values="">
        <SluiceBlockNamesDomain name="names">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </SluiceBlockNamesDomain>
        <Documentation>The block of faces to seed. By default it is the one named as an inlet.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="NumberOfPoints" label="Number Of Points" command="SetNumberOfPoints"
                         number_of_elements="1" default_values="48">
        <Documentation>The most seeds, at the centres of faces; 0 seeds every face.</Documentation>
      </IntVectorProperty>
      <Hints>
        <ProxyList>
          <Link name="DummyInput" with_property="Input"/>
        </ProxyList>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
