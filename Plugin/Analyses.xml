<ServerManagerConfiguration>
  <ProxyGroup name="filters">
    <SourceProxy name="SluiceStreakSurface" label="Sluice Streak Surface"
                 class="vtkSluiceStreakSurface" executive="vtkSluiceExecutive"
                 base_proxygroup="sluice_bases" base_proxyname="TracerInTime">
      <Documentation short_help="Releases a sheet of particles from a curve.">
        Keeps releasing particles from the seed curve, and shows where they all are at the current
        time. At the first time there is nothing to see yet: play the animation.
      </Documentation>
      <DoubleVectorProperty name="ReleaseInterval" label="Release Interval"
                            command="SetReleaseInterval" number_of_elements="1" default_values="0">
        <Documentation>
          The time between releases; 0 makes 128 intervals from the start to the end of the data.
        </Documentation>
      </DoubleVectorProperty>
      <DoubleVectorProperty name="MaximumEdgeLength" label="Maximum Edge Length"
                            command="SetMaximumEdgeLength" number_of_elements="1" default_values="0">
        <Documentation>
          Longer edges get new particles, and the surface tears where that does not help. 0 is no
          refinement.
        </Documentation>
      </DoubleVectorProperty>
      <IntVectorProperty name="MaximumParticles" label="Maximum Particles"
                         command="SetMaximumParticles" number_of_elements="1"
                         default_values="2000000" panel_visibility="advanced">
        <Documentation>Refinement stops at this many particles, with a warning.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="Output" command="SetOutputKind" number_of_elements="1"
                         default_values="0">
        <EnumerationDomain name="enum">
          <Entry value="0" text="Surface"/>
          <Entry value="1" text="Streaklines"/>
          <Entry value="2" text="Particles"/>
        </EnumerationDomain>
        <Documentation>Triangles, a line for each seed, or bare particles.</Documentation>
      </IntVectorProperty>
      <IntVectorProperty name="MaximumSteps" label="Maximum Steps" command="SetMaximumSteps"
                         number_of_elements="1" default_values="0" panel_visibility="advanced">
        <Documentation>A particle that takes this many steps stops, and leaves the surface; 0 is no limit.</Documentation>
      </IntVectorProperty>
      <DoubleVectorProperty name="TimestepValues" label="Timestep Values" information_only="1"
                            repeatable="1">
        <TimeStepsInformationHelper/>
        <Documentation>The start, and the stored times after it.</Documentation>
      </DoubleVectorProperty>
      <PropertyGroup label="Seeds">
        <Property name="SeedType"/>
        <Property name="StartOffset"/>
        <Property name="ReleaseInterval"/>
      </PropertyGroup>
      <PropertyGroup label="Surface">
        <Property name="Output"/>
        <Property name="MaximumEdgeLength"/>
        <Property name="MaximumParticles"/>
      </PropertyGroup>
      <Hints>
        <ShowInMenu category="Sluice"/>
      </Hints>
    </SourceProxy>

    <SourceProxy name="SluiceFTLE" label="Sluice FTLE" class="vtkSluiceFTLE"
                 executive="vtkSluiceExecutive" base_proxygroup="sluice_bases"
                 base_proxyname="Tracer">
      <Documentation short_help="Computes the finite-time Lyapunov exponent.">
        Measures how fast neighbouring particles part, from the current time for Duration. Ridges
        mark the boundaries that repel particles, or going backward those that attract them.
      </Documentation>
      <DoubleVectorProperty name="Duration" command="SetDuration" number_of_elements="1"
                            default_values="1">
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
                            number_of_elements="6" default_values="1 -1 1 -1 1 -1">
        <Documentation>
          The box to sample: its minimum and maximum in x, y and z. Equal ends make a plane. With
          all three inverted, it is the domain.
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
      <Hints>
        <ShowInMenu category="Sluice"/>
      </Hints>
    </SourceProxy>
  </ProxyGroup>
</ServerManagerConfiguration>
