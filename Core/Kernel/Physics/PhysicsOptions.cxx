#include "Core/Kernel/Physics/PhysicsOptions.h"

#include "Core/Base/Error.h"

namespace sluice {

void PhysicsOptions::Check() const {
  for (const double component : diffusivity) CheckNotNegative(component, "Diffusivity");
  CheckNotNegative(particle_diameter, "ParticleDiameter");
  CheckNotNegative(particle_density, "ParticleDensity");
  CheckNotNegative(fluid_viscosity, "FluidViscosity");
  if (!(restitution >= 0 && restitution <= 1))
    throw Error("Restitution is ", restitution, "; it must be from 0 to 1.");
  if (!std::isfinite(settling_velocity))
    throw Error("SettlingVelocity is ", settling_velocity, "; it must be finite.");
  if (!std::isfinite(Norm(gravity))) throw Error("Gravity must be finite.");
  if (!is_inertial) return;
  if (fluid_viscosity == 0) {
    throw Error("FluidViscosity must be set for inertial particles. It is 1.8e-5 Pa s in air, and ",
                "0.001 in water.");
  }
  const bool needs_density = drag == DragLaw::kSchillerNaumann || gravity != Vec3{};
  if (needs_density && !(fluid_density >= 0 && fluid_density < kInfinity)) {
    throw Error("FluidDensity must be set for inertial particles, to 0 or more. It is 1.2 kg/m^3 ",
                "in air, and 1000 in water.");
  }
}

}  // namespace sluice
