// How a grid is cut into patches, and each patch into levels of resolution.
#pragma once

#include "Core/Codec/PatchCodec.h"
#include "Core/Grid/Catalog.h"

namespace sluice {

inline constexpr int64_t kMaxPatchSide = 4096;
inline constexpr int64_t kMaxPatches = 1 << 22;

struct PatchLayout {
  Index3 patch_size{64, 64, 64};
  int levels = 4;

  bool operator==(const PatchLayout&) const = default;
};

// A patch is named by the Morton code of its place. Patches share no samples. Level 0 is the
// coarsest, and the levels below it are those that a preview may be on.
class Pyramid {
 public:
  // Throws Error, naming the property, for a layout that does not suit the zones or their arrays.
  Pyramid(const std::vector<Zone>& zones, const std::vector<ArrayInfo>& arrays,
          const PatchLayout& layout);

  [[nodiscard]] const PatchLayout& layout() const { return layout_; }
  [[nodiscard]] int Finest() const { return layout_.levels - 1; }
  [[nodiscard]] Box Patches() const { return TilesOf(samples_[0], layout_.patch_size); }

  // The samples of a box of patches, at full resolution. The last patch on an axis may have no
  // cells.
  [[nodiscard]] Box Samples(Centering centering, const Box& patches) const {
    return Intersection(SpanOfTiles(patches, layout_.patch_size), AllSamples(centering));
  }
  [[nodiscard]] Box Samples(Centering centering, uint64_t patch) const {
    return Samples(centering, BoxAt(MortonIndex(patch)));
  }
  [[nodiscard]] const Box& AllSamples(Centering centering) const {
    return samples_[static_cast<int>(centering)];
  }

  // A level has the samples whose indices are multiples of these. An axis keeps two points.
  [[nodiscard]] Index3 Strides(int level) const;

  // Negative if level 0 is too large to be a preview, and one is stored.
  [[nodiscard]] int PreviewLevel() const;

  [[nodiscard]] PatchShape ShapeOf(const ArrayInfo& array, uint64_t patch) const;

 private:
  PatchLayout layout_;
  std::array<Box, 2> samples_;
};

}  // namespace sluice
