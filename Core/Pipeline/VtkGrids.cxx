#include "Core/Pipeline/VtkGrids.h"

#include <vtkCompositeDataSet.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include "Core/Pipeline/VtkArrays.h"

namespace sluice {
namespace {

Grid WithExtent(GridKind kind, const int* extent) {
  const Box box = FromExtent(extent);
  CheckGridSize(box.Sizes());
  return {.kind = kind, .first_index = box.begin, .points = box.Sizes()};
}

Grid GridOfImage(vtkImageData* image) {
  Grid grid = WithExtent(GridKind::kImage, image->GetExtent());
  image->GetOrigin(grid.origin.data());
  image->GetSpacing(grid.spacing.data());
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      grid.direction[row][column] = image->GetDirectionMatrix()->GetElement(row, column);
    }
  }
  return grid;
}

Grid GridOfRectilinear(vtkRectilinearGrid* data) {
  Grid grid = WithExtent(GridKind::kRectilinear, data->GetExtent());
  const std::array axes{data->GetXCoordinates(), data->GetYCoordinates(), data->GetZCoordinates()};
  for (int axis = 0; axis < 3; ++axis) {
    const vtkIdType count = axes[axis] != nullptr ? axes[axis]->GetNumberOfTuples() : 0;
    if (count != grid.points[axis]) {
      throw Error("Input has ", grid.points[axis], " points along axis ", axis, ", but ", count,
                  " coordinates for them.");
    }
    grid.coordinate_types[axis] = DescribeArray(axes[axis], Centering::kPoints).type;
    for (vtkIdType at = 0; at < count; ++at) {
      grid.coordinates[axis].push_back(axes[axis]->GetComponent(at, 0));
    }
  }
  return grid;
}

Grid GridOfStructured(vtkStructuredGrid* data) {
  Grid grid = WithExtent(GridKind::kCurvilinear, data->GetExtent());
  const vtkIdType count = data->GetPoints() != nullptr ? data->GetPoints()->GetNumberOfPoints() : 0;
  if (count == grid.PointBox().Count()) return grid;
  throw Error("Input is ", Describe(grid), ", but has coordinates for ", count, ".");
}

vtkSmartPointer<vtkDataArray> CoordinatesOf(const Grid& grid, int axis) {
  auto array = NewArray({.type = grid.coordinate_types[axis]}, grid.points[axis]);
  for (vtkIdType at = 0; at < grid.points[axis]; ++at) {
    array->SetComponent(at, 0, grid.coordinates[axis][at]);
  }
  return array;
}

}  // namespace

Box FromExtent(const int* extent) {
  return {{extent[0], extent[2], extent[4]},
          {int64_t{extent[1]} + 1, int64_t{extent[3]} + 1, int64_t{extent[5]} + 1}};
}

Extent ToExtent(const Box& box) {
  if (box.Empty()) return {0, -1, 0, -1, 0, -1};
  Extent extent{};
  for (size_t axis = 0; axis < 3; ++axis) {
    extent[2 * axis] = static_cast<int>(box.begin[axis]);
    extent[2 * axis + 1] = static_cast<int>(box.end[axis] - 1);
  }
  return extent;
}

std::vector<vtkDataSet*> NonEmptyLeaves(vtkDataObject* data) {
  std::vector<vtkDataSet*> leaves = vtkCompositeDataSet::GetDataSets(data);
  std::erase_if(leaves, [](vtkDataSet* leaf) { return leaf->GetNumberOfPoints() == 0; });
  return leaves;
}

bool IsStructured(vtkDataSet* data) {
  return data->IsA("vtkImageData") || data->IsA("vtkRectilinearGrid") ||
         data->IsA("vtkStructuredGrid");
}

Grid GridOf(vtkDataSet* data) {
  if (auto* image = vtkImageData::SafeDownCast(data)) return GridOfImage(image);
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(data)) return GridOfRectilinear(grid);
  if (auto* grid = vtkStructuredGrid::SafeDownCast(data)) return GridOfStructured(grid);
  throw Error("Input has a ", data->GetClassName(),
              ", but patches need structured grids. Apply Resample To Image first, or "
              "write a .blocklets data set.");
}

vtkSmartPointer<vtkDataSet> NewDataSet(GridKind kind) {
  if (kind == GridKind::kImage) return vtkSmartPointer<vtkImageData>::New();
  if (kind == GridKind::kCurvilinear) return vtkSmartPointer<vtkStructuredGrid>::New();
  return vtkSmartPointer<vtkRectilinearGrid>::New();
}

void SetGeometry(vtkDataSet* data, const Grid& grid) {
  Extent extent = ToExtent(grid.Extent());
  if (auto* image = vtkImageData::SafeDownCast(data)) {
    const Matrix3& m = grid.direction;
    image->SetExtent(extent.data());
    image->SetOrigin(grid.origin.data());
    image->SetSpacing(grid.spacing.data());
    image->SetDirectionMatrix(m[0][0], m[0][1], m[0][2], m[1][0], m[1][1], m[1][2], m[2][0],
                              m[2][1], m[2][2]);
  } else if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(data)) {
    rectilinear->SetExtent(extent.data());
    rectilinear->SetXCoordinates(CoordinatesOf(grid, 0));
    rectilinear->SetYCoordinates(CoordinatesOf(grid, 1));
    rectilinear->SetZCoordinates(CoordinatesOf(grid, 2));
  } else if (auto* structured = vtkStructuredGrid::SafeDownCast(data)) {
    structured->SetExtent(extent.data());
  }
}

}  // namespace sluice
