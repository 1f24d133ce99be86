#include "Core/Sources/Derived/SeamlessValues.h"

#include <unordered_map>

#include "Core/Mesh/PointAverages.h"
#include "Core/Paging/ReadPages.h"
#include "Core/Sources/Derived/BoxMargin.h"
#include "Core/Sources/Derived/MeshMargin.h"

namespace sluice {
namespace {

// A transform of one of the source's arrays.
class OfOneArray : public ArrayTransform {
 public:
  OfOneArray(const PageSource& source, uint32_t array, ArrayInfo result, std::string_view kind)
      : ArrayTransform(source, std::move(result), Text(kind, " of ", array)),
        array_(array),
        neighbours_(source) {}

 protected:
  [[nodiscard]] const ArrayInfo& input() const { return catalog().arrays[array_]; }

  uint32_t array_;
  NeighbourPages neighbours_;
};

class OwnersInBoxes final : public OfOneArray {
 public:
  using OfOneArray::OfOneArray;

  void ListPages(const Key& frame, std::vector<Key>& pages) const override {
    BoxMargin(source_, frame, BoxMargin::Reach::kUpper).List(array_, pages);
  }
  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override {
    const BoxMargin margin(source_, frame, BoxMargin::Reach::kUpper);
    PageViews views(pages);
    std::ranges::copy(margin.Take(array_, margin.Own(Centering::kPoints), views), out);
  }
};

// Each point or cell of the frame gets the tuple of the first page of kMeshZone that has its id.
class FirstWithId final : public OfOneArray {
 public:
  using OfOneArray::OfOneArray;

  void ListPages(const Key& frame, std::vector<Key>& pages) const override {
    const auto ids_of = [&](uint32_t zone, uint64_t page) {
      return Key{StepOfPages(source_, {frame.step, zone, kIdsArray}), zone, kIdsArray, page};
    };
    pages.push_back(ids_of(frame.zone, frame.page));
    for (const uint64_t page : Donors(frame)) {
      pages.push_back(ids_of(kMeshZone, page));
      pages.push_back({frame.step, kMeshZone, array_, page});
    }
  }

  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override {
    const int64_t bytes = input().TupleBytes();
    const std::vector<uint64_t> own = IdsIn(pages[0], FrameBytes(frame) / bytes);
    std::unordered_multimap<uint64_t, size_t> places;
    for (const uint64_t id : own) places.emplace(id, places.size());
    std::ranges::copy(PageOfNothing({{std::ssize(own), 1, 1}, input().type, input().components}),
                      out);
    for (size_t donor = pages.size() - 1; donor > 0; donor -= 2) {
      const std::byte* tuple = pages[donor].data();
      for (const uint64_t id : IdsIn(pages[donor - 1], std::ssize(pages[donor]) / bytes)) {
        for (auto [place, end] = places.equal_range(id); place != end; ++place)
          std::memcpy(out + place->second * bytes, tuple, bytes);
        tuple += bytes;
      }
    }
  }

 private:
  [[nodiscard]] std::vector<uint64_t> Donors(const Key& frame) const {
    std::vector<uint64_t> pages = neighbours_.Around(frame);
    if (frame.zone == kMeshZone)
      std::erase_if(pages, [&](uint64_t page) { return page > frame.page; });
    return pages;
  }
  [[nodiscard]] std::vector<uint64_t> IdsIn(ByteView page, int64_t count) const {
    const size_t bytes = count * sizeof(uint64_t);
    return ToVector<uint64_t>(input().centering == Centering::kCells ? page.first(bytes)
                                                                     : page.last(bytes));
  }
};

class MeansOfCells final : public OfOneArray {
 public:
  MeansOfCells(const PageSource& source, uint32_t array, int component)
      : OfOneArray(
            source, array,
            {"means", Centering::kPoints, ScalarType::kFloat64, source.catalog().MeshLevels()},
            Text("means ", component)),
        component_(component) {}

  void ListPages(const Key& frame, std::vector<Key>& pages) const override {
    if (catalog().IsMesh())
      return MeshMargin::List(source_, frame, neighbours_.Around(frame), array_, pages);
    const BoxMargin margin(source_, frame, BoxMargin::Reach::kAll);
    margin.ListCells(pages);
    margin.List(array_, pages);
  }

  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override {
    if (!catalog().IsMesh())
      return FromDoubles(InBoxes(frame, PageViews(pages)), result().type, out);
    MeshMargin margin(source_, frame, neighbours_.Around(frame), array_, pages);
    margin.KeepComponent(component_);
    FromDoubles(margin.MeansAtPoints(), result().type, out);
  }

 private:
  [[nodiscard]] std::vector<double> InBoxes(const Key& frame, PageViews pages) const {
    const BoxMargin margin(source_, frame, BoxMargin::Reach::kAll);
    const PageCells cells = margin.TakeCells(pages);
    const Box wide = margin.Wide(Centering::kCells);
    std::vector<double> values = ValuesOfPage(catalog(), input(), margin.Take(array_, wide, pages));
    KeepComponent(input().components, component_, values);
    std::vector<double> means;
    ForEachIndex(margin.Own(Centering::kPoints), [&](const Index3& point) {
      double sum = 0;
      int count = 0;
      ForEachIndex(Intersection(wide, Shifted({{-1, -1, -1}, {1, 1, 1}}, point)),
                   [&](const Index3& cell) {
                     const int64_t at = wide.OffsetOf(cell);
                     if (cells.IsHidden(Centering::kCells, at) || std::isnan(values[at])) return;
                     sum += values[at];
                     ++count;
                   });
      means.push_back(count > 0 ? sum / count : kNaN);
    });
    return means;
  }

  int component_;
};

class WeightedMeans final : public OfOneArray {
 public:
  using OfOneArray::OfOneArray;

  void ListPages(const Key& frame, std::vector<Key>& pages) const override {
    MeshMargin::List(source_, frame, neighbours_.Around(frame, NeighbourPages::Blocks::kAll),
                     array_, pages);
  }

  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override {
    const MeshMargin margin(source_, frame, neighbours_.Around(frame, NeighbourPages::Blocks::kAll),
                            array_, pages);
    const std::span<const Vec3> points = margin.own().cells.points();
    const size_t width = input().components;
    std::vector<std::vector<CellVector>> around(points.size());
    margin.ForEachCell(
        kTracedCell, [&](const MeshMargin::Part& part, const PageCell& cell, auto contacts) {
          CellVector vector{};
          for (const uint32_t point : cell.points)
            vector.centre = vector.centre + part.cells.points()[point];
          vector.centre = (1 / static_cast<double>(cell.points.size())) * vector.centre;
          std::copy_n(&part.values[cell.index * width], width, vector.value.begin());
          for (const MeshMargin::Contact& contact : contacts)
            around[contact.own_point].push_back(vector);
        });
    const int thin_axis = source_.MeshAt(frame.step, kMeshZone)->thin_axis;
    const int64_t bytes = result().TupleBytes();
    for (int64_t point = 0; point < FrameBytes(frame) / bytes; ++point) {
      const Vec3 mean = MeanAtPoint(points[point], around[point], thin_axis);
      FromDoubles(std::span(mean).first(width), result().type, out + point * bytes);
    }
  }
};

}  // namespace

std::unique_ptr<ArrayTransform> OwnersValues(const PageSource& source, uint32_t array) {
  if (source.catalog().IsMesh()) return SurfaceValues(source, array);
  return std::make_unique<OwnersInBoxes>(source, array, source.catalog().arrays[array], "owners");
}

std::unique_ptr<ArrayTransform> PlainMeans(const PageSource& source, uint32_t array,
                                           int component) {
  return std::make_unique<MeansOfCells>(source, array, component);
}

std::unique_ptr<ArrayTransform> ContinuousMeans(const PageSource& source, uint32_t array) {
  return std::make_unique<WeightedMeans>(
      source, array, ContinuousForm(source.catalog().arrays[array]), "continuous");
}

std::unique_ptr<ArrayTransform> SurfaceValues(const PageSource& source, uint32_t array) {
  return std::make_unique<FirstWithId>(source, array, source.catalog().arrays[array], "owners");
}

}  // namespace sluice
