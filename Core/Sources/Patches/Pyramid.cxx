#include "Core/Sources/Patches/Pyramid.h"

#include <bit>

#include "Core/Sources/Blocklets/Preview.h"

namespace sluice {
namespace {

void CheckLayout(const PatchLayout& layout, const Grid& grid) {
  int most_levels = std::bit_width<uint64_t>(kMaxPatchSide);
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t side = layout.patch_size[axis];
    if (side < 1 || side > kMaxPatchSide || !std::has_single_bit<uint64_t>(side)) {
      throw Error("PatchSize has ", side, " on an axis; each must be a power of two from 1 to ",
                  kMaxPatchSide, ".");
    }
    if (!grid.IsFlat(axis))
      most_levels = std::min<int>(most_levels, std::bit_width<uint64_t>(side));
  }
  if (layout.levels < 1 || layout.levels > most_levels) {
    throw Error("Levels is ", layout.levels, "; with this PatchSize it must be from 1 to ",
                most_levels, ".");
  }
}

}  // namespace

Pyramid::Pyramid(const Grid& grid, const std::vector<ArrayInfo>& arrays, const PatchLayout& layout)
    : layout_(layout) {
  CheckLayout(layout, grid);
  samples_ = {grid.PointBox(), grid.Samples(Centering::kCells, grid.PointBox())};
  for (const ArrayInfo& array : arrays) {
    const int64_t bytes = Samples(array.centering, 0).Count() * array.TupleBytes();
    if (bytes <= kMaxPageBytes) continue;
    throw Error("PatchSize makes patches of ", bytes / kMiB, " MiB for the ", Describe(array),
                "; the limit is ", kMaxPageBytes / kMiB, " MiB. Choose a smaller size.");
  }
}

Index3 Pyramid::Strides(int level) const {
  Index3 strides{};
  for (int axis = 0; axis < 3; ++axis) {
    const uint64_t cells = AllSamples(Centering::kCells).Size(axis);
    strides[axis] = std::min<int64_t>(int64_t{1} << (Finest() - level), std::bit_floor(cells));
  }
  return strides;
}

PatchShape Pyramid::ShapeOf(const ArrayInfo& array, uint64_t patch) const {
  PatchShape shape{{Samples(array.centering, patch).Sizes(), array.type, array.components}};
  for (int level = 0; level <= Finest(); ++level) shape.strides.push_back(Strides(level));
  return shape;
}

Pyramids::Pyramids(const std::vector<Zone>& zones, const std::vector<ArrayInfo>& arrays,
                   const PatchLayout& layout) {
  constexpr int64_t kMostOnAxis = int64_t{1} << kCodeBits / 3;
  for (const Zone& zone : zones) {
    if (zone.grid.kind == GridKind::kUnstructured) throw Error("Patches cannot hold a mesh.");
    const Box patches = zones_.emplace_back(zone.grid, arrays, layout).Patches();
    patches_ += patches.Count();
    if (patches_ > kMaxPatches ||
        (zones.size() > 1 && std::ranges::max(patches.end) > kMostOnAxis)) {
      throw Error("PatchSize makes ", patches_, " patches; the limit is ", kMaxPatches, ", and ",
                  kMostOnAxis, " along an axis of one of several zones. Choose a larger size.");
    }
  }
  // Below that level, every zone is as coarse as it can be.
  for (; preview_level_ > -kMortonBits; --preview_level_) {
    int64_t points = 0;
    for (const Pyramid& zone : zones_)
      points += Coarsen(zone.AllSamples(Centering::kPoints), zone.Strides(preview_level_)).Count();
    if (points <= kMaxPreviewPoints) break;
  }
}

int64_t Pyramids::BytesOf(const ArrayInfo& array) const {
  int64_t samples = 0;
  for (uint32_t zone = 0; zone < size(); ++zone)
    samples += array.IsIn(zone) ? zones_[zone].AllSamples(array.centering).Count() : 0;
  return samples * array.TupleBytes();
}

}  // namespace sluice
