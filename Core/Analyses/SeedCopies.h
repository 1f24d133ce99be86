// Finds the points that several pieces of a seed source hold, of which only one may become a seed.
#pragma once

#include <span>

#include "Core/Grid/Vec3.h"
#include "Core/Parallel/Job.h"

namespace sluice {

struct HeldPoint {
  Vec3 point{};
  uint64_t block = 0;  // Only the pieces of one block share points.
  uint32_t piece = 0;  // Among this rank's.
};

// Collective. For each point, whether an earlier piece of its block has it too, to within rounding.
// Pieces are ordered by rank. Points that one piece repeats are its own business, and all count.
std::vector<bool> FindCopies(Job& job, std::span<const HeldPoint> mine);

}  // namespace sluice
