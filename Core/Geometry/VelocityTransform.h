// Makes the frames that the kernels read, from a velocity, its masks and its heights.
#pragma once

#include "Core/Geometry/CubicLayout.h"
#include "Core/Geometry/FrameLayout.h"
#include "Core/Geometry/Retiling.h"
#include "Core/Grid/Interpolation.h"
#include "Core/Grid/MissingValues.h"
#include "Core/Paging/PageSource.h"

namespace sluice {

// The source must outlive it.
class VelocityTransform final : public PageTransform {
 public:
  struct Recipe {
    uint32_t velocity = 0;
    Matrix3 to_grid = kIdentity;  // From the stored components. One that it ignores may be NaN.
    bool keeps_floats = true;
    std::optional<uint32_t> heights;
    MissingValues missing{};
    bool makes_continuous = false;  // The frames of cell vectors then have means at the points.
    std::array<bool, 3> wraps{};    // For those: the last cell along an axis is beside the first.
    bool is_cubic = false;          // Frames then end with a block of CubicLayout.
  };

  VelocityTransform(const PageSource& source, std::shared_ptr<const Retiling> retiling,
                    Recipe recipe);

  [[nodiscard]] const FrameLayout& layout(uint32_t zone) const { return layouts_[zone]; }
  [[nodiscard]] const std::optional<CubicLayout>& cubic() const { return cubic_; }
  [[nodiscard]] const MissingValues& missing() const { return recipe_.missing; }
  // False only if every cell of that time step is open.
  [[nodiscard]] bool MayBeMasked(uint32_t step) const;
  // False only if no frame of that time step has a blanked cell whose corners all have data.
  [[nodiscard]] bool MayHideCells(uint32_t step) const;

  [[nodiscard]] std::string Signature() const override;
  [[nodiscard]] bool HasFrame(const Key& frame) const override {
    return retiling_->HasPage(frame.zone, frame.page);
  }
  [[nodiscard]] int64_t FrameBytes(const Key& frame) const override {
    return cubic_ ? cubic_->End() : layout(frame.zone).bytes;
  }
  void ListPages(const Key& frame, std::vector<Key>& pages) const override;
  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override;

 private:
  struct Neighbour {
    Key frame;
    Box cells;  // Where they are, which may be past an end that wraps.
  };

  [[nodiscard]] std::vector<Neighbour> NeighboursOf(const Key& frame) const;
  void FillMeans(const Key& frame, std::span<const ByteView> pages, std::byte* out) const;
  // These three are for the block that a cubic needs.
  [[nodiscard]] CubicLayout CubicLayoutOf(const FrameLayout& before) const;
  void ListCubicPages(const Key& frame, std::vector<Key>& pages) const;
  // Takes its pages from the front of `pages`.
  void FillCubic(const Key& frame, std::span<const ByteView>& pages, std::byte* out) const;
  [[nodiscard]] const ArrayInfo& Array(uint32_t number) const {
    return source_.catalog().arrays[number];
  }
  [[nodiscard]] FrameLayout LayoutOf(const Tiling& tiling) const;
  // The masks, and then the heights.
  [[nodiscard]] std::vector<uint32_t> CompanionsOf(const Key& frame) const;
  void FillVectors(const FrameLayout& layout, const BoxView& page, std::byte* out) const;
  void EraseMissing(const FrameLayout& layout, const BoxView& page, std::byte* out) const;
  void ApplyMask(const Key& mask, const BoxView& page, std::byte* out) const;
  void FillHeights(const Key& heights, const BoxView& page, std::byte* out) const;

  const PageSource& source_;
  std::shared_ptr<const Retiling> retiling_;
  Recipe recipe_;
  std::vector<uint32_t> masks_;
  std::vector<FrameLayout> layouts_;
  std::unique_ptr<const VelocityTransform> of_cells_;  // If it makes them continuous.
  std::optional<CubicLayout> cubic_;
};

}  // namespace sluice
