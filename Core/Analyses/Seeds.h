// Seeds, and how they are shared among ranks.
#pragma once

#include <vector>

#include "Core/Geometry/Geometry.h"
#include "Core/Parallel/Job.h"

namespace sluice {

struct Seed {
  Vec3 point{};  // In the world.
  int64_t id = 0;
};

// Collective. Gives each rank an equal share of the seeds, close together in space so that they
// need the same pages (Camp et al. 2011, section 3), in order of their ids. Seeds outside the
// domain cost nothing, and are not counted in the shares. The last `idle` ranks get none.
std::vector<Seed> DealSeeds(Job& job, const Geometry& geometry, std::vector<Seed> mine, int idle);

}  // namespace sluice
