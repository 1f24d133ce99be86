// What both kernels do for one lane of a layered grid, once they have its columns.
#pragma once

#include "Core/Geometry/Layered/Columns.h"
#include "Core/Grid/Conventions.h"
#include "Core/Kernel/Lanes.h"

namespace sluice {

struct LayerProbe {
  const Conventions& conventions;
  const FrameLayout& layout;
  std::array<const std::byte*, 2> frames;  // The second is null if one time step is enough.
  double time_weight;
  ColumnQuery query;
};

// Sets the stage's velocity, with the layers in a unit of length as its extra value, and for the
// first stage the peak, with the clearance. A seed that is among the layers is then in `cell`.
void SampleLayersAt(const LayerProbe& probe, int stage, const Location& cell, Lanes& lanes,
                    int lane);

// A step in the weights of the cell where it ends, and the gradients of those.
struct LayerTravel {
  Vec3 weights{};
  Matrix3 gradients{};
};

// For the end of a step. Blocks one that leaves the layers, marks one that meets missing data,
// and keeps one in a sea at or below the top level. With `finds_walls`, a shore blocks it too.
void CheckLayers(const LayerProbe& probe, const LayerTravel& travel, bool finds_walls, Lanes& lanes,
                 int lane);

}  // namespace sluice
