// When seeds release their particles, and what those inherit from them.
#pragma once

#include "Core/Analyses/SeedArrays.h"
#include "Core/Kernel/Physics/Body.h"
#include "Core/Scheduling/FlowField.h"

namespace sluice {

// Every seed makes one particle for each time and direction.
struct Releases {
  std::vector<double> times;
  std::vector<int> directions;
  std::shared_ptr<const SeedArrays> arrays = std::make_shared<SeedArrays>();
  // The one of `arrays` that gives each seed its own first release time. Its later releases are
  // spaced as in `times`. No particle can start before `times[0]`.
  std::optional<size_t> time_array{};
};

// `count` times from `start`, `interval` apart in the direction of travel. An interval of 0 spreads
// them evenly over the rest of the data. Throws Error, naming the property.
std::vector<double> ReleaseTimes(std::span<const double> stored_times, double start, int direction,
                                 int64_t count, double interval);

// Collective. The least and the greatest of the seeds' times in that array; nothing if there are no
// seeds. Throws Error, naming ReleaseTimeArray, if one is not finite.
std::optional<std::array<double, 2>> RangeOfTimes(Job& job, const SeedArrays& arrays, size_t array,
                                                  std::span<const Seed> seeds);

// One rank's particles, by seed, then time, then direction.
struct SeededParticles {
  Releases releases;
  std::vector<Seed> seeds;
  Bytes rows;  // The seeds' values; see SeedArrays.
  std::vector<Particle> particles;
  std::vector<Body> bodies;  // If they have physics.

  // Collective. Deals out the seeds that this rank starts with, and makes their particles.
  // `bytes_each` is the memory that a particle will need besides itself.
  void Start(FlowField& field, std::vector<Seed> given, const PhysicsOptions& physics,
             int64_t bytes_each);
  // Makes a particle as it is before its first step.
  void Release(const FlowField& field, const PhysicsOptions& physics, int64_t particle);
  // Moves a release that is within rounding of a time step onto it. A live run needs this, as it
  // does not know the time steps beforehand.
  void SnapReleases(std::span<const double> times);

  [[nodiscard]] int64_t PerSeed() const {
    return std::ssize(releases.times) * std::ssize(releases.directions);
  }
  [[nodiscard]] const Seed& SeedOf(int64_t particle) const { return seeds[particle / PerSeed()]; }
  [[nodiscard]] ParticleGroup Group() { return {particles, bodies}; }
};

}  // namespace sluice
