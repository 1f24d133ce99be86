#include "Core/Analyses/Releases.h"

#include "Core/Base/Memory.h"
#include "Core/Grid/Times.h"

namespace sluice {
namespace {

constexpr int64_t kMaxReleases = 1'000'000;

SeedTraits TraitsOf(const FlowField& field, const SeedArrays& arrays, ByteView rows, int64_t row,
                    bool is_inertial) {
  const auto value = [&](const char* name) {
    const std::optional<size_t> array = arrays.Find(name, 1);
    return array ? arrays.ValueOf(rows, row, *array) : kNaN;
  };
  SeedTraits traits{value("SettlingVelocity")};
  if (!is_inertial) return traits;
  traits.diameter = value("ParticleDiameter");
  traits.density = value("ParticleDensity");
  const std::optional<size_t> velocity = arrays.Find("InitialVelocity", 3);
  if (!velocity) return traits;
  for (int axis = 0; axis < 3; ++axis)
    traits.velocity[axis] = arrays.ValueOf(rows, row, *velocity, axis);
  if (!std::isfinite(Norm(traits.velocity))) return traits;
  traits.velocity = field.geometry().basis().VectorToGrid(traits.velocity);
  for (int axis = 0; axis < 3; ++axis) {
    if (field.geometry().place().is_flat[axis]) traits.velocity[axis] = 0;
  }
  return traits;
}

}  // namespace

std::vector<double> ReleaseTimes(std::span<const double> stored_times, double start, int direction,
                                 int64_t count, double interval) {
  CheckNotNegative(interval, "ReleaseInterval");
  if (count < 1 || count > kMaxReleases) {
    throw Error("ReleaseCount is ", count, "; it must be from 1 to ", kMaxReleases, ".");
  }
  if (interval == 0 && count > 1) {
    if (stored_times.size() < 2) {
      throw Error("ReleaseInterval must be set for a ReleaseCount above 1, because the input has ",
                  "no span of time to spread the releases over.");
    }
    const double end = direction > 0 ? stored_times.back() : stored_times.front();
    interval = std::abs(end - start) / static_cast<double>(count);
  }
  std::vector<double> times;
  for (int64_t release = 0; release < count; ++release) {
    times.push_back(SnapToStoredTime(stored_times,
                                     start + static_cast<double>(direction * release) * interval));
  }
  return times;
}

std::optional<std::array<double, 2>> RangeOfTimes(Job& job, const SeedArrays& arrays, size_t array,
                                                  std::span<const Seed> seeds) {
  const Bytes rows = arrays.RowsOf(job, IdsOf(seeds));
  std::array range{kInfinity, -kInfinity};
  job.Together([&] {
    for (int64_t at = 0; at < std::ssize(seeds); ++at) {
      const double time = arrays.ValueOf(rows, at, array);
      if (!std::isfinite(time))
        throw Error("ReleaseTimeArray: seed ", seeds[at].id, " has the time ", time, ".");
      range = {std::min(range[0], time), std::max(range[1], time)};
    }
  });
  range = {MinOverRanks(job.ranks(), range[0]), MaxOverRanks(job.ranks(), range[1])};
  return range[0] <= range[1] ? std::optional(range) : std::nullopt;
}

void SeededParticles::Start(FlowField& field, std::vector<Seed> given,
                            const PhysicsOptions& physics, int64_t bytes_each) {
  Job& job = field.job();
  seeds = DealSeeds(job, field.geometry(), std::move(given), field.advector().store_ranks());
  if (!releases.arrays->arrays().empty()) rows = releases.arrays->RowsOf(job, IdsOf(seeds));
  job.Together([&] {
    const auto bytes =
        static_cast<double>(bytes_each + sizeof(Particle) + (physics.IsOn() ? sizeof(Body) : 0));
    if (static_cast<double>(seeds.size()) * static_cast<double>(PerSeed()) * bytes >
        0.75 * static_cast<double>(FreeMemoryBytes())) {
      throw Error("These ", seeds.size(), " seeds with ", PerSeed(),
                  " particles each do not fit in this process's memory. Use fewer seeds, a lower ",
                  "ReleaseCount or more nodes.");
    }
    particles.resize(seeds.size() * PerSeed());
    if (physics.IsOn()) bodies.resize(particles.size());
    for (int64_t at = 0; at < std::ssize(particles); ++at) Release(field, physics, at);
  });
}

void SeededParticles::Release(const FlowField& field, const PhysicsOptions& physics,
                              int64_t particle) {
  const int64_t row = particle / PerSeed();
  const int64_t number = particle % PerSeed();
  const int64_t directions = std::ssize(releases.directions);
  const int direction = releases.directions[number % directions];
  double time = releases.times[number / directions];
  if (releases.time_array) {
    const double first = releases.arrays->ValueOf(rows, row, *releases.time_array);
    time = SnapToStoredTime(field.catalog().times, first + (time - releases.times[0]));
  }
  Particle& made = particles[particle] = field.Release(seeds[row].point, time, direction);
  made.id = seeds[row].id * PerSeed() + number;
  if (made.reason == StopReason::kNone && direction * (time - releases.times[0]) < 0)
    made.reason = StopReason::kNoMoreTimeSteps;
  if (bodies.empty()) return;
  bodies[particle] =
      BodyOf(physics, TraitsOf(field, *releases.arrays, rows, row, physics.is_inertial));
}

void SeededParticles::SnapReleases(std::span<const double> times) {
  for (Particle& particle : particles) {
    if (particle.age == 0) particle.release_time = SnapToStoredTime(times, particle.release_time);
  }
}

}  // namespace sluice
