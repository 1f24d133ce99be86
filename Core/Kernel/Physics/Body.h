// The state that a particle with physics has beside its Particle.
#pragma once

#include "Core/Grid/Vec3.h"
#include "Core/Kernel/Physics/PhysicsOptions.h"

namespace sluice {

// It is kept apart, so that plain particles stay small. Vectors are along the grid's axes.
struct Body {
  // Of an inertial particle, in the unit of the fluid's. NaN takes the fluid's at the first step.
  Vec3 velocity{kNaN, kNaN, kNaN};
  Vec3 contact{};   // The normal of the wall that its last step slid along, if any.
  double drag = 0;  // Over Stokes' drag, in its last step; 0 if that is not known.

  double settling_velocity = 0;
  double stokes_rate = 0;  // One over the response time under Stokes' drag, in seconds.
  double reynolds_per_speed = 0;
  double weight = 0;  // The share of gravity that buoyancy leaves.
};

// What a seed sets for its own particles. NaN leaves it to the options.
struct SeedTraits {
  double settling_velocity = kNaN;
  double diameter = kNaN;
  double density = kNaN;
  Vec3 velocity{kNaN, kNaN, kNaN};
};

// Throws Error, naming the property.
Body BodyOf(const PhysicsOptions& options, const SeedTraits& seed = {});

}  // namespace sluice
