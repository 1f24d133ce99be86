<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SourceProxy name="SluiceBlockletReader" label="Sluice Blocklet Reader"
                 class="vtkSluiceBlockletReader"
                 base_proxygroup="sluice_bases" base_proxyname="PagedReader">
      <Documentation short_help="Opens a .blocklets data set.">
        Opens a .blocklets data set. Sluice's tracers, attached directly, read only the blocklets
        they touch, at full resolution, whatever the reader shows.
      </Documentation>
      <StringVectorProperty name="FileName" label="File Name" command="SetFileName"
                            number_of_elements="1" panel_visibility="never">
        <FileListDomain name="files"/>
        <Documentation>The manifest: a path or an http(s) URL. Its data is in the folder beside it.</Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Resolution" command="SetResolution" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Preview"/>
          <Entry value="1" text="Full"/>
        </EnumerationDomain>
        <Documentation>
          What the reader itself shows. Preview is cheap at any size, and shows a small field or
          region whole. Tracers always use the full field.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Region" command="SetRegion" number_of_elements="6"
                         default_values="0 -1 0 -1 0 -1" panel_visibility="advanced">
        <Documentation>
          The extent to show, in the full field's indices: the first and last in x, y and z. With
          all three inverted, everything is shown. It does not limit tracers.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TimestepValues" label="Timestep Values" information_only="1"
                            repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The stored times.</Documentation>
      </DoubleVectorProperty>
      <Property name="Refresh" command="Refresh" panel_visibility="never">
        <Documentation>Opens the data set again, as Reload Files does.</Documentation>
      </Property>
      <Hints>
        <ReaderFactory extensions="blocklets" file_description="Sluice Blocklet Store"/>
        <ReloadFiles property="Refresh"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
