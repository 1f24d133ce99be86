// What the lattice kernel does for one lane whose cell has a dry corner.
#pragma once

#include "Core/Geometry/FrameLayout.h"
#include "Core/Kernel/Lanes.h"

namespace sluice {

struct ShoreProbe {
  const FrameLayout& layout;
  std::array<const std::byte*, 2> frames;  // The second is null if one time step is enough.
  double time_weight;
  Index3 cell;  // In the frames.
  Vec3 weights;
};

// Sets the stage's velocity, and for the first stage the peak, unless the point is on land.
void SampleShore(const ShoreProbe& probe, int stage, Lanes& lanes, int lane);

}  // namespace sluice
