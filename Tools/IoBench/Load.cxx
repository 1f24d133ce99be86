#include "Tools/IoBench/Load.h"

#include "Core/Grid/Interpolation.h"

namespace sluice {

MeasuredLoad MeasureLoad(const PatchStore& store, uint32_t step) {
  const Pyramid& pyramid = store.pyramids()[0];
  MeasuredLoad load{pyramid.Patches(), std::vector<double>(pyramid.Patches().Count())};
  const auto chunks = store.ChunksOf(step);
  for (uint32_t file = 0; file < chunks->step().files.size(); ++file) {
    const auto index = chunks->IndexOf(file);
    for (size_t chunk = 0; chunk + 1 < index->offsets.size(); ++chunk) {
      const uint64_t patch = index->patches[chunk % index->patches.size()];
      const Box points = pyramid.Samples(Centering::kPoints, patch);
      if (points.Empty()) throw CorruptData(chunks->PathOf(file), "it has an impossible patch");
      load.density[load.patches.OffsetOf(MortonIndex(patch))] +=
          static_cast<double>(index->offsets[chunk + 1] - index->offsets[chunk]) /
          static_cast<double>(points.Count());
    }
  }
  return load;
}

double DensityAt(const MeasuredLoad& load, const Vec3& place) {
  Index3 corner{};
  Vec3 weights{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto count = static_cast<double>(load.patches.Size(axis));
    const double at = std::clamp(place[axis] * count - 0.5, 0.0, count - 1);
    corner[axis] = static_cast<int64_t>(at);
    weights[axis] = at - std::floor(at);
  }
  const BoxView view{std::as_bytes(std::span(load.density)).data(), load.patches, 1};
  return view.Interpolate<double>(corner, weights, 0);
}

}  // namespace sluice
