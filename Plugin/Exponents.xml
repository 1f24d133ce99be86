<ServerManagerConfiguration>
  <ProxyGroup name="sluice_bases">
    <SourceProxy name="Exponent" base_proxygroup="sluice_bases" base_proxyname="Physics">
      <DoubleVectorProperty name="DurationRange" label="Duration Range" command="GetDurationRange"
                            number_of_elements="2" default_values="0 0" information_only="1">
        <SimpleDoubleInformationHelper/>
        <Documentation>From the default Duration to the longest that suits the input.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Duration" command="SetDuration" number_of_elements="1"
                            default_values="1e-300">
        <DoubleRangeDomain name="range" default_mode="min">
          <RequiredProperties>
            <Property name="DurationRange" function="Range"/>
          </RequiredProperties>
        </DoubleRangeDomain>
        <Documentation>How long particles travel. It must fit in the data.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Direction" command="SetDirection" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Forward"/>
          <Entry value="1" text="Backward"/>
        </EnumerationDomain>
        <Documentation>Into the future or the past.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="SampleBounds" label="Sample Bounds" command="SetSampleBounds"
                            number_of_elements="6" default_values="1 -1 1 -1 1 -1"
                            panel_visibility="advanced">
        <Documentation>
          The box to sample: its minimum and maximum in x, y and z. Equal ends make a plane. With
          all three inverted, it is the domain, or with Use Box that box.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="UseBox" label="Use Box" command="SetUseBox" number_of_elements="1"
                         default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>Samples a box that you can drag, in place of the whole domain.</Documentation>
      </IntVectorProperty>
      <!-- Seeds.xml explains the default. -->
      <DoubleVectorProperty name="BoxPosition" label="Box Position" command="SetBoxPosition"
                            number_of_elements="3" default_values="1e-300 1e-300 1e-300">
        <SluiceBoundsDomain name="range" mode="normal" default_mode="min">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>A corner of the box to sample with Use Box.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="BoxLength" label="Box Length" command="SetBoxLength"
                            number_of_elements="3" default_values="-1 -1 -1">
        <SluiceBoundsDomain name="range" mode="component_magnitude" default_mode="max">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </SluiceBoundsDomain>
        <Documentation>The lengths of that box; all negative is no box.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Box" panel_widget="InteractiveBox">
        <Property name="BoxPosition" function="Position"/>
        <Property name="BoxLength" function="Scale"/>
        <Property name="Input" function="Input"/>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="UseBox" value="1"/>
        </Hints>
      </PropertyGroup>
      <DoubleVectorProperty name="WindowInterval" label="Window Interval" command="SetWindowInterval"
                            number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility"
                                   property="Live" value="1"/>
        </Hints>
        <Documentation>
          With Live, the time between the starts of windows; 0 starts each as the last one closes.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="SampleDimensions" label="Sample Dimensions"
                         command="SetSampleDimensions" number_of_elements="3"
                         default_values="0 0 0">
        <Documentation>
          Points on each axis. 0 follows the field's resolution, up to half a million points.
        </Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="MaximumSteps" label="Maximum Steps" command="SetMaximumSteps"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>A particle that takes this many steps stops, and its samples are not valid; 0 is no limit.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TimestepValues" label="Timestep Values" information_only="1"
                            repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The stored times whose window fits in the data.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Travel">
        <Property name="Duration"/>
        <Property name="WindowInterval"/>
        <Property name="Direction"/>
        <Property name="MaximumSteps"/>
      </PropertyGroup>
      <PropertyGroup label="Samples">
        <Property name="SampleDimensions"/>
        <Property name="SampleBounds"/>
        <Property name="UseBox"/>
      </PropertyGroup>
    </SourceProxy>
  </ProxyGroup>

  <ProxyGroup name="filters">
    <SluiceAnalysisProxy name="SluiceFTLE" label="Sluice FTLE" class="vtkSluiceFTLE"
                         executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                         base_proxyname="Exponent">
      <Documentation short_help="Computes the finite-time Lyapunov exponent.">
        Measures how fast neighbouring particles part, from the current time for Duration. Ridges
        mark the boundaries that repel particles, or going backward those that attract them.
      </Documentation>
      <IntVectorProperty name="KeepLeavingParticles" label="Keep Leaving Particles" command="SetKeepLeavingParticles"
                         number_of_elements="1" default_values="0">
        <BooleanDomain name="bool"/>
        <Documentation>
          A sample whose particles leave the domain gets the exponent of the time that they all
          stayed, so that an open flow has an answer near its outlet.
        </Documentation>
      </IntVectorProperty>
      <Hints>
        <RepresentationType view="RenderView" type="Slice"/>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SluiceAnalysisProxy>

    <SluiceAnalysisProxy name="SluiceFSLE" label="Sluice FSLE" class="vtkSluiceFSLE"
                         executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                         base_proxyname="Exponent">
      <Documentation short_help="Computes the finite-size Lyapunov exponent.">
        Measures how soon neighbouring particles part by a factor, from the current time and within
        Duration.
      </Documentation>
      <DoubleVectorProperty name="SeparationFactor" label="Separation Factor" command="SetSeparationFactor"
                            number_of_elements="1" default_values="2">
        <Documentation>How many times as far apart they must get.</Documentation>
      </DoubleVectorProperty>
      <Hints>
        <RepresentationType view="RenderView" type="Slice"/>
        <ShowInMenu category="Sluice"/>
        <Visibility replace_input="2"/>
      </Hints>
    </SluiceAnalysisProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
