// The lowest and the highest of a layered grid's heights.
#pragma once

#include "Core/Grid/MissingValues.h"
#include "Core/Paging/ReadPages.h"

namespace sluice {

struct HeightsToMeasure {
  uint32_t time_step;
  uint32_t array;
  std::span<const uint32_t> zones;
  const MissingValues& missing;
};

// Collective. The ranks share the reading, during which they call `serve`. Throws Error if the
// heights have no range.
std::pair<double, double> MeasureHeights(Job& job, PageSource& source,
                                         const HeightsToMeasure& heights,
                                         const std::function<void()>& serve);

}  // namespace sluice
