<ServerManagerConfiguration>
  <ProxyGroup name="writers">
    <WriterProxy name="SluiceBlockletWriter" label="Sluice Blocklet Writer"
                 class="vtkSluiceBlockletWriter" executive="vtkSluiceExecutive"
                 supports_parallel="1" base_proxygroup="sluice_bases" base_proxyname="Writer">
      <Documentation short_help="Writes a .blocklets data set.">
        Writes a grid or a mesh, over time, as small blocklets that tracers read on demand.
        Whatever was there before stays whole until the new data is complete.
      </Documentation>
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
      <DoubleVectorProperty name="RelativeTolerance" label="Relative Tolerance"
                            command="SetRelativeTolerance" number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Compression"
                                   value="2"/>
        </Hints>
        <Documentation>
          The error that any sample may have, as a share of its array's range in that time step:
          0.001 is 0.1%. If Tolerance is set too, the less of the two counts.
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
        <Documentation>Pairs of an array's name and a tolerance of its own, such as 0.01 or 0.1%.</Documentation>
      </StringVectorProperty>
      <Hints>
        <Property name="Input" show="0"/>
        <Property name="FileName" show="0"/>
        <WriterFactory extensions="blocklets" file_description="Sluice Blocklet Store"/>
      </Hints>
    </WriterProxy>
    <WriterProxy name="SluicePatchWriter" label="Sluice Patch Writer" class="vtkSluicePatchWriter"
                 executive="vtkSluiceExecutive" supports_parallel="1"
                 base_proxygroup="sluice_bases" base_proxyname="Writer">
      <Documentation short_help="Writes a .patches data set.">
        Compresses structured grids, over time, so that any region can be read at any level
        of resolution.
      </Documentation>
      <DoubleVectorProperty name="Tolerance" command="SetTolerance" number_of_elements="1"
                            default_values="0">
        <Documentation>
          The absolute error that any sample may have; 0 is lossless. Masks, integers, fill values,
          NaN and infinities are always exact.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="RelativeTolerance" label="Relative Tolerance"
                            command="SetRelativeTolerance" number_of_elements="1" default_values="0">
        <Documentation>
          The error that any sample may have, as a share of its array's range in that time step:
          0.001 is 0.1%. If Tolerance is set too, the less of the two counts.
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
        </Hints>
        <Documentation>Pairs of an array's name and a tolerance of its own, such as 0.01 or 0.1%.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Codec" command="SetCodec" number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="WaveletZFP"/>
          <Entry value="1" text="Predictive"/>
        </EnumerationDomain>
        <Documentation>
          WaveletZFP has smooth coarse levels. Predictive is smaller and faster, and its coarse
          levels are samples of the field, within the tolerance too.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="PatchSize" label="Patch Size" command="SetPatchSize"
                         number_of_elements="3" default_values="64 64 64" panel_visibility="advanced">
        <Documentation>
          Samples in a patch along each axis; powers of two. Larger patches compress better, and
          make a small region read more.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Levels" command="SetLevels" number_of_elements="1" default_values="4"
                         panel_visibility="advanced">
        <Documentation>How many resolutions there are, each twice as fine as the one before.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="FileCount" label="File Count" command="SetFileCount"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>
          Data files for each time step, at most one for each rank. 0 makes files of about 64 MiB.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="Report" command="GetReport" information_only="1"
                            panel_visibility="never">
        <SimpleStringInformationHelper/>
        <Documentation>For each array of the last step: its ratio, largest error and PSNR.</Documentation>
      </StringVectorProperty>
      <Hints>
        <Property name="Input" show="0"/>
        <Property name="FileName" show="0"/>
        <WriterFactory extensions="patches" file_description="Sluice Patches"/>
      </Hints>
    </WriterProxy>

    <WriterProxy name="SluiceParticleWriter" label="Sluice Particle Writer"
                 class="vtkSluiceParticleWriter" executive="vtkSluiceExecutive"
                 supports_parallel="1" base_proxygroup="sluice_bases" base_proxyname="Writer">
      <Documentation short_help="Writes a .lodparticles data set.">
        Writes the points and point arrays of any data set, over time, so that a sample, a box or a
        range of values can be read without the rest. Cells are not written, but the arrays of lines
        and vertices go to their points.
      </Documentation>
      <IntVectorProperty name="Aggregation" command="SetAggregation" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Adaptive"/>
          <Entry value="1" text="Uniform"/>
        </EnumerationDomain>
        <Documentation>
          Adaptive makes files of one size, wherever the particles are. Uniform makes a file for
          each box of neighbouring ranks.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TargetFileSize" label="Target File Size"
                            command="SetTargetFileSize" number_of_elements="1" default_values="64">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Aggregation"
                                   value="0"/>
        </Hints>
        <Documentation>The size of each data file, in MiB.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="PartitionFactor" label="Partition Factor"
                         command="SetPartitionFactor" number_of_elements="3" default_values="1 1 1">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Aggregation"
                                   value="1"/>
        </Hints>
        <Documentation>How many ranks along x, y and z share one file.</Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="IdArray" label="Id Array" command="SetIdArray"
                            number_of_elements="1" default_values="">
        <SluiceOptionalArrayDomain name="array_list" input_domain_name="arrays" none_string="(automatic)">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </SluiceOptionalArrayDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          Samples follow these ids, so the same particles show at every time. By default they are
          the global ids, or an integer array named id or ParticleId.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Seed" command="SetSeed" number_of_elements="1" default_values="0"
                         panel_visibility="advanced">
        <Documentation>Chooses the random order, and so which particles are in each sample.</Documentation>
      </IntVectorProperty>
      <Hints>
        <Property name="Input" show="0"/>
        <Property name="FileName" show="0"/>
        <WriterFactory extensions="lodparticles" file_description="Sluice Particles"/>
      </Hints>
    </WriterProxy>

    <WriterProxy name="SluiceTrajectoryWriter" label="Sluice Trajectory Writer"
                 class="vtkSluiceTrajectoryWriter" executive="vtkSluiceExecutive"
                 supports_parallel="1">
      <Documentation short_help="Writes CF trajectories in NetCDF.">
        Writes a tracer's curves as CF trajectories in NetCDF-4, with their dates, units and fates.
      </Documentation>
      <InputProperty name="Input" command="SetInputConnection" panel_visibility="never">
        <ProxyGroupDomain name="groups">
          <Group name="sources"/>
          <Group name="filters"/>
        </ProxyGroupDomain>
        <DataTypeDomain name="input_type" composite_data_supported="0">
          <DataType value="vtkPolyData"/>
        </DataTypeDomain>
        <Documentation>The output of a Sluice tracer.</Documentation>
      </InputProperty>
      <StringVectorProperty name="FileName" label="File Name" command="SetFileName"
                            number_of_elements="1" panel_visibility="never">
        <Documentation>The file, which is replaced once the new one is whole.</Documentation>
      </StringVectorProperty>
      <Hints>
        <Property name="Input" show="0"/>
        <Property name="FileName" show="0"/>
        <WriterFactory extensions="nc" file_description="Sluice CF Trajectories"/>
      </Hints>
    </WriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
