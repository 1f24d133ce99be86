// One rank's part of a sample of one step, which can grow and shrink.
#pragma once

#include <atomic>
#include <deque>

#include "Core/Base/Memory.h"
#include "Core/ParticleFiles/PartSample.h"

namespace sluice {

// A `prefix` is a start of the step's random order; see WholePrefix. All calls are for
// use inside Job::Together. After a failure it must be dropped.
class RegionSample {
 public:
  // `store` must outlive it.
  RegionSample(const ParticleStore& store, std::shared_ptr<const ParticleStore::Step> step,
               ParticleFilter filter, int piece, int pieces);

  [[nodiscard]] bool IsOf(const ParticleStore::Step& step, const ParticleFilter& filter, int piece,
                          int pieces) const {
    return &step == step_.get() && filter == filter_ && piece == piece_ && pieces == pieces_;
  }

  // Reads what is new. Throws Error if that cannot fit in memory.
  void Load(Job& job, int64_t prefix);
  // How many of the region's particles pass the filter. Needs a Load of at least that prefix.
  [[nodiscard]] int64_t Count(int64_t prefix) const;

  // Is given a number of particles, and returns room for each array.
  using Allocate = std::function<std::vector<std::byte*>(int64_t count)>;
  void CopyOut(Job& job, int64_t prefix, const Allocate& allocate);

 private:
  void ForEachPart(Job& job, const std::function<void(size_t, const PartSample::Watch&)>& work);
  void CheckFits(int64_t bytes) const;

  const ParticleStore& store_;
  std::shared_ptr<const ParticleStore::Step> step_;
  ParticleFilter filter_;
  int piece_;
  int pieces_;
  std::deque<PartSample> parts_;
  std::atomic<int64_t> kept_bytes_ = 0;
  int64_t limit_bytes_ = MemoryLimitBytes();  // Asking takes too long to do for every read.
};

}  // namespace sluice
