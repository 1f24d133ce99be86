// One thread's particles in flight: it moves them in and out of lanes around the kernel.
#pragma once

#include <memory>
#include <span>

#include "Core/Tracing/CurveLog.h"
#include "Core/Tracing/MeshLanes.h"
#include "Core/Tracing/StepRules.h"

namespace sluice {

// A particle that needs a page, with the stages of its step that it has already sampled. Keeping
// them means that every page it is given moves it on, so it can get by with a single blocklet in
// memory. They are the values that sampling again would give, so no result depends on it.
struct Parked {
  int64_t particle = 0;
  Spot spot;
  int stages = 0;
  Sample peak{};
  std::array<Sample, kMaxStages> velocity{};
  std::shared_ptr<const Walk> walk;  // If it is in one, or in a mesh.
};

// Where a particle is after a run of the kernel, in the indices of its zone.
struct Sighting {
  int64_t particle = 0;
  uint32_t zone = 0;
  Vec3 position{};
  double age = 0;
  std::optional<Vec3> velocity;    // Unless it has not had its first page yet.
  std::optional<uint64_t> missed;  // The blocklet that it waits for.
};

// Which particles to report, and to where.
struct Watch {
  int64_t stride = 1;
  std::vector<Sighting> sightings;
};

class alignas(64) Batch {
 public:
  Batch(Pager& pager, const Domain& domain, int thread);

  // The batch must be empty. `log` may be null.
  void Begin(const StepRules& rules, std::span<Particle> particles, CurveLog* log);
  // Drops whatever is left, and unpins all pages.
  void End();

  [[nodiscard]] PageWindow& window() { return window_; }
  [[nodiscard]] bool Empty() const { return lanes_->occupied == 0; }
  [[nodiscard]] bool Full() const { return lanes_->occupied == ~LaneMask{0}; }
  // Taken by all the particles that have left it.
  [[nodiscard]] int64_t steps() const { return steps_; }

  // Both need a free lane.
  void Add(int64_t particle);
  void Resume(const Parked& parked);

  struct Progress {
    int iterations = 0;
    int retired = 0;  // Particles that stopped or reached the end of the interval.
  };
  // Runs for a few dozen steps at most, and appends the particles that missed to `parked`.
  // With a `watch`, it runs for only a few.
  Progress Run(std::vector<Parked>& parked, Watch* watch);

 private:
  // For a seed in a closed cell. Returns whether it has been moved into another that it touches.
  bool TryAcrossFace(int lane);
  void Report(const KernelReport& report, Watch& watch) const;
  [[nodiscard]] std::optional<Sighting> Sight(int lane, bool has_velocity) const;
  int Load(int64_t particle);
  void Unload(int lane);
  [[nodiscard]] Parked Park(int lane, int stage, const Spot& spot) const;
  void Stop(int lane, StopReason reason);
  [[nodiscard]] bool HasRecordedItsPlace(int lane) const;
  void FlushTrail(int lane);

  int thread_;
  PageWindow window_;
  std::unique_ptr<Lanes> lanes_ = std::make_unique<Lanes>();
  std::unique_ptr<LaneCells> cells_;  // For a mesh.
  std::unique_ptr<Trails> trails_;
  std::array<int64_t, kLanes> owners_{};
  const StepRules* rules_ = nullptr;
  std::span<Particle> particles_;
  CurveLog* log_ = nullptr;
  int64_t steps_ = 0;
};

}  // namespace sluice
