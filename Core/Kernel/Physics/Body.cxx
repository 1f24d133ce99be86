#include "Core/Kernel/Physics/Body.h"

#include "Core/Base/Error.h"

namespace sluice {
namespace {

double PositiveTrait(double of_seed, double of_options, const char* name) {
  const bool is_own = !std::isnan(of_seed);
  const double value = is_own ? of_seed : of_options;
  if (value > 0 && value < kInfinity) return value;
  if (is_own) throw Error("SeedSource: a seed's ", name, " is ", value, "; it must be above 0.");
  throw Error(name, " must be above 0 for inertial particles. Set it, or give the seeds an array ",
              "of that name.");
}

}  // namespace

Body BodyOf(const PhysicsOptions& options, const SeedTraits& seed) {
  Body body{.settling_velocity = std::isnan(seed.settling_velocity) ? options.settling_velocity
                                                                    : seed.settling_velocity};
  if (std::isinf(body.settling_velocity))
    throw Error("SeedSource: a seed's SettlingVelocity is not finite.");
  if (!options.is_inertial) return body;

  const double diameter =
      PositiveTrait(seed.diameter, options.particle_diameter, "ParticleDiameter");
  const double density = PositiveTrait(seed.density, options.particle_density, "ParticleDensity");
  const double fluid_density = std::max(options.fluid_density, 0.0);
  body.stokes_rate = 18 * options.fluid_viscosity / (density * diameter * diameter);
  if (!(body.stokes_rate < kInfinity))
    throw Error("ParticleDiameter is ", diameter, ", too small for a response time above 0.");
  body.reynolds_per_speed = fluid_density * diameter / options.fluid_viscosity;
  body.weight = 1 - fluid_density / density;
  if (std::isinf(Norm(seed.velocity)))
    throw Error("SeedSource: a seed's InitialVelocity is not finite.");
  if (!std::isnan(Norm(seed.velocity))) body.velocity = seed.velocity;
  return body;
}

}  // namespace sluice
