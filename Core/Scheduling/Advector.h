// Takes particles across one interval, on a rank's threads and with the help of other ranks.
#pragma once

#include <memory>
#include <vector>

#include "Core/Scheduling/Sweep.h"
#include "Core/Scheduling/WorkStealing.h"

namespace sluice {

// What a paged source asks of its tracers.
struct PagingPlan {
  HintedPages* hints = nullptr;  // Null if nothing is to be prefetched.
  int prefetch_depth = 0;        // See Prefetcher.
  int store_ranks = 0;           // So many of the last ranks move no particles.
};

// Particles that cross an interval together.
struct ParticleGroup {
  std::span<Particle> particles;
  std::span<Body> bodies{};  // One for each, if they have physics.
  // They all move, and are in order in space. Such a crowd keeps the source busy by itself, so
  // nothing is prefetched for it.
  bool is_sorted_crowd = false;
  const StolenWork* stolen = nullptr;  // If they are another rank's.
};

// For one rank and one job. The job, the pager and the geometry must outlive it. All that moves or
// samples particles must be called inside FlowField::Together.
class Advector {
 public:
  Advector(Job& job, Pager& pager, const Geometry& geometry, const PagingPlan& plan);

  [[nodiscard]] WorkStealing& stealing() { return stealing_; }
  [[nodiscard]] int store_ranks() const { return store_ranks_; }
  [[nodiscard]] bool OnlyServes() const {
    return job_.ranks().rank() >= job_.ranks().size() - store_ranks_;
  }

  // Since it was made, for stolen particles too. Seconds are the mean over the threads that worked.
  [[nodiscard]] int64_t steps() const;
  [[nodiscard]] const WorkSeconds& seconds() const { return seconds_; }

  // Moves each particle that is released and has not stopped until it stops or the interval ends.
  // The work is the group's. Segments in its log are filed under the particles' places on their own
  // rank. Other ranks may steal some of this rank's particles, and then have those segments.
  void AdvanceInterval(const BatchWork& work, const ParticleGroup& group);

  // Moves nothing. Finds the cell of each chosen particle, and stops one that is in none or has no
  // velocity. With a `log`, it records where they are.
  void Sample(const StepRules& rules, const ParticleGroup& group,
              const std::function<bool(const Particle&)>& is_chosen, CurveLog* log);

 private:
  void RunOnThreads(const BatchWork& work, std::span<const int64_t> order, Prefetcher* prefetcher);
  void GiveAllAway(std::span<const int64_t> order);
  // The places of the chosen particles that have not stopped.
  template <class IsChosen>
  [[nodiscard]] std::vector<int64_t> InPageOrder(std::span<const Particle> particles,
                                                 const IsChosen& is_chosen) const;

  Job& job_;
  Pager& pager_;
  const Geometry& geometry_;
  int store_ranks_;
  std::optional<Prefetcher> prefetcher_;
  WorkStealing stealing_;
  std::vector<std::unique_ptr<Batch>> batches_;
  WorkSeconds seconds_;
};

}  // namespace sluice
