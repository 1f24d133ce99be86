// Where things are in a frame of velocities.
#pragma once

#include "Core/Geometry/Shore.h"
#include "Core/Grid/Tiling.h"

namespace sluice {

// First come three floats or doubles a sample, all NaN where there is no data. Blocklets at the
// faces are padded to full size, so all of a zone's frames have the same strides (Cox and Ellsworth
// 1997, section 3.4.2). Indices are counted from the blocklet's corner.
struct FrameLayout {
  Centering centering = Centering::kPoints;
  bool is_float = true;
  Box samples;  // Of a full-size page.
  Box points;
  Index3 cell_strides{};    // Bytes from one cell's data to the next one's.
  Index3 corner_strides{};  // From a lower corner to an upper: 0 for cell data and on a flat axis.
  int64_t hidden_at = 0;    // If not 0: a byte for each sample, set if the cell above is blanked.
  int64_t heights_at = 0;   // If not 0: the heights of each column of points in turn, as doubles.
  int64_t bytes = 0;

  [[nodiscard]] int64_t TupleBytes() const { return cell_strides[0]; }
  [[nodiscard]] int64_t OffsetOf(const Index3& sample) const {
    return samples.OffsetOf(sample) * TupleBytes();
  }
  // See FromCorners for their order.
  [[nodiscard]] int64_t CornerOffset(int corner) const {
    return (corner & 1) * corner_strides[0] + (corner >> 1 & 1) * corner_strides[1] +
           (corner >> 2) * corner_strides[2];
  }

  [[nodiscard]] Vec3 VelocityAt(const std::byte* tuple) const {
    if (!is_float) return *reinterpret_cast<const Vec3*>(tuple);
    const auto* values = reinterpret_cast<const float*>(tuple);
    return {values[0], values[1], values[2]};
  }

  [[nodiscard]] bool IsHidden(const std::byte* frame, int64_t sample_number) const {
    return hidden_at != 0 && frame[hidden_at + sample_number] != std::byte{0};
  }

  [[nodiscard]] bool IsDry(const std::byte* frame, const Index3& sample) const {
    return std::isnan(VelocityAt(frame + OffsetOf(sample))[0]);
  }

  // The corners of a cell that have no velocity. All the corners of a blanked cell count as dry.
  [[nodiscard]] CornerSet DryCorners(const std::byte* frame, const Index3& cell) const {
    if (IsHidden(frame, samples.OffsetOf(cell))) return kAllCorners;
    const std::byte* lowest = frame + OffsetOf(cell);
    CornerSet dry = 0;
    for (int corner = 0; corner < 8; ++corner)
      dry |= std::isnan(VelocityAt(lowest + CornerOffset(corner))[0]) ? 1U << corner : 0U;
    return dry;
  }

  [[nodiscard]] int64_t ColumnAt(int64_t i, int64_t j) const {
    return heights_at + (j * points.Size(0) + i) * points.Size(2) * int64_t{sizeof(double)};
  }
};

}  // namespace sluice
