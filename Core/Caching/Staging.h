// Copies a whole field into a local tier: the "Local" configurations of Camp et al. (2011).
#pragma once

#include "Core/Caching/TieredSource.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// Collective, with the tiers open. It uses the SSD if the field fits there, and else the disk.
// Ranks that share a tier share the work, and what it has already is not read again. Returns a
// warning if the field fits in neither.
std::string StageAll(Job& job, const PagedField& origin, TieredSource& source);

}  // namespace sluice
