// What is known about one step without reading its pages.
#pragma once

#include <algorithm>
#include <vector>

#include "Core/Grid/Bounds.h"

namespace sluice {

// Where a curvilinear zone is at one step.
struct ZoneOutline {
  static constexpr uint32_t kNoPoints = ~uint32_t{0};

  Bounds bounds;
  uint64_t checksum = 0;  // Of its points.
  // The step under which its points and their tree are filed: an earlier one if it has not moved.
  uint32_t points_step = kNoPoints;
};

struct StepFacts {
  std::vector<uint32_t> arrays;       // The catalog's arrays that the step has.
  std::vector<uint32_t> complete;     // The vectors among them that are known to lack no value.
  std::vector<ZoneOutline> outlines;  // For every zone, if any is curvilinear.

  [[nodiscard]] bool Has(uint32_t array) const { return std::ranges::count(arrays, array) > 0; }
  [[nodiscard]] bool IsComplete(uint32_t array) const {
    return std::ranges::count(complete, array) > 0;
  }
};

}  // namespace sluice
