// How a mesh interpolates arrays other than the velocity, one point at a time.
#include "Core/Geometry/Unstructured/MeshGeometry.h"
#include "Core/Geometry/Unstructured/MeshView.h"
#include "Core/Grid/Interpolation.h"

namespace sluice {
namespace {

// One component of a page, with NaN for missing values.
template <class T>
struct Component {
  const T* first;
  size_t stride;
  const MissingValues& missing;

  double operator[](size_t at) const {
    const auto value = static_cast<double>(first[at * stride]);
    return missing.MayBeMissing(value) && missing.IsMissing(value) ? kNaN : value;
  }
};

}  // namespace

PageRef MeshGeometry::PageOf(const PageSet& pages, const Vec3& /*position*/,
                             const Location& location) const {
  const auto scene = SceneOf(pages);
  std::array<uint32_t, 2> numbers{kNoPage, kNoPage};
  for (int side = 0; side < std::ssize(scene->sides); ++side) {
    const uint32_t page = MeshPlaces(pages).Unpack(location, side).page;
    if (IsTracedPage(*scene->sides[side].index, page)) numbers[side] = page;
  }
  if (scene->sides.size() == 1 && numbers[0] != kNoPage) return {.page = numbers[0]};
  return PageRef::InTwoMeshes(numbers[0], numbers[1]);
}

void MeshGeometry::SampleColumns(const PageSet& pages, const PageRef& page, const Frames& frames,
                                 const SamplePoint& point, double* out) const {
  const ArrayInfo& info = catalog().arrays[pages.values.number];
  const int width = info.components / levels_;
  std::fill_n(out, width, kNaN);
  const MeshPlace place = MeshPlaces(pages).Unpack(point.location, 0);
  if (frames[kValuesSlot] == nullptr || !IsSimplexOf(CellPage(frames[kCellsSlot]), place)) return;
  const PageVectors points{frames[kPointsSlot], has_float_points()};
  const Simplex simplex(VerticesOf(CellPage(frames[kCellsSlot])[place.cell], place.corner, points),
                        dimension_);
  const Vec3 offset = Scaled(space_.Nearest(point.position - simplex.origin.xyz()), {1, 1, 0});
  ColumnProbe probe({frames, first_scene_->sides[0].index->pages[page.page].points, levels_,
                     columns_->IsFloat(pages.values.number), point.time_weight},
                    place, simplex.At(Vec4(offset)));
  probe.Locate(point.position[2]);
  for (int at = 0; at < width; ++at)
    out[at] = info.centering == Centering::kCells ? probe.ValueOfCell(width, at)
                                                  : probe.ValueAt(width, at)[0];
}

void MeshGeometry::Sample(const PageSet& pages, const PageRef& page, const Frames& frames,
                          const SamplePoint& point, double* out) const {
  if (HasLevels(pages.values.number)) return SampleColumns(pages, page, frames, point, out);
  const ArrayInfo& info = catalog().arrays[pages.values.number];
  std::fill_n(out, info.components, kNaN);
  bool has_earlier = false;
  for (int later = 0; later < 2; ++later) {
    if (frames[kValuesSlot + later] == nullptr) continue;
    const int side = page.level == PageRef::kTwoMeshes ? later : 0;
    const MeshPlace place = MeshPlaces(pages).Unpack(point.location, side);
    const CellPage cells(frames[kCellsSlot + side]);
    if (!IsSimplexOf(cells, place)) continue;
    const MeshCell cell = cells[place.cell];
    const PageVectors first{frames[kPointsSlot + side], has_float_points()};
    const bool moves = page.level != PageRef::kTwoMeshes && frames[kPointsSlot + 1] != nullptr;
    const MovingPoints points{first,
                              moves ? PageVectors{frames[kPointsSlot + 1], first.is_float} : first,
                              point.time_weight};
    const Simplex simplex(VerticesOf(cell, place.corner, points), dimension_);
    const Vec4 at = simplex.At(Vec4(space_.Nearest(point.position - simplex.origin.xyz())));
    WithScalarType(info.type, [&]<class T>(T) {
      for (int component = 0; component < info.components; ++component) {
        const Component<T> values{
            reinterpret_cast<const T*>(frames[kValuesSlot + later]) + component,
            static_cast<size_t>(info.components), transform_->missing()};
        const double value =
            info.centering == Centering::kCells
                ? values[place.cell]
                : Interpolate(ToDifferences(VerticesOf(cell, place.corner, values)), at);
        out[component] = has_earlier ? Blend(out[component], value, point.time_weight) : value;
      }
    });
    has_earlier = true;
  }
}

}  // namespace sluice
