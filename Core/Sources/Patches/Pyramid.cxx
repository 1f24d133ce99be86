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

Pyramid::Pyramid(const std::vector<Zone>& zones, const std::vector<ArrayInfo>& arrays,
                 const PatchLayout& layout)
    : layout_(layout) {
  const Grid& grid = zones[0].grid;
  if (zones.size() > 1 || grid.kind == GridKind::kCurvilinear) {
    throw Error("Patches hold one image or rectilinear grid, and the input is ",
                zones.size() > 1 ? Text(zones.size(), " zones") : Describe(grid),
                ". Apply Resample To Image first, or write .blocklets.");
  }
  CheckLayout(layout, grid);
  samples_ = {grid.PointBox(), grid.Samples(Centering::kCells, grid.PointBox())};
  if (Patches().Count() > kMaxPatches) {
    throw Error("PatchSize makes ", Patches().Count(), " patches; the limit is ", kMaxPatches,
                ". Choose a larger size.");
  }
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

int Pyramid::PreviewLevel() const {
  int level = 0;
  while (Coarsen(samples_[0], Strides(level)).Count() > kMaxPreviewPoints) --level;
  return level;
}

PatchShape Pyramid::ShapeOf(const ArrayInfo& array, uint64_t patch) const {
  PatchShape shape{{Samples(array.centering, patch).Sizes(), array.type, array.components}};
  for (int level = 0; level <= Finest(); ++level) shape.strides.push_back(Strides(level));
  return shape;
}

}  // namespace sluice
