#include "Core/Pipeline/PolyDataParts.h"

#include <vtkNew.h>
#include <vtkPoints.h>

#include <numeric>

#include "Core/Base/Memory.h"

namespace sluice {
namespace {

template <class Array>
vtkSmartPointer<vtkCellArray> Consecutive(ThreadTeam& team, std::span<const int64_t> offsets) {
  using Id = typename Array::ValueType;
  constexpr int64_t kIdsPerItem = 1 << 20;
  const int64_t points = offsets.back();
  vtkNew<Array> starts;
  vtkNew<Array> ids;
  if (!starts->SetNumberOfValues(std::ssize(offsets)) || !ids->SetNumberOfValues(points)) {
    throw std::bad_alloc();
  }
  std::ranges::transform(offsets, starts->GetPointer(0),
                         [](int64_t offset) { return static_cast<Id>(offset); });
  Id* const out = ids->GetPointer(0);
  PreferHugePages(out, points * sizeof(Id));
  team.ForEach((points + kIdsPerItem - 1) / kIdsPerItem, [&](int64_t item) {
    const int64_t first = item * kIdsPerItem;
    std::iota(out + first, out + std::min(first + kIdsPerItem, points), static_cast<Id>(first));
  });
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(starts, ids);
  return cells;
}

}  // namespace

Vec3* AddPoints(vtkPolyData* output, int64_t count) {
  const auto coordinates = NewArray("Points", VTK_DOUBLE, 3, count);
  vtkNew<vtkPoints> points;
  points->SetData(coordinates);
  output->SetPoints(points);
  return DataOf<Vec3>(coordinates);
}

vtkSmartPointer<vtkCellArray> ConsecutiveCells(ThreadTeam& team, std::span<const int64_t> offsets) {
  return offsets.back() <= INT32_MAX ? Consecutive<vtkTypeInt32Array>(team, offsets)
                                     : Consecutive<vtkTypeInt64Array>(team, offsets);
}

vtkSmartPointer<vtkCellArray> Vertices(ThreadTeam& team, int64_t points) {
  std::vector<int64_t> offsets(points + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  return ConsecutiveCells(team, offsets);
}

}  // namespace sluice
