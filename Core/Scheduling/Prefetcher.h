// Watches particles move, to learn hints from them and to have their next pages read early.
#pragma once

#include "Core/Caching/HintedPages.h"
#include "Core/Scheduling/Batch.h"

namespace sluice {

// Watching takes short runs of the kernel, so it is done only while pages are being read, and then
// for a sample of the particles. It never changes one. Thread-safe, but for Begin.
class Prefetcher {
 public:
  // A `depth` below 0 prefetches only while the source is slow.
  Prefetcher(Pager& pager, HintedPages& hints, const Geometry& geometry, int depth);

  // For a sweep in which `moving` of the particles move.
  void Begin(const StepRules& rules, std::span<const Particle> particles, int64_t moving);

  // Whether Batch::Run should report every stride-th particle to See.
  [[nodiscard]] bool IsWatching();
  [[nodiscard]] int64_t stride() const { return stride_; }
  void See(std::span<const ParticleSample> samples);

 private:
  // What was last seen of a particle.
  struct Track {
    int64_t particle = -1;
    HintNode node;
    bool is_predicted = false;
    double age = kInfinity;  // Of the velocity.
    Vec3 velocity{};
    Vec3 acceleration{};
  };

  [[nodiscard]] int Depth() const;
  void OpenComingSteps(const HintNode& node, const ParticleSample& sample, int depth);
  void Follow(const ParticleSample& sample, int depth);
  [[nodiscard]] std::vector<PrefetchRequest> Predict(const ParticleSample& sample,
                                                     const Track& track, int depth) const;

  Pager& pager_;
  HintedPages& hints_;
  const Geometry& geometry_;
  const Catalog& catalog_;
  int depth_;

  const StepRules* rules_ = nullptr;
  std::span<const Particle> particles_;
  int64_t stride_ = 1;

  Stopwatch clock_;
  std::atomic<int64_t> seen_pages_;
  std::atomic<double> watch_until_ = 0;
  std::mutex mutex_;
  std::vector<Track> tracks_;
  bool has_opened_steps_ = false;
};

}  // namespace sluice
