// One structured data set that this rank holds: a zone, or a piece of one.
#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <functional>

#include "Core/Grid/Join.h"
#include "Core/Sources/InMemory/BoxExchange.h"

namespace sluice {

// Failures throw Error, on this rank alone.
class LocalGrid {
 public:
  // Throws unless `data` is an image, a rectilinear grid or a structured grid, with points.
  explicit LocalGrid(vtkDataSet* data);

  // Whether the data set has only ghost cells.
  [[nodiscard]] bool Empty() const { return data_ == nullptr; }
  [[nodiscard]] vtkDataSet* data() const { return data_; }
  // Without ghost layers.
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] std::array<Vec3, 8> Corners() const;

  // Arrays lists the numeric arrays and any coordinates. OtherArrays has a note on each of the
  // rest.
  [[nodiscard]] std::vector<ArrayInfo> Arrays() const;
  [[nodiscard]] std::vector<std::string> OtherArrays() const;

  // This grid as the piece of `zone` whose first point is at `start`, with the wanted `arrays`. A
  // ghost array keeps only the marks that hide. With `copy`, later changes to the data set's arrays
  // do not reach the piece.
  [[nodiscard]] Piece PieceOf(uint32_t zone, const Index3& start,
                              const std::vector<ArrayInfo>& arrays,
                              const std::function<bool(uint32_t)>& is_wanted, bool copy) const;

 private:
  vtkSmartPointer<vtkDataSet> data_;
  Box stored_extent_;
  Grid grid_;
};

}  // namespace sluice
