<ServerManagerConfiguration>
  <!-- Stream Tracer's two kinds of seeds, with other default values.

       Python states and traces leave out a value that equals its default here, and on replay it
       comes from the data instead. So a property whose default comes from the data has one here
       that nobody would set, such as 1e-300. -->
  <ProxyGroup name="sluice_seeds">
    <SourceProxy name="Line" label="Line" class="vtkLineSource"
                 base_proxygroup="extended_sources" base_proxyname="HighResLineSource">
      <DoubleVectorProperty name="Point1" command="SetPoint1" number_of_elements="3"
                            default_values="1e-300 1e-300 1e-300" animateable="1" override="1">
        <BoundsDomain name="range" mode="normal" default_mode="min">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </BoundsDomain>
        <Documentation>One end of the line.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Point2" command="SetPoint2" number_of_elements="3"
                            default_values="1e-300 1e-300 1e-300" animateable="1" override="1">
        <BoundsDomain name="range" mode="normal" default_mode="max">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </BoundsDomain>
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
        <BoundsDomain name="range" mode="normal" default_mode="mid">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </BoundsDomain>
        <Documentation>The center of the ball that holds the seeds.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Radius" command="SetRadius" number_of_elements="1"
                            default_values="1e-300" animateable="1" override="1">
        <BoundsDomain name="range" mode="scaled_extent" scale_factor="0.1">
          <RequiredProperties>
            <Property name="DummyInput" function="Input"/>
          </RequiredProperties>
        </BoundsDomain>
        <Documentation>Its radius.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="OutputPointsPrecision" label="Output Points Precision"
                         command="SetOutputPointsPrecision" number_of_elements="1"
                         default_values="1" panel_visibility="never">
        <Documentation>Doubles, since floats cannot tell seeds apart far from the origin.</Documentation>
      </IntVectorProperty>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
