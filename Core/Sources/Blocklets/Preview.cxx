#include "Core/Sources/Blocklets/Preview.h"

#include "Core/Grid/Interpolation.h"

namespace sluice {
namespace {

// No axis gets more than `most` points, and each keeps every n-th where its length allows.
Index3 Thinned(Index3 points, int64_t most) {
  for (int64_t& count : points) {
    if (count <= most) continue;
    const int64_t stride = (count - 2) / (most - 1) + 1;
    count = (count - 2) / stride + 2;
  }
  return points;
}

}  // namespace

Index3 ChoosePreviewPoints(const Index3& points, int64_t limit) {
  int64_t fits = 2;
  int64_t too_many = kMaxPointsPerAxis + 1;
  while (too_many - fits > 1) {
    const int64_t middle = (fits + too_many) / 2;
    (Box{{}, Thinned(points, middle)}.Count() <= limit ? fits : too_many) = middle;
  }
  return Thinned(points, fits);
}

std::vector<Index3> ChoosePreviewPoints(const std::vector<Zone>& zones) {
  double total = 0;
  for (const Zone& zone : zones) total += static_cast<double>(zone.grid.PointBox().Count());
  std::vector<Index3> sizes;
  for (const Zone& zone : zones) {
    const double share = static_cast<double>(zone.grid.PointBox().Count()) / total;
    sizes.push_back(ChoosePreviewPoints(zone.grid.points, std::llround(share * kMaxPreviewPoints)));
  }
  return sizes;
}

Preview::Preview(const Catalog& catalog, uint32_t zone, const Index3& points)
    : tiling_(catalog.tiling(zone)),
      fine_points_(catalog.grid(zone).points),
      grid_(catalog.grid(zone)) {
  const Grid& fine = catalog.grid(zone);
  grid_.first_index = {};
  grid_.points = points;
  Vec3 shift{};
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t fine_cells = fine.Cells(axis);
    const int64_t cells = grid_.Cells(axis);
    for (int64_t at = 0; at < points[axis]; ++at) {
      const double weight =
          static_cast<double>(at * fine_cells % cells) / static_cast<double>(cells);
      point_sources_[axis].push_back({at * fine_cells / cells, weight});
    }
    for (int64_t at = 0; at < cells; ++at) {
      cell_sources_[axis].push_back({(2 * at + 1) * fine_cells / (2 * cells), 0});
    }
    if (fine.kind == GridKind::kCurvilinear) continue;
    if (fine.kind == GridKind::kImage) {
      shift[axis] = fine.spacing[axis] * static_cast<double>(fine.first_index[axis]);
      grid_.spacing[axis] *= static_cast<double>(fine_cells) / static_cast<double>(cells);
      continue;
    }
    const std::vector<double>& x = fine.coordinates[axis];
    grid_.coordinate_types[axis] = ScalarType::kFloat64;
    grid_.coordinates[axis].clear();
    for (const auto& [index, weight] : point_sources_[axis]) {
      grid_.coordinates[axis].push_back(Blend(x[index], x[index + (weight > 0 ? 1 : 0)], weight));
    }
  }
  shift = Multiply(fine.direction, shift);
  for (int axis = 0; axis < 3; ++axis) grid_.origin[axis] += shift[axis];
}

Box Preview::SamplesFrom(Centering centering, const Box& blocklets) const {
  Box samples;
  for (int axis = 0; axis < 3; ++axis) {
    const auto& sources = SourcesOf(centering, axis);
    const auto count_before = [&](int64_t blocklet) {
      const auto before = [&](const Source& s) {
        return tiling_.OwnerOf(axis, s.index) < blocklet;
      };
      return std::ranges::partition_point(sources, before) - sources.begin();
    };
    samples.begin[axis] = count_before(blocklets.begin[axis]);
    samples.end[axis] = count_before(blocklets.end[axis]);
  }
  return samples;
}

void Preview::Add(const ArrayInfo& array, uint64_t blocklet, ByteView page,
                  std::byte* preview) const {
  const Box made = SamplesFrom(array.centering, BoxAt(MortonIndex(blocklet)));
  const Box all = Samples(array.centering);
  const BoxView view{page.data(), tiling_.Page(array.centering, blocklet), array.components};
  const int64_t tuple_bytes = array.TupleBytes();

  ForEachIndex(made, [&](const Index3& at) {
    Index3 corner{};
    Vec3 weights{};
    for (int axis = 0; axis < 3; ++axis) {
      const Source& source = SourcesOf(array.centering, axis)[at[axis]];
      corner[axis] = source.index + (!IsFloating(array.type) && source.weight > 0.5 ? 1 : 0);
      weights[axis] = IsFloating(array.type) ? source.weight : 0;
    }
    std::byte* out = preview + all.OffsetOf(at) * tuple_bytes;
    if (weights == Vec3{}) {
      std::memcpy(out, page.data() + view.box.OffsetOf(corner) * tuple_bytes, tuple_bytes);
      return;
    }
    const auto interpolate = [&]<class T>(T value) {
      for (int component = 0; component < array.components; ++component) {
        value = static_cast<T>(view.Interpolate<T>(corner, weights, component));
        std::memcpy(out + component * sizeof(T), &value, sizeof(T));
      }
    };
    array.type == ScalarType::kFloat32 ? interpolate(float()) : interpolate(double());
  });
}

Box Preview::Around(const Box& fine_points) const {
  Box around;
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t fine_cells = std::max<int64_t>(fine_points_[axis] - 1, 1);
    const int64_t cells = grid_.Cells(axis);
    around.begin[axis] = fine_points.begin[axis] * cells / fine_cells;
    around.end[axis] = ((fine_points.end[axis] - 1) * cells + fine_cells - 1) / fine_cells + 1;
  }
  return around;
}

}  // namespace sluice
