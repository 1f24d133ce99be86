// Groups cells into pages.
#pragma once

#include "Core/Mesh/MeshPart.h"
#include "Core/Parallel/Job.h"

namespace sluice {

struct Clusters {
  std::vector<uint32_t> cells;
  std::vector<size_t> starts{0};  // Of each cluster in `cells`, and then the end.

  [[nodiscard]] size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const uint32_t> operator[](size_t at) const {
    return {cells.data() + starts[at], cells.data() + starts[at + 1]};
  }
};

// Inside Job::Together. Cuts a k-d tree whose leaves have about as many points as `page_cells`
// hexahedra do, and fit in a CellPage. Neighbours in the list are close in space.
Clusters ClusterCells(Job& job, const CellList& cells, const PointList& points, int64_t page_cells);

}  // namespace sluice
