// A layered grid's heights, and the lowest and the highest of them.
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

// The array that the conventions name, if any. Throws Error if it cannot hold a grid's heights.
std::optional<uint32_t> FindHeights(const Catalog& catalog, const Conventions& conventions,
                                    uint32_t velocity);

}  // namespace sluice
