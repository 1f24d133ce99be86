// The order of the particles within a data file: by tier, and within a tier by place.
#pragma once

#include "Core/Parallel/Job.h"
#include "Core/ParticleFiles/FileIndex.h"

namespace sluice {

struct FileOrder {
  std::vector<uint32_t> sources;    // For each place in the file, the particle that goes there.
  std::vector<ParticleTier> tiers;  // Without their checksums.
  std::vector<RunSpan> runs;
};

// Inside Job::Together. Each tier adds a quarter to those before it, so a sample of any size reads
// at most a quarter more than it keeps. Kumar et al. (2019), section 3.4, shuffle the whole file,
// which leaves a query for a box nothing to skip.
FileOrder OrderParticles(Job& job, const ParticleStep& step, const ParticleBlock& particles,
                         uint64_t seed);

}  // namespace sluice
