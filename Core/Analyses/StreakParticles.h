// Traces the particles of a streak surface, and remembers them from one shown time to the next.
#pragma once

#include <optional>
#include <unordered_map>

#include "Core/Analyses/SeedCurves.h"
#include "Core/Analyses/Unstarted.h"

namespace sluice {

// Names a particle by where and when it is released.
struct Birth {
  double parameter = 0;  // See SeedCurves.
  double release = 0;    // In release intervals from the start.

  bool operator==(const Birth&) const = default;
};

struct BirthHash {
  size_t operator()(const Birth& birth) const noexcept {
    return Mix(Mix(std::bit_cast<uint64_t>(birth.parameter)) +
               std::bit_cast<uint64_t>(birth.release));
  }
};

struct StreakTimes {
  double start = 0;
  double now = 0;
  double release_interval = 0;
  int direction = 1;
};

// Particles as they were at a time step. A step is always cut there, so going on from it gives
// just what tracing from their release would. It is the same on all ranks.
struct StreakMemory {
  struct Entry {
    Particle particle;
    Body body;
  };

  std::optional<double> time;
  std::unordered_map<Birth, Entry, BirthHash> particles;

  [[nodiscard]] bool LeadsTo(const StreakTimes& times) const {
    return time && times.direction * (times.now - *time) >= 0;
  }
};

class StreakParticles {
 public:
  // `earlier` must be from the same field, curves and options.
  StreakParticles(FlowField& field, const SeedCurves& curves, const StreakTimes& times,
                  const TraceOptions& options, StreakMemory earlier);

  [[nodiscard]] double ReleaseTimeOf(const Birth& birth) const;

  // Collective, with the same births on all ranks, which share the work. Returns where each is
  // now, in grid coordinates, or nothing if it has stopped.
  std::vector<std::optional<Vec3>> Trace(std::span<const Birth> births);

  // Of all that were traced, in that order.
  [[nodiscard]] const std::vector<Location>& locations() const { return locations_; }
  [[nodiscard]] const SeedTally& tally() const { return tally_; }
  StreakMemory TakeMemory() { return std::move(memory_); }

 private:
  [[nodiscard]] StreakMemory::Entry Recall(const Birth& birth) const;

  FlowField& field_;
  const SeedCurves& curves_;
  StreakTimes times_;
  TraceOptions options_;
  std::vector<Interval> whole_intervals_;  // Up to the last time step.
  std::vector<Interval> last_leg_;         // From there to now, if that is later.
  std::vector<Location> locations_;
  SeedTally tally_;
  StreakMemory earlier_;
  StreakMemory memory_;
};

}  // namespace sluice
