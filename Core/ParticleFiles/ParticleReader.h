// Answers queries on a .lodparticles data set, on any number of ranks.
#pragma once

#include "Core/ParticleFiles/RegionSample.h"
#include "Core/ParticleFiles/SampleOrder.h"

namespace sluice {

struct ParticleQuery {
  uint32_t step = 0;
  SampleLimits limits;  // They count the particles that the filter takes.
  std::optional<Bounds> bounds;
  std::string range_array;
  ValueRange range;
  int piece = 0;
  int pieces = 1;
};

// While it shows a sample it keeps a copy, so that the next query reads only what is new.
class ParticleReader {
 public:
  // Collective.
  ParticleReader(Job& job, Origin origin) : store_(job, std::move(origin)) {}

  [[nodiscard]] const ParticleStore& store() const { return store_; }

  struct Answer {
    std::shared_ptr<const ParticleStep> step;
    int64_t total = 0;   // In the step.
    int64_t prefix = 0;  // How many of them the answer was drawn from.
  };
  // Is given a number of particles, and returns room for each of the arrays.
  using Allocate = std::function<std::vector<std::byte*>(const ParticleArrays&, int64_t count)>;

  // Collective, with the same query but for `piece`. The pieces together are the same particles
  // however many there are, given the same limit. Failures throw Error on all ranks.
  Answer Read(Job& job, const ParticleQuery& query, const Allocate& allocate);

 private:
  Answer TryRead(Job& job, const ParticleQuery& query, const Allocate& allocate);
  RegionSample& SampleOf(const ParticleFilter& filter, int piece, int pieces);
  int64_t LongestPrefix(Job& job, const ParticleFilter& filter, int64_t most);

  ParticleStore store_;
  std::shared_ptr<const ParticleStore::Step> step_;
  std::optional<RegionSample> sample_;
};

}  // namespace sluice
