// Traces the particles of a streak surface, and remembers them from one shown time to the next.
#pragma once

#include <optional>
#include <unordered_map>

#include "Core/Analyses/SeedCurves.h"
#include "Core/Analyses/StreakLattice.h"
#include "Core/Analyses/Unstarted.h"

namespace sluice {

struct StreakTimes {
  double start = 0;
  double now = 0;
  double release_interval = 0;
  int direction = 1;
};

// Particles as they were at a time step. A step is always cut there, so going on from it gives
// just what tracing from their release would. Each rank has those that were its own.
struct StreakMemory {
  struct Entry {
    Particle particle;
    Body body;
  };

  std::optional<double> time;
  StreakLattice lattice;
  std::unordered_map<Birth, Entry, BirthHash> particles;

  [[nodiscard]] bool LeadsTo(const StreakTimes& times) const {
    return time && times.direction * (times.now - *time) >= 0;
  }
};

// A particle as it is now.
struct StreakPoint {
  std::optional<Vec3> position;  // In grid coordinates; nothing once it has stopped.
  Location location;
  double release_time = 0;
};

class StreakParticles {
 public:
  // `earlier` must be from the same field, curves and options.
  StreakParticles(FlowField& field, const SeedCurves& curves, const StreakTimes& times,
                  const TraceOptions& options, StreakMemory earlier);

  // Collective, always with the same lattice. Each birth is traced by the rank that has it, which
  // must name it in the same call as any other rank that does.
  std::vector<StreakPoint> Trace(const StreakLattice& lattice, std::span<const Birth> births);

  [[nodiscard]] const SeedTally& tally() const { return tally_; }
  StreakMemory TakeMemory() { return std::move(memory_); }

 private:
  using Entries = std::unordered_map<Birth, StreakMemory::Entry, BirthHash>;

  // These two are collective, and for this rank's own births.
  Entries FetchRemembered(std::span<const Birth> births);
  std::vector<StreakPoint> TraceOwn(std::span<const Birth> births);
  [[nodiscard]] StreakMemory::Entry Recall(const Birth& birth, const Entries& fetched) const;

  FlowField& field_;
  const SeedCurves& curves_;
  StreakTimes times_;
  TraceOptions options_;
  std::vector<Interval> whole_intervals_;  // Up to the last time step.
  std::vector<Interval> last_part_;        // From there to now, if that is later.
  SeedTally tally_;
  StreakMemory earlier_;
  StreakMemory memory_;
};

// For mail whose records each start with one of `births`: where in `births` those are.
std::unordered_map<Birth, size_t, BirthHash> PlacesOfBirths(const Mail& mail, size_t record_bytes,
                                                            std::span<const Birth> births);

}  // namespace sluice
