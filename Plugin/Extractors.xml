<ServerManagerConfiguration>
  <ProxyGroup name="sluice_incremental_writers">
    <WriterProxy name="SluiceBlocklets" class="vtkSluiceBlockletWriter" executive="vtkSluiceExecutive"
                 supports_parallel="1" base_proxygroup="writers" base_proxyname="SluiceBlockletWriter">
      <IntVectorProperty name="Incremental" command="SetIncremental" number_of_elements="1"
                         default_values="1" override="1"/>
    </WriterProxy>
    <WriterProxy name="SluiceParticles" class="vtkSluiceParticleWriter" executive="vtkSluiceExecutive"
                 supports_parallel="1" base_proxygroup="writers" base_proxyname="SluiceParticleWriter">
      <IntVectorProperty name="Incremental" command="SetIncremental" number_of_elements="1"
                         default_values="1" override="1"/>
    </WriterProxy>
    <WriterProxy name="SluicePatches" class="vtkSluicePatchWriter" executive="vtkSluiceExecutive"
                 supports_parallel="1" base_proxygroup="writers" base_proxyname="SluicePatchWriter">
      <IntVectorProperty name="Incremental" command="SetIncremental" number_of_elements="1"
                         default_values="1" override="1"/>
    </WriterProxy>
  </ProxyGroup>

  <ProxyGroup name="extract_writers">
    <DataExtractWriterProxy name="SluiceBlocklets" label="Sluice Blocklets">
      <Documentation short_help="Adds each step to one .blocklets data set.">
        Adds each step of a grid or a mesh to a store that tracers can read during the run.
      </Documentation>
      <StringVectorProperty name="FileName" label="File Name" number_of_elements="1"
                            default_values="{prefix}.blocklets">
        <Documentation>The one data set that gets all steps.</Documentation>
      </StringVectorProperty>
      <SubProxy>
        <Proxy name="Writer" proxygroup="sluice_incremental_writers" proxyname="SluiceBlocklets"/>
        <ExposedProperties>
          <Property name="Input"/>
          <Property name="Arrays"/>
          <Property name="Append"/>
          <Property name="TimeOffset"/>
          <Property name="Bounds"/>
          <Property name="BlockletSize"/>
          <Property name="Compression"/>
          <Property name="Tolerance"/>
          <Property name="RelativeTolerance"/>
          <Property name="ArrayTolerances"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ShowInMenu category="Data"/>
      </Hints>
    </DataExtractWriterProxy>
    <DataExtractWriterProxy name="SluiceParticles" label="Sluice Particles">
      <Documentation short_help="Adds each step to one .lodparticles data set.">
        Adds each step of points to a data set with levels of detail.
      </Documentation>
      <StringVectorProperty name="FileName" label="File Name" number_of_elements="1"
                            default_values="{prefix}.lodparticles">
        <Documentation>The one data set that gets all steps.</Documentation>
      </StringVectorProperty>
      <SubProxy>
        <Proxy name="Writer" proxygroup="sluice_incremental_writers" proxyname="SluiceParticles"/>
        <ExposedProperties>
          <Property name="Input"/>
          <Property name="Arrays"/>
          <Property name="Append"/>
          <Property name="TimeOffset"/>
          <Property name="Bounds"/>
          <Property name="Aggregation"/>
          <Property name="TargetFileSize"/>
          <Property name="PartitionFactor"/>
          <Property name="IdArray"/>
          <Property name="Seed"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ShowInMenu category="Data"/>
      </Hints>
    </DataExtractWriterProxy>
    <DataExtractWriterProxy name="SluicePatches" label="Sluice Patches">
      <Documentation short_help="Adds each step to one .patches data set.">
        Adds each step of a structured grid to a compressed hierarchy.
      </Documentation>
      <StringVectorProperty name="FileName" label="File Name" number_of_elements="1"
                            default_values="{prefix}.patches">
        <Documentation>The one data set that gets all steps.</Documentation>
      </StringVectorProperty>
      <SubProxy>
        <Proxy name="Writer" proxygroup="sluice_incremental_writers" proxyname="SluicePatches"/>
        <ExposedProperties>
          <Property name="Input"/>
          <Property name="Arrays"/>
          <Property name="Append"/>
          <Property name="TimeOffset"/>
          <Property name="Bounds"/>
          <Property name="Tolerance"/>
          <Property name="RelativeTolerance"/>
          <Property name="ArrayTolerances"/>
          <Property name="Codec"/>
          <Property name="PatchSize"/>
          <Property name="Levels"/>
          <Property name="FileCount"/>
        </ExposedProperties>
      </SubProxy>
      <Hints>
        <ShowInMenu category="Data"/>
      </Hints>
    </DataExtractWriterProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
