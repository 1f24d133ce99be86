<ServerManagerConfiguration>
  <ProxyGroup name="sources">
    <SluiceReaderProxy name="SluiceBlockletReader" label="Sluice Blocklet Reader"
                 class="vtkSluiceBlockletReader"
                 base_proxygroup="sluice_bases" base_proxyname="PagedReader">
      <Documentation short_help="Opens a .blocklets data set.">
        Opens a .blocklets data set. Sluice's tracers, attached directly, read only the blocklets
        they touch, at full resolution, whatever the reader shows.
      </Documentation>
      <Hints>
        <ReaderFactory extensions="blocklets" file_description="Sluice Blocklet Store"/>
        <ReloadFiles property="Refresh"/>
      </Hints>
    </SluiceReaderProxy>
    <SluiceReaderProxy name="SluicePatchReader" label="Sluice Patch Reader" class="vtkSluicePatchReader"
                 base_proxygroup="sluice_bases" base_proxyname="PagedReader">
      <Documentation short_help="Opens a .patches data set.">
        Opens a .patches data set, and reads only the region and the levels that are shown. Sluice's
        tracers, attached directly, read the patches they touch at full resolution.
      </Documentation>
      <IntVectorProperty name="Level" command="SetLevel" number_of_elements="1" default_values="-1"
                         animateable="1">
        <IntRangeDomain name="range" min="-1"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Resolution"
                                   value="1"/>
        </Hints>
        <Documentation>
          0 is the coarsest, each next one is twice as fine, and -1 is the finest. Raising it reads
          only what is new.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="FocusBounds" label="Focus Bounds" command="SetFocusBounds"
                            number_of_elements="6" default_values="0 -1 0 -1 0 -1">
        <Documentation>
          A box that is shown at the finest level: its minimum and maximum in x, y and z. With all
          three inverted, there is none.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="UseBox" label="Use Box" command="SetUseBox" number_of_elements="1"
                         default_values="0" override="1">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Off"/>
          <Entry value="1" text="Region"/>
          <Entry value="2" text="Focus"/>
        </EnumerationDomain>
        <Documentation>A box that you drag can be the Region, or take the place of Focus Bounds.</Documentation>
      </IntVectorProperty>
      <PropertyGroup label="Detail">
        <Property name="Resolution"/>
        <Property name="Level"/>
        <Property name="FocusBounds"/>
        <Property name="Region"/>
      </PropertyGroup>
      <Hints>
        <ReaderFactory extensions="patches" file_description="Sluice Patches"/>
        <ReloadFiles property="Refresh"/>
      </Hints>
    </SluiceReaderProxy>

    <SourceProxy name="SluiceParticleReader" label="Sluice Particle Reader"
                 class="vtkSluiceParticleReader">
      <Documentation short_help="Opens a .lodparticles data set.">
        Opens a .lodparticles data set, and reads only the sample, the box or the range of values
        that is asked for.
      </Documentation>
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
      <DoubleVectorProperty name="ParticleBudget" label="Particle Budget" command="SetParticleBudget"
                            number_of_elements="1" default_values="-1">
        <Documentation>
          The most particles to output, over all ranks; 0 is no limit. -1 gives views up to 10
          million, and filters and writers all. A sample is unbiased, and field data RadiusScale
          says how much larger to draw it.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Level" command="SetLevel" number_of_elements="1" default_values="-1"
                         animateable="1">
        <IntRangeDomain name="range" min="-1"/>
        <Documentation>
          The level of detail, from 0; -1 is all. Each level adds to the sample of the one before.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="LevelSize" label="Level Size" command="SetLevelSize"
                         number_of_elements="1" default_values="32" panel_visibility="advanced">
        <Documentation>The particles in level 0, for each rank.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="LevelScale" label="Level Scale" command="SetLevelScale"
                            number_of_elements="1" default_values="2" panel_visibility="advanced">
        <Documentation>Each level adds this many times what the one before it added.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Bounds" command="SetBounds" number_of_elements="6"
                            default_values="0 -1 0 -1 0 -1">
        <Documentation>
          Shows only particles in this box: the minimum and maximum in x, y and z, ends included.
          With all three inverted, there is no box.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="UseBox" label="Use Box" command="SetUseBox" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Off"/>
          <Entry value="1" text="Bounds"/>
        </EnumerationDomain>
        <Documentation>With Bounds, a box that you drag takes their place.</Documentation>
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
      <StringVectorProperty name="RangeArrayInfo" label="Range Array Info"
                            command="GetRangeArrayChoices" information_only="1">
        <StringArrayHelper/>
        <Documentation>No array, and then those of the data set.</Documentation>
      </StringVectorProperty>
      <StringVectorProperty name="RangeArray" label="Range Array" command="SetRangeArray"
                            number_of_elements="1" default_values="">
        <StringListDomain name="arrays">
          <RequiredProperties>
            <Property name="RangeArrayInfo" function="ArrayList"/>
          </RequiredProperties>
        </StringListDomain>
        <Documentation>The array that Range applies to; for a vector, to its magnitude.</Documentation>
      </StringVectorProperty>
      <DoubleVectorProperty name="Range" command="SetRange" number_of_elements="2"
                            default_values="0 -1">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="RangeArray" value="" inverse="1"/>
        </Hints>
        <Documentation>
          Shows only particles with a value in this range, ends included. Inverted, there is none.
        </Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Sample">
        <Property name="ParticleBudget"/>
        <Property name="Level"/>
        <Property name="LevelSize"/>
        <Property name="LevelScale"/>
      </PropertyGroup>
      <PropertyGroup label="Query">
        <Property name="Bounds"/>
        <Property name="RangeArray"/>
        <Property name="Range"/>
      </PropertyGroup>
      <DoubleVectorProperty name="TimestepValues" label="Timestep Values" information_only="1"
                            repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The stored times.</Documentation>
      </DoubleVectorProperty>
      <Property name="Refresh" command="Refresh" panel_visibility="never">
        <Documentation>Opens the data set again, as Reload Files does.</Documentation>
      </Property>
      <Hints>
        <ReaderFactory extensions="lodparticles" file_description="Sluice Particles"/>
        <ReloadFiles property="Refresh"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
