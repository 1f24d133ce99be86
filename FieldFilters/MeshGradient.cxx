#include "FieldFilters/MeshGradient.h"

#include "Core/Sources/Derived/MeshMargin.h"
#include "FieldFilters/MeanSlopes.h"

namespace sluice {
namespace {

ArrayInfo WithLevels(ArrayInfo array, int levels) {
  array.components *= levels;
  return array;
}

class CellDerivatives final : public ArrayTransform {
 public:
  CellDerivatives(const PageSource& source, uint32_t array, const GradientProduct& product)
      : ArrayTransform(source, WithLevels(product.result(), source.catalog().MeshLevels()),
                       product.Signature()),
        array_(array),
        width_(catalog().AtOneLevel(catalog().arrays[array]).components),
        product_(product),
        neighbours_(source) {}

  void ListPages(const Key& frame, std::vector<Key>& pages) const override {
    MeshMargin::List(source_, frame, neighbours_.Around(frame), array_, pages);
  }

  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override {
    const MeshMargin margin(source_, frame, neighbours_.Around(frame), array_, pages);
    const std::vector<Vec3> places = margin.own().cells.PlacesOf(result().centering);
    MeanSlopes means(places.size(), width_);
    result().centering == Centering::kPoints ? AtPoints(margin, means) : InCells(margin, means);
    std::vector<Vec3> slopes = means.Take();
    FromDoubles(product_.From(places, margin.own().values, slopes), result().type, out);
  }

 private:
  void AtPoints(const MeshMargin& margin, MeanSlopes& means) const {
    VtkCell shape(catalog().conventions.IsGeographic());
    std::vector<double> values;
    margin.ForEachCell(kShownCell,
                       [&](const MeshMargin::Part& part, const PageCell& cell, auto contacts) {
                         if (!GatherTuples(cell.points, part.values, width_, values)) return;
                         shape.Load(part.cells, cell);
                         for (const MeshMargin::Contact& contact : contacts)
                           means.AddCorner(contact.own_point, shape, contact.corner, values);
                       });
  }

  // A level has the mean of the prisms above and below it.
  void InCells(const MeshMargin& margin, MeanSlopes& means) const {
    VtkCell shape(catalog().conventions.IsGeographic());
    const std::vector<double> at_points = margin.MeansAtPoints();
    std::vector<double> values;
    margin.own().cells.ForEachCell(kShownCell, [&](const PageCell& cell) {
      if (!GatherTuples(cell.points, at_points, width_, values)) return;
      shape.Load(margin.own().cells, cell);
      means.AddCentre(cell.index, shape, values);
      if (catalog().MeshLevels() > 1) means.AddCentre(cell.index + 1, shape, values);
    });
  }

  uint32_t array_;
  size_t width_;
  GradientProduct product_;
  NeighbourPages neighbours_;
};

}  // namespace

std::unique_ptr<ArrayTransform> GradientInMesh(const PageSource& source, uint32_t array,
                                               const GradientProduct& product) {
  return std::make_unique<CellDerivatives>(source, array, product);
}

}  // namespace sluice
