// Builds the points, cells and arrays of polygonal output in place.
#pragma once

#include <vtkCellArray.h>
#include <vtkFieldData.h>
#include <vtkPolyData.h>

#include <span>

#include "Core/Base/ThreadTeam.h"
#include "Core/Pipeline/VtkArrays.h"

namespace sluice {

// Gives `output` that many double-precision points, for the caller to fill.
Vec3* AddPoints(vtkPolyData* output, int64_t count);

// Adds an array, for the caller to fill.
template <class T>
T* AddArray(vtkFieldData* to, const std::string& name, int64_t tuples, int components = 1) {
  constexpr int kType = std::is_same_v<T, vtkIdType> ? VTK_ID_TYPE : vtkTypeTraits<T>::VTK_TYPE_ID;
  const auto array = NewArray(name, kType, components, tuples);
  to->AddArray(array);
  return DataOf<T>(array);
}

// Cells that use the points in order. `offsets` has each cell's first point, and then the total.
vtkSmartPointer<vtkCellArray> ConsecutiveCells(ThreadTeam& team, std::span<const int64_t> offsets);
// One vertex for each point.
vtkSmartPointer<vtkCellArray> Vertices(ThreadTeam& team, int64_t points);

}  // namespace sluice
