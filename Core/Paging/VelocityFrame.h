// The form that a page of vectors takes in memory, for the kernels.
#pragma once

#include "Core/Grid/Catalog.h"

namespace sluice {

// Three floats or doubles a sample, along the grid's own axes, with none across a flat grid.
// Blocklets at the faces are padded to full size, so all frames have the same strides (Cox and
// Ellsworth 1997, section 3.4.2). Converting as pages load keeps all of this out of the kernels.
class VelocityFrame {
 public:
  // Throws Error if the array cannot be a velocity on this grid.
  VelocityFrame(const Catalog& catalog, uint32_t array);

  [[nodiscard]] bool is_float() const { return is_float_; }
  [[nodiscard]] int64_t bytes() const;
  // Bytes from one cell's data to the next one's.
  [[nodiscard]] Index3 CellStrides() const;
  // Bytes from a cell's lower corner to its upper one: 0 for cell data and on a flat axis.
  [[nodiscard]] Index3 CornerStrides() const;

  void Fill(uint64_t blocklet, ByteView page, std::byte* frame) const;

 private:
  [[nodiscard]] int64_t TupleBytes() const { return is_float_ ? 12 : 24; }

  const ArrayInfo& array_;
  Tiling tiling_;
  Box whole_;         // The samples of a full-size page.
  Matrix3 to_frame_;  // From the stored components.
  bool is_float_;
};

}  // namespace sluice
