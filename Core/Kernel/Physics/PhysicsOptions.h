// What moves a particle besides the fluid, and what it does at walls.
#pragma once

#include <cstdint>

#include "Core/Grid/Vec3.h"

namespace sluice {

// The values are those of the tracers' properties.
enum class WallRule : uint8_t { kAuto, kStop, kSlide, kBounce };
enum class DragLaw : uint8_t { kSchillerNaumann, kStokes };

// Quantities are in metres, seconds and kilograms where the data has units, and else in its own.
// Vectors are along the world's axes.
struct PhysicsOptions {
  WallRule walls = WallRule::kAuto;
  double restitution = 1;

  Vec3 diffusivity{};
  bool has_diffusivity_array = false;  // Its values add to `diffusivity`.
  uint32_t random_seed = 0;

  bool has_drift = false;
  double settling_velocity = 0;
  bool seeds_settle = false;  // They have settling velocities of their own.

  bool is_inertial = false;
  double particle_diameter = 0;
  double particle_density = 0;
  double fluid_density = -1;  // Negative is unset.
  double fluid_viscosity = 0;
  Vec3 gravity{};
  DragLaw drag = DragLaw::kSchillerNaumann;

  [[nodiscard]] bool Diffuses() const { return has_diffusivity_array || diffusivity != Vec3{}; }
  [[nodiscard]] bool Settles() const { return seeds_settle || settling_velocity != 0; }
  // Whether particles need a Body. Others take the plain stepper.
  [[nodiscard]] bool IsOn() const {
    return is_inertial || has_drift || Diffuses() || Settles() || walls == WallRule::kSlide ||
           walls == WallRule::kBounce;
  }

  // Throws Error, naming the property. BodyOf checks those that a seed may set for itself.
  void Check() const;
};

}  // namespace sluice
