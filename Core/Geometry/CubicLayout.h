// Where things are in the block of a frame that cubic interpolation reads.
#pragma once

#include "Core/Grid/Grid.h"

namespace sluice {

// The cubic goes through four samples along each axis: the points around a cell, or for cell
// vectors the nearest centres. At an end that does not wrap, it takes the four last. The block has
// all that a blocklet's cells need, NaN where there is no data or a blanked cell touches. A
// sample's components lie together, so the four samples along x are one run of values.
struct CubicLayout {
  struct Axis {
    int64_t samples = 1;  // In the whole grid, or in one period.
    int64_t size = 1;     // In a block.
    int64_t stride = 0;   // In values.
    bool wraps = false;

    [[nodiscard]] int Order() const {
      return wraps || samples >= 4 ? 4 : static_cast<int>(samples);
    }
    // Moves the first of four samples so that all are in the grid.
    [[nodiscard]] int64_t Within(int64_t first) const {
      return wraps ? first : std::clamp<int64_t>(first, 0, samples - Order());
    }
  };

  std::array<Axis, 3> axes;
  bool is_in_cells = false;
  int components = 3;  // 2 if z is flat.
  int64_t value_bytes = 4;
  int64_t start = 0;  // In the frame, in bytes.

  // How far before a cell the first sample may be.
  [[nodiscard]] int64_t Lead() const { return is_in_cells ? 2 : 1; }
  [[nodiscard]] int64_t End() const { return start + axes[2].size * axes[2].stride * value_bytes; }
};

}  // namespace sluice
