<ServerManagerConfiguration>
  <!-- Properties that all paged readers share. -->
  <ProxyGroup name="sluice_bases">
    <SourceProxy name="PagedReader">
      <StringVectorProperty name="FileName" label="File Name" command="SetFileName"
                            number_of_elements="1" panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>
          The manifest: a path or an http(s) URL. Its data is in the folder beside it. A URL's query
          must come from an environment variable, as in ?$TOKEN.
        </Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Summary" command="GetSummary" information_only="1"
                            number_of_elements="1" default_values="" panel_visibility="default">
        <SimpleStringInformationHelper/>
        <Hints>
          <Widget type="multi_line"/>
          <WidgetHeight number_of_rows="9"/>
        </Hints>
        <Documentation>What the reader has understood of the data.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1"
                         default_values="2">
        <EnumerationDomain name="enum">
          <Entry value="2" text="Auto"/>
          <Entry value="0" text="Preview"/>
          <Entry value="1" text="Full"/>
        </EnumerationDomain>
        <Documentation>
          Auto gives views a preview, which is cheap at any size, and gives ParaView's filters and
          writers the full field. Preview and Full give the same to all. A small field or region is
          its own preview. Sluice's filters and writers always page through the full field.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Region" command="SetRegion" number_of_elements="6"
                         default_values="0 -1 0 -1 0 -1" panel_visibility="advanced">
        <Documentation>
          The extent to output, in the full field's indices: the first and last in x, y and z. With
          all three inverted, it is everything. It does not limit Sluice's filters.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="UseBox" label="Use Box" command="SetUseBox" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Off"/>
          <Entry value="1" text="Region"/>
        </EnumerationDomain>
        <Documentation>With Region, it outputs only the cells around a box that you drag.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="BoxPosition" label="Box Position" command="SetBoxPosition"
                            number_of_elements="3" default_values="0 0 0"
                            information_property="DataPosition">
        <Documentation>A corner of the box. It starts at the data's.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="BoxLength" label="Box Length" command="SetBoxLength"
                            number_of_elements="3" default_values="-1 -1 -1"
                            information_property="DataLength">
        <Documentation>The lengths of the box from that corner.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="DataPosition" label="Data Position" command="GetDataPosition"
                            number_of_elements="3" default_values="0 0 0" information_only="1">
        <SimpleDoubleInformationHelper/>
        <Documentation>A corner of the data.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="DataLength" label="Data Length" command="GetDataLength"
                            number_of_elements="3" default_values="1 1 1" information_only="1">
        <SimpleDoubleInformationHelper/>
        <Documentation>The lengths of the data from that corner.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Box" panel_widget="InteractiveBox">
        <Property name="BoxPosition" function="Position"/>
        <Property name="BoxLength" function="Scale"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="UseBox"
                                   value="0" inverse="1"/>
        </Hints>
      </PropertyGroup>
      <StringVectorProperty name="ArrayChoices" label="Array Choices" command="GetArrayChoices"
                            information_only="1">
        <StringArrayHelper/>
        <Documentation>The arrays of the data set.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="Arrays" command="AddArray" clean_command="ClearArrays"
                            repeat_command="1" number_of_elements_per_command="1">
        <StringListDomain name="arrays">
          <RequiredProperties>
            <Property name="ArrayChoices" function="ArrayList"/>
          </RequiredProperties>
        </StringListDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          The arrays to output; with none chosen, all are. It does not limit Sluice's filters.
        </Documentation>
      </StringVectorProperty>
      <PropertyGroup label="Arrays (all, if none is ticked)">
        <Property name="Arrays"/>
      </PropertyGroup>
      <DoubleVectorProperty name="TimestepValues" label="Timestep Values" information_only="1"
                            repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The stored times.</Documentation>
      </DoubleVectorProperty>
      <Property name="Refresh" command="Refresh" panel_visibility="never">
        <Documentation>Opens the data set again, as Reload Files does.</Documentation>
      </Property>
      <DoubleVectorProperty name="MemoryBudget" label="Memory Budget" command="SetMemoryBudget"
                            number_of_elements="1" default_values="1024">
        <Documentation>
          The most memory per process for pages, indexes and hints, in MiB.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="PrefetchDepth" label="Prefetch Depth" command="SetPrefetchDepth"
                         number_of_elements="1" default_values="-1" panel_visibility="advanced">
        <Documentation>
          How many pages ahead of each particle to fetch, at most. 0 is off, and -1 chooses from how
          fast pages come.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="SSDCacheDirectory" label="SSD Cache Directory"
                            command="SetSSDCacheDirectory" number_of_elements="1" default_values=""
                            panel_visibility="advanced">
        <Documentation>
          A folder on a fast local drive, in which pages are kept for all of your ranks and jobs on
          the node. Variables such as $TMPDIR are expanded on each rank. Empty is off.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="SSDCacheSize" label="SSD Cache Size" command="SetSSDCacheSize"
                            number_of_elements="1" default_values="4096"
                            panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="SSDCacheDirectory" value="" inverse="1"/>
        </Hints>
        <Documentation>The most that the SSD cache's files take, in MiB.</Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="DiskCacheDirectory" label="Disk Cache Directory"
                            command="SetDiskCacheDirectory" number_of_elements="1" default_values=""
                            panel_visibility="advanced">
        <Documentation>
          A folder for a larger, slower cache, which is asked after the SSD. Empty is off.
        </Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="DiskCacheSize" label="Disk Cache Size" command="SetDiskCacheSize"
                            number_of_elements="1" default_values="16384"
                            panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="DiskCacheDirectory" value="" inverse="1"/>
        </Hints>
        <Documentation>The most that the disk cache's files take, in MiB.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="StageAll" label="Stage All" command="SetStageAll"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Copies all the data into the SSD cache, or else the disk cache, before tracing.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="PeerCache" label="Peer Cache" command="SetPeerCache"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <BooleanDomain name="bool"/>
        <Documentation>
          Pools the ranks' memory: each page is read by one rank, which serves it to the others.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="StoreRanks" label="Store Ranks" command="SetStoreRanks"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="PeerCache" value="1"/>
        </Hints>
        <Documentation>
          With Peer Cache, how many of the last ranks hold the pool and do not trace. With 0, every
          rank does both.
        </Documentation>
      </IntVectorProperty>
      <StringVectorProperty name="CacheService" label="Cache Service" command="SetCacheService"
                            number_of_elements="1" default_values="" panel_visibility="advanced">
        <Documentation>
          redis://host:port, a shared cache that outlives the run. Put its password in the
          environment variable SLUICE_REDIS_PASSWORD, never here. Empty is off.
        </Documentation>
      </StringVectorProperty>
      <PropertyGroup label="Caching" panel_visibility="default">
        <Property name="MemoryBudget"/>
        <Property name="PrefetchDepth"/>
        <Property name="SSDCacheDirectory"/>
        <Property name="SSDCacheSize"/>
        <Property name="DiskCacheDirectory"/>
        <Property name="DiskCacheSize"/>
        <Property name="StageAll"/>
        <Property name="PeerCache"/>
        <Property name="StoreRanks"/>
        <Property name="CacheService"/>
      </PropertyGroup>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
