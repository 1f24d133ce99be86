#include "Core/Pipeline/Views/LayeredMeshOutput.h"

#include <vtkCellData.h>
#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkPointData.h>

#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

// A point or a cell of the flat mesh, and one of its levels.
using ColumnLevel = std::pair<vtkIdType, int>;

class Extrusion {
 public:
  Extrusion(const Catalog& catalog, bool whole_columns, vtkUnstructuredGrid* flat)
      : catalog_(catalog),
        flat_(flat),
        heights_(flat->GetPointData()->GetArray(catalog.conventions.vertical.c_str())),
        levels_(catalog.MeshLevels()),
        shown_(whole_columns ? 2 : levels_) {
    vtkDataArray* velocity = nullptr;
    for (const ArrayInfo& array : catalog.arrays) {
      if ((array.roles & kActiveVectors) != 0 && array.components == 3 * levels_)
        velocity = flat->GetPointData()->GetArray(array.name.c_str());
    }
    for (vtkIdType point = 0; point < flat->GetNumberOfPoints(); ++point) {
      int wet = 0;
      while (wet < levels_ && !std::isnan(heights_->GetComponent(point, wet)) &&
             (velocity == nullptr || !std::isnan(velocity->GetComponent(point, 3 * wet))))
        ++wet;
      wet_levels_.push_back(wet);
    }
    numbers_.resize(wet_levels_.size() * shown_, -1);
  }

  void Into(vtkUnstructuredGrid* output) {
    output->AllocateEstimate(flat_->GetNumberOfCells(), 8);
    vtkNew<vtkIdList> corners;
    for (vtkIdType cell = 0; cell < flat_->GetNumberOfCells(); ++cell) {
      flat_->GetCellPoints(cell, corners);
      const std::span<const vtkIdType> ring(corners->begin(), corners->end());
      for (int layer = 0; layer + 1 < shown_ && ring.size() >= 3; ++layer)
        AddPrism(cell, ring, layer, output);
    }
    for (const ArrayInfo& array : catalog_.arrays) AddArray(array, output);
  }

 private:
  [[nodiscard]] int LevelOf(vtkIdType point, int shown) const {
    return shown_ < levels_ && shown > 0 ? std::max(wet_levels_[point] - 1, 0) : shown;
  }

  vtkIdType NumberOf(vtkIdType point, int shown) {
    vtkIdType& number = numbers_[point * shown_ + shown];
    if (number < 0) {
      number = std::ssize(points_);
      points_.emplace_back(point, LevelOf(point, shown));
    }
    return number;
  }

  // A polygon of more than four corners becomes a fan of wedges.
  void AddPrism(vtkIdType cell, std::span<const vtkIdType> ring, int layer,
                vtkUnstructuredGrid* output) {
    const auto is_dry = [&](vtkIdType point) {
      return LevelOf(point, layer + 1) >= wet_levels_[point];
    };
    const auto is_empty = [&](vtkIdType point) {
      return heights_->GetComponent(point, layer) ==
             heights_->GetComponent(point, LevelOf(point, layer + 1));
    };
    if (std::ranges::any_of(ring, is_dry) || std::ranges::all_of(ring, is_empty)) return;
    const auto add = [&](int type, std::initializer_list<vtkIdType> base,
                         std::array<int, 2> faces) {
      std::vector<vtkIdType> points;
      for (const int level : faces) {
        for (const vtkIdType point : base) points.push_back(NumberOf(point, level));
      }
      output->InsertNextCell(type, std::ssize(points), points.data());
      cells_.emplace_back(cell, layer);
    };
    if (ring.size() == 4)
      return add(VTK_HEXAHEDRON, {ring[0], ring[1], ring[2], ring[3]}, {layer + 1, layer});
    for (size_t at = 2; at < ring.size(); ++at)
      add(VTK_WEDGE, {ring[0], ring[at - 1], ring[at]}, {layer, layer + 1});
  }

  // A prism has the mean of its cell's values at its two levels.
  void AddArray(const ArrayInfo& array, vtkUnstructuredGrid* output) const {
    const bool is_on_points = array.centering == Centering::kPoints;
    vtkDataArray* from =
        array.IsCoordinates()
            ? flat_->GetPoints()->GetData()
            : flat_->GetAttributes(is_on_points ? vtkDataObject::POINT : vtkDataObject::CELL)
                  ->GetArray(array.name.c_str());
    if (from == nullptr || from == heights_) return;
    const ArrayInfo info = catalog_.AtOneLevel(array);
    const int stride = info.components < array.components ? info.components : 0;
    const std::vector<ColumnLevel>& places = is_on_points ? points_ : cells_;
    const auto to = NewArray(info, std::ssize(places));
    for (vtkIdType at = 0; const auto& [column, level] : places) {
      for (int component = 0; component < info.components; ++component) {
        double value = from->GetComponent(column, level * stride + component);
        const double below =
            is_on_points ? value : from->GetComponent(column, (level + 1) * stride + component);
        if (below != value && !std::isnan(below)) value = (value + below) / 2;
        to->SetComponent(at, component, value);
      }
      if (array.IsCoordinates()) to->SetComponent(at, 2, heights_->GetComponent(column, level));
      ++at;
    }
    AttachToDataSet(output, info, to);
  }

  const Catalog& catalog_;
  vtkUnstructuredGrid* flat_;
  vtkDataArray* heights_;
  int levels_;
  int shown_;
  std::vector<int> wet_levels_;
  std::vector<vtkIdType> numbers_;
  std::vector<ColumnLevel> points_;
  std::vector<ColumnLevel> cells_;
};

}  // namespace

// Its points are then at their heights, so tracers behind a filter take it as any other mesh.
void ExtrudeLayers(const Catalog& catalog, bool whole_columns, vtkUnstructuredGrid* mesh) {
  if (mesh == nullptr ||
      mesh->GetPointData()->GetArray(catalog.conventions.vertical.c_str()) == nullptr)
    return;
  vtkNew<vtkUnstructuredGrid> volume;
  Extrusion(catalog, whole_columns, mesh).Into(volume);
  volume->GetFieldData()->ShallowCopy(mesh->GetFieldData());
  volume->GetFieldData()->RemoveArray("SluiceVerticalCoordinate");
  mesh->ShallowCopy(volume);
}

}  // namespace sluice
