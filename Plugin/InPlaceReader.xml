<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <!-- With no ReaderFactory hint, it never takes the place of ParaView's own readers. -->
    <SluiceReaderProxy name="SluiceInPlaceReader" label="Sluice In Place Reader"
                 class="vtkSluiceInPlaceReader"
                 base_proxygroup="sluice_bases" base_proxyname="PagedReader">
      <Documentation short_help="Pages NetCDF, Zarr, HDF5, BOV and PLOT3D files without converting them.">
        Opens NetCDF, Zarr, HDF5, VTKHDF, BOV or PLOT3D files, with the staggered grids and meshes of
        ocean and atmosphere models. Sluice's tracers, attached directly, read only the parts they
        touch. Summary says what was understood of the files.
      </Documentation>
      <StringVectorProperty name="FileName" label="File Name" command="AddFileName"
                            clean_command="ClearFileNames" repeat_command="1"
                            number_of_elements_per_command="1" panel_visibility="default" override="1">
        <!-- Were it not optional, Python would open the files before it set the other properties. -->
        <FileListDomain name="files" optional="1"/>
        <Documentation>
          A series in time, components and grid in separate files, or a PLOT3D grid and its solutions.
          A Zarr store is its folder, its zarr.json or its URL.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="VectorComponents" label="Vector Components" command="AddVectorComponent"
                            clean_command="ClearVectorComponents" repeat_command="1"
                            number_of_elements_per_command="1" panel_visibility="default">
        <Hints>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Vector Components"/>
          </ShowComponentLabels>
        </Hints>
        <Documentation>
          Two or three variables, offered as Velocity. With none, they are found from the metadata.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Positions" command="SetPositions" number_of_elements="1"
                         default_values="0" panel_visibility="default">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Map"/>
          <Entry value="1" text="LonLat"/>
        </EnumerationDomain>
        <Documentation>
          For NetCDF and Zarr on a projected or rotated grid: whether x and y, and so seeds and curves, are the
          file's own axes or longitude and latitude. The paths are the same on the ground.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="CoordinateVariables" label="Coordinate Variables"
                            command="AddCoordinateVariable" clean_command="ClearCoordinateVariables"
                            repeat_command="1" number_of_elements_per_command="1"
                            panel_visibility="advanced">
        <Hints>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Coordinate Variables"/>
          </ShowComponentLabels>
        </Hints>
        <Documentation>
          For NetCDF and Zarr: the variables that give x, y and perhaps z. With none, they are found from the
          metadata.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="ComponentDirections" label="Component Directions"
                         command="SetComponentDirections" number_of_elements="1" default_values="0"
                         panel_visibility="advanced">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="EastNorth"/>
          <Entry value="2" text="GridAxes"/>
        </EnumerationDomain>
        <Documentation>
          For NetCDF and Zarr: whether the file's first two components point east and north, or along the
          grid's own axes. Auto follows the metadata.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="Projection" command="SetProjection" number_of_elements="1"
                            default_values="" panel_visibility="advanced">
        <Documentation>
          For NetCDF and Zarr: WKT, a PROJ string or a code such as EPSG:32632, in place of the file's grid
          mapping. With "none", x and y are true lengths on a plane.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Variables" label="Variables" command="AddVariable"
                            clean_command="ClearVariables" repeat_command="1"
                            number_of_elements_per_command="1" panel_visibility="advanced">
        <Hints>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Variables"/>
          </ShowComponentLabels>
        </Hints>
        <Documentation>
          The variables or data sets to offer. With none, all that are on one grid are.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Times" label="Times" command="AddTime"
                            clean_command="ClearTimes" repeat_command="1"
                            number_of_elements_per_command="1" panel_visibility="advanced">
        <Hints>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Times"/>
          </ShowComponentLabels>
        </Hints>
        <Documentation>
          A time for each step, in the order of the files, in place of the files' own.
        </Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="Units" label="Units" command="AddUnit"
                            clean_command="ClearUnits" repeat_command="1"
                            number_of_elements_per_command="2" element_types="2 2" panel_visibility="advanced">
        <Hints>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Variable"/>
            <ComponentLabel component="1" label="Units"/>
          </ShowComponentLabels>
        </Hints>
        <Documentation>
          For NetCDF, Zarr and plain HDF5: pairs of a variable or a dimension and its units, in place of the
          file's.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="FixedIndices" label="Fixed Indices" command="AddFixedIndex"
                            clean_command="ClearFixedIndices" repeat_command="1"
                            number_of_elements_per_command="2" element_types="2 2" panel_visibility="advanced">
        <Hints>
          <ShowComponentLabels>
            <ComponentLabel component="0" label="Dimension"/>
            <ComponentLabel component="1" label="Index"/>
          </ShowComponentLabels>
        </Hints>
        <Documentation>
          For NetCDF and Zarr: pairs of a dimension and the one index to take, such as a member or a level.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="AxisOrder" label="Axis Order" command="SetAxisOrder"
                            number_of_elements="1" default_values="" panel_visibility="advanced">
        <Documentation>
          For NetCDF, Zarr and plain HDF5: which dimension is x, y, z, t for time or c for components,
          slowest first, as in tzyx. Empty follows the metadata, or else takes zyxc.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Origin" command="SetOrigin" number_of_elements="3"
                            default_values="0 0 0" panel_visibility="advanced">
        <Documentation>
          For plain HDF5, and NetCDF dimensions with no coordinates: where the first point is.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Spacing" command="SetSpacing" number_of_elements="3"
                            default_values="1 1 1" panel_visibility="advanced">
        <Documentation>
          For plain HDF5, and NetCDF dimensions with no coordinates: the distance between points.
        </Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Files">
        <Property name="FileName"/>
        <Property name="VectorComponents"/>
        <Property name="Positions"/>
        <Property name="CoordinateVariables"/>
        <Property name="ComponentDirections"/>
        <Property name="Projection"/>
        <Property name="Variables"/>
        <Property name="Times"/>
        <Property name="Units"/>
        <Property name="FixedIndices"/>
        <Property name="AxisOrder"/>
        <Property name="Origin"/>
        <Property name="Spacing"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
        <ReloadFiles property="Refresh"/>
      </Hints>
    </SluiceReaderProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
