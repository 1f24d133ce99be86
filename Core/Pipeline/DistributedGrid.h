// One step of a structured input, whose pieces may be spread over the ranks.
#pragma once

#include <optional>

#include "Core/Parallel/Job.h"
#include "Core/Pipeline/LocalGrid.h"

namespace sluice {

// Only descriptions cross the network. Failures throw Error on all ranks.
class DistributedGrid {
 public:
  // Collective. Throws if no rank has any data. `data` must outlive it.
  DistributedGrid(Job& job, vtkDataObject* data);

  // The same on all ranks.
  [[nodiscard]] const Grid& grid() const { return grid_; }
  // Those that any piece has. A ghost array that only says how the data is cut is left out.
  [[nodiscard]] const std::vector<ArrayInfo>& arrays() const { return arrays_; }

  [[nodiscard]] const LocalGrid& local() const { return *local_; }

  // Collective. This rank's pieces; see LocalGrid::PieceOf.
  [[nodiscard]] std::vector<Piece> Pieces(const std::vector<ArrayInfo>& arrays, bool copy) const;

 private:
  void DropPartitionGhosts(Centering centering);

  Job& job_;
  std::optional<LocalGrid> local_;
  Grid grid_;
  std::vector<ArrayInfo> arrays_;
};

}  // namespace sluice
