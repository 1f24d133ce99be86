// The part of a structured input that this rank holds.
#pragma once

#include "Core/Paging/BoxExchange.h"

class vtkDataObject;
class vtkDataSet;

namespace sluice {

// What a ghost array holds, as bits.
enum GhostUse : uint8_t {
  kGhostsMissing = 1,
  kGhostsDuplicate = 2,  // Marks that only say how the data is cut into pieces.
  kGhostsHide = 4,       // Marks that belong to the data.
};

// The data object must outlive it. Failures throw Error, on this rank alone.
class LocalGrid {
 public:
  // Throws unless `data` is empty, an image or a rectilinear grid, or a composite of one of these.
  explicit LocalGrid(vtkDataObject* data);

  [[nodiscard]] bool Empty() const { return data_ == nullptr; }
  // Without ghost layers.
  [[nodiscard]] const Grid& grid() const { return grid_; }

  // The named numeric arrays, and a note on each of the others.
  [[nodiscard]] std::vector<ArrayInfo> Arrays() const;
  [[nodiscard]] std::vector<std::string> OtherArrays() const;
  [[nodiscard]] uint8_t GhostUseOf(Centering centering) const;

  // With boxes in the indices of `whole`. A ghost array keeps only the marks that hide. With
  // `copy`, later changes to the data set's arrays do not reach the piece.
  [[nodiscard]] Piece PieceOf(const Grid& whole, const std::vector<ArrayInfo>& arrays,
                              bool copy) const;

 private:
  vtkDataSet* data_ = nullptr;
  Box stored_extent_;
  Grid grid_;
};

bool IsGhostArray(const ArrayInfo& array);

}  // namespace sluice
