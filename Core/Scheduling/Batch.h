// One thread's particles in flight: it moves them in and out of lanes around the kernel.
#pragma once

#include <memory>
#include <span>

#include "Core/Scheduling/CurveLog.h"
#include "Core/Scheduling/SideFields.h"
#include "Core/Scheduling/StepWatcher.h"

namespace sluice {

// What the threads are to do with some particles in one interval.
struct BatchWork {
  KernelTask task;
  const StepRules& rules;
  std::span<Particle> particles;
  std::span<Body> bodies{};           // One for each particle, or else none.
  const SideFields* sides = nullptr;  // Needed to advance bodies.
  CurveLog* log = nullptr;            // At most one of these two is set.
  StepWatcher* watcher = nullptr;
};

// A particle that waits for a page, with the stages of its step that it has already sampled.
// Keeping them means that every page it is given moves it on, so it can get by with a single page
// in memory. They are the values that sampling again would give, so no result depends on it.
struct Parked {
  int64_t particle = 0;
  PageRef ref;
  int stages = 0;
  Sample peak{};
  std::array<Sample, kMaxStages> velocity{};
  std::shared_ptr<const void> kernel_state;  // See LaneKernel::Park.

  // The rest is for a particle with physics.
  struct Physics {
    BodyLanes::Kept attempt;
    std::shared_ptr<const void> drift_state;
  };
  int channel = 0;
  std::shared_ptr<const Physics> physics;
};

// Where a particle is after a run of the kernel, for the prefetcher.
struct ParticleSample {
  int64_t particle = 0;
  double age = 0;
  LocalMotion motion;              // Without a velocity until the particle has had its first page.
  std::optional<uint64_t> missed;  // The page that it waits for.
};

// Which particles to report, and to where.
struct Sampling {
  int64_t stride = 1;
  std::vector<ParticleSample> samples;
};

class alignas(64) Batch {
 public:
  Batch(Pager& pager, const Geometry& geometry, int thread)
      : thread_(thread), pager_(pager), geometry_(geometry), kernel_(geometry.MakeKernel(pager)) {}

  // The batch must be empty. The work must live until End.
  void Begin(const BatchWork& work);
  // Drops whatever is left, and unpins all pages.
  void End();

  [[nodiscard]] PageWindow& window(size_t channel) {
    return channel == 0 ? kernel_->window() : sides_->window(channel);
  }
  void ClearWindows();
  [[nodiscard]] bool Empty() const { return lanes_->occupied == 0; }
  [[nodiscard]] bool Full() const { return lanes_->occupied == ~LaneMask{0}; }
  // Taken by all the particles that have left it.
  [[nodiscard]] int64_t steps() const { return steps_; }

  // Starts fetching from main memory the particles that will soon be added.
  void Expect(std::span<const int64_t> particles) const;
  // These two need a free lane.
  void Add(int64_t particle);
  void Resume(const Parked& parked);

  struct Progress {
    int iterations = 0;
    int retired = 0;  // Particles that stopped or reached the end of the interval.
  };
  // Runs for a few dozen steps at most, and appends the particles that missed to `parked`.
  // With a `sampling`, it runs for only a few.
  Progress Run(std::vector<Parked>& parked, Sampling* sampling);

 private:
  void Halt(int lane);
  void Reject(int lane);
  void Finish(int lane);
  void Report(const KernelReport& report, Sampling& sampling) const;
  int Load(int64_t particle, const void* kernel_state);
  void Unload(int lane);
  [[nodiscard]] Parked Park(int lane, int stage, const KernelReport& report) const;
  void Stop(int lane, StopReason reason);
  [[nodiscard]] bool HasRecordedItsPlace(int lane) const;
  void FlushTrail(int lane);
  void ShowTrail(int lane);
  [[nodiscard]] bool IsRecording() const { return log_ != nullptr || watcher_ != nullptr; }

  int thread_;
  Pager& pager_;
  const Geometry& geometry_;
  std::unique_ptr<LaneKernel> kernel_;
  std::unique_ptr<Lanes> lanes_ = std::make_unique<Lanes>();
  std::unique_ptr<Trails> trails_;
  std::unique_ptr<BodyLanes> body_lanes_;  // These two are made when first needed.
  std::unique_ptr<SideSampler> sides_;
  size_t channels_ = 1;
  std::array<int64_t, kLanes> owners_{};
  KernelTask task_ = KernelTask::kAdvance;
  const StepRules* rules_ = nullptr;
  std::span<Particle> particles_;
  std::span<Body> bodies_;
  CurveLog* log_ = nullptr;
  StepWatcher* watcher_ = nullptr;
  int64_t steps_ = 0;
};

}  // namespace sluice
