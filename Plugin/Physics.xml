<ServerManagerConfiguration>
  <!-- What moves the particles of any tracer besides the fluid. -->
  <ProxyGroup name="sluice_bases">
    <SourceProxy name="Physics" base_proxygroup="sluice_bases" base_proxyname="Tracer">
      <InputProperty name="Drift" command="AddInputConnection" clean_command="RemoveAllDrifts"
                     port_index="3" multiple_input="1"
                     panel_visibility="default" panel_widget="input_selector">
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
        <Documentation>
          Further flows whose velocities are added, each on its own grid and times: wind, waves or
          tides. Outside one, or where it is masked, it adds nothing.
        </Documentation>
      </InputProperty>
      <DoubleVectorProperty name="DriftFactors" label="Drift Factors" command="AddDriftFactor"
                            clean_command="ClearDriftFactors" repeat_command="1"
                            number_of_elements_per_command="1">
        <Hints>
          <ShowLabel/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Drift"
                                   value="null" inverse="1"/>
        </Hints>
        <Documentation>
          The factor on each drift, or one for all, such as 0.03 for the wind. None is 1.
        </Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="DriftVectors" label="Drift Vectors" command="AddDriftVectors"
                            clean_command="ClearDriftVectors" repeat_command="1"
                            number_of_elements_per_command="1">
        <Hints>
          <ShowLabel/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Drift"
                                   value="null" inverse="1"/>
        </Hints>
        <Documentation>
          The name of each drift's velocity, or one for all. None takes the active or only vectors.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="Motion" command="SetMotion"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Massless"/>
          <Entry value="1" text="Inertial"/>
        </EnumerationDomain>
        <Documentation>
          Massless particles move with the fluid. Inertial ones lag behind it, and feel gravity and
          buoyancy.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="ParticleDiameter" label="Particle Diameter" command="SetParticleDiameter"
                            number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Motion"
                                   value="1"/>
        </Hints>
        <Documentation>
          In metres. A seed array of this name sets it for each particle.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="ParticleDensity" label="Particle Density" command="SetParticleDensity"
                            number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Motion"
                                   value="1"/>
        </Hints>
        <Documentation>
          In kg/m3. A seed array of this name sets it for each particle.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FluidDensity" label="Fluid Density" command="SetFluidDensity"
                            number_of_elements="1" default_values="-1">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Motion"
                                   value="1"/>
        </Hints>
        <Documentation>In kg/m3: 1.2 for air and 1000 for water. -1 is unset.</Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="FluidViscosity" label="Fluid Viscosity" command="SetFluidViscosity"
                            number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Motion"
                                   value="1"/>
        </Hints>
        <Documentation>Dynamic, in Pa s: 1.8e-5 for air and 0.001 for water.</Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="Drag" command="SetDrag"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="SchillerNaumann"/>
          <Entry value="1" text="Stokes"/>
        </EnumerationDomain>
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Motion"
                                   value="1"/>
        </Hints>
        <Documentation>
          Schiller and Naumann's law holds at any speed, and Stokes' at Reynolds numbers below 1.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Gravity" command="SetGravity"
                            number_of_elements="3" default_values="0 0 0">
        <Hints>
          <PropertyWidgetDecorator type="CompositeDecorator">
            <Expression type="or">
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Motion"
                                       value="1"/>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="SettlingVelocity"
                                       value="0" inverse="1"/>
            </Expression>
          </PropertyWidgetDecorator>
        </Hints>
        <Documentation>
          In m/s2, such as 0, 0, -9.81. It also says which way particles settle.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="SettlingVelocity" label="Settling Velocity" command="SetSettlingVelocity"
                            number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>
          A downward speed, in m/s; negative rises. A seed array of this name sets it for each
          particle.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="Diffusivity" command="SetDiffusivity"
                            number_of_elements="3" default_values="0 0 0">
        <Documentation>Along x, y and z, in m2/s. Particles then take a random walk.</Documentation>
      </DoubleVectorProperty>
      <StringVectorProperty name="DiffusivityArray" label="Diffusivity Array"
                            command="SetInputArrayToProcess" number_of_elements="5"
                            element_types="0 0 0 0 2" default_values="2;0;0;0;"
                            default_values_delimiter=";" animateable="0" panel_visibility="advanced">
        <ArrayListDomain name="array_list" input_domain_name="any_array" none_string="(none)">
          <RequiredProperties>
            <Property name="Input" function="Input"/>
          </RequiredProperties>
        </ArrayListDomain>
        <Hints>
          <NoDefault/>
        </Hints>
        <Documentation>
          A field of diffusivities, with one component or three. It adds to Diffusivity.
        </Documentation>
      </StringVectorProperty>
      <IntVectorProperty name="RandomSeed" label="Random Seed" command="SetRandomSeed"
                         number_of_elements="1" default_values="0">
        <Hints>
          <PropertyWidgetDecorator type="CompositeDecorator">
            <Expression type="or">
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Diffusivity"
                                       index="0" value="0" inverse="1"/>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Diffusivity"
                                       index="1" value="0" inverse="1"/>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Diffusivity"
                                       index="2" value="0" inverse="1"/>
              <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="DiffusivityArray"
                                       index="4" values="(none)  " inverse="1"/>
            </Expression>
          </PropertyWidgetDecorator>
        </Hints>
        <Documentation>Each value gives other random walks.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Walls" command="SetWalls"
                         number_of_elements="1" default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Auto"/>
          <Entry value="1" text="Stop"/>
          <Entry value="2" text="Slide"/>
          <Entry value="3" text="Bounce"/>
        </EnumerationDomain>
        <Documentation>
          What a particle does at a mask, a coast, a sea's bed or a wall. Auto bounces a diffusing
          particle and stops others. Particles still leave where the fluid does.
        </Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="Restitution" command="SetRestitution"
                            number_of_elements="1" default_values="1">
        <Hints>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Motion"
                                   value="1"/>
          <PropertyWidgetDecorator type="GenericDecorator" mode="visibility" property="Walls"
                                   value="3"/>
        </Hints>
        <Documentation>
          The share of its speed towards a wall that an inertial particle bounces back with.
        </Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Particles">
        <Property name="Motion"/>
        <Property name="ParticleDiameter"/>
        <Property name="ParticleDensity"/>
        <Property name="FluidDensity"/>
        <Property name="FluidViscosity"/>
        <Property name="Drag"/>
        <Property name="Gravity"/>
        <Property name="SettlingVelocity"/>
        <Property name="Diffusivity"/>
        <Property name="DiffusivityArray"/>
        <Property name="RandomSeed"/>
        <Property name="DriftFactors"/>
        <Property name="DriftVectors"/>
        <Property name="Walls"/>
        <Property name="Restitution"/>
      </PropertyGroup>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
