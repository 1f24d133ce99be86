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
  // Throws Error, naming the property, for a layout that does not suit the grid or its arrays.
  Pyramid(const Grid& grid, const std::vector<ArrayInfo>& arrays, const PatchLayout& layout);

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

  [[nodiscard]] PatchShape ShapeOf(const ArrayInfo& array, uint64_t patch) const;

 private:
  PatchLayout layout_;
  std::array<Box, 2> samples_;
};

// The pyramids of all the zones of a field. A patch's *id* has its zone above the bits of its
// Morton code.
class Pyramids {
 public:
  // Throws as Pyramid does.
  Pyramids(const std::vector<Zone>& zones, const std::vector<ArrayInfo>& arrays,
           const PatchLayout& layout);

  [[nodiscard]] const Pyramid& operator[](uint32_t zone) const { return zones_[zone]; }
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(zones_.size()); }
  [[nodiscard]] const PatchLayout& layout() const { return zones_[0].layout(); }
  [[nodiscard]] int Finest() const { return zones_[0].Finest(); }
  [[nodiscard]] int64_t PatchCount() const { return patches_; }
  // Negative if level 0 is too large to be a preview, and one is stored.
  [[nodiscard]] int PreviewLevel() const { return preview_level_; }
  // Of one step of the array, before compression.
  [[nodiscard]] int64_t BytesOf(const ArrayInfo& array) const;

  static uint64_t IdOf(uint32_t zone, uint64_t code) { return uint64_t{zone} << kCodeBits | code; }
  [[nodiscard]] uint32_t ZoneOf(uint64_t id) const {
    return static_cast<uint32_t>(std::min<uint64_t>(id >> kCodeBits, size() - 1));
  }
  [[nodiscard]] uint64_t CodeOf(uint64_t id) const { return id - IdOf(ZoneOf(id), 0); }
  [[nodiscard]] Box Samples(Centering centering, uint64_t id) const {
    return zones_[ZoneOf(id)].Samples(centering, CodeOf(id));
  }

 private:
  static constexpr int kCodeBits = 45;  // The codes of an only zone may have more.

  std::vector<Pyramid> zones_;
  int64_t patches_ = 0;
  int preview_level_ = 0;
};

}  // namespace sluice
