// What is known about one step without reading its pages.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "Core/Grid/Bounds.h"

namespace sluice {

// Where a curvilinear zone or a mesh is at one step.
struct ZoneOutline {
  static constexpr uint32_t kNoPoints = ~uint32_t{0};

  Bounds bounds;
  uint64_t checksum = 0;  // Of its points.
  // The step under which its points and their tree are filed: an earlier one if it has not moved.
  uint32_t points_step = kNoPoints;
  // The same for the cells of a mesh. Two steps with the same cells have the same pages.
  uint64_t cells_checksum = 0;
  uint32_t cells_step = kNoPoints;
};

// The pairs of an array and a block of a mesh that lacks it.
using Absences = std::set<std::pair<uint32_t, uint32_t>>;

struct StepFacts {
  std::vector<uint32_t> arrays;       // The catalog's arrays that the step has.
  std::vector<uint32_t> complete;     // The vectors among them that are known to lack no value.
  std::vector<ZoneOutline> outlines;  // For every zone, if any has paged points.
  Absences absences;

  [[nodiscard]] bool Has(uint32_t array) const { return std::ranges::count(arrays, array) > 0; }
  [[nodiscard]] bool IsComplete(uint32_t array) const {
    return std::ranges::count(complete, array) > 0;
  }
};

}  // namespace sluice
