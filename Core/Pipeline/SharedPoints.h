// Points that several ranks hold, of which only one copy may count.
#pragma once

#include <vtkDataArray.h>

#include "Core/Grid/Box.h"
#include "Core/Parallel/Collectives.h"

class vtkDataObject;
class vtkDataSet;

namespace sluice {

// The points whose ghost marks have any of some bits.
class GhostPoints {
 public:
  GhostPoints(vtkDataSet* data, int bits);

  [[nodiscard]] bool Has(vtkIdType point) const {
    return marks_ != nullptr && point < marks_->GetNumberOfTuples() &&
           (static_cast<int>(marks_->GetComponent(point, 0)) & bits_) != 0;
  }

 private:
  vtkDataArray* marks_;
  int bits_;
};

// Pieces of a structured data set share a layer of points, which no ghost array marks.
struct StructuredShare {
  Box whole;
  Box extent;            // Of this rank's points that are not ghosts.
  std::vector<Box> own;  // The parts of it that no lower rank has.
};

// Collective. Nothing unless the ranks hold pieces, or copies, of one structured data set.
std::optional<StructuredShare> FindStructuredShare(Communicator& ranks, vtkDataObject* data,
                                                   int ghost_bits);

}  // namespace sluice
