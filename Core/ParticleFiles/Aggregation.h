// Which data files there will be, and which rank writes each.
#pragma once

#include "Core/ParticleFiles/LocalParticles.h"

namespace sluice {

enum class AggregationKind { kAdaptive, kUniform };

struct AggregationOptions {
  AggregationKind kind = AggregationKind::kAdaptive;
  Index3 partition_factor{1, 1, 1};
  double target_file_mib = 64;

  // Throws Error, naming the property.
  void Check() const;
};

struct Aggregation {
  Partition partition;
  std::vector<int> aggregators;  // For each leaf.
};

// Collective. Some rank must have a particle.
Aggregation PlanAggregation(Job& job, const LocalParticles& mine, const AggregationOptions& options,
                            uint64_t seed);

// The steps of an adaptive plan, which need no communicator.

// Takes one particle at random from each of equal stretches of all the ranks' particles.
class ParticleSampling {
 public:
  ParticleSampling(int64_t particles, int64_t files, uint64_t seed);
  // Which of the `count` particles from number `first` on are sampled, counted from `first`.
  [[nodiscard]] std::vector<int64_t> Taken(int64_t first, int64_t count) const;

 private:
  int64_t particles_;
  int64_t samples_;
  uint64_t seed_;
};

// Throws Error past the limit on files.
int64_t AdaptiveFileCount(int64_t particles, int64_t record_bytes, double target_file_mib);
Aggregation PlanFromSamples(const std::vector<std::span<const Vec3>>& by_rank, int64_t files,
                            ThreadTeam& team);

}  // namespace sluice
