#include "Core/Pipeline/PolyDataParts.h"

#include <vtkNew.h>
#include <vtkPoints.h>

#include <numeric>

#include "Core/Base/Memory.h"

namespace sluice {
namespace {

// 0, 1, 2 and so on.
template <class Array>
vtkSmartPointer<Array> Counting(ThreadTeam& team, int64_t count) {
  using Id = typename Array::ValueType;
  constexpr int64_t kIdsPerItem = 1 << 20;
  auto ids = vtkSmartPointer<Array>::New();
  if (!ids->SetNumberOfValues(count)) throw std::bad_alloc();
  Id* const out = ids->GetPointer(0);
  PreferHugePages(out, count * sizeof(Id));
  team.ForEach((count + kIdsPerItem - 1) / kIdsPerItem, [&](int64_t item) {
    const int64_t first = item * kIdsPerItem;
    std::iota(out + first, out + std::min(first + kIdsPerItem, count), static_cast<Id>(first));
  });
  return ids;
}

// Without `offsets`, each point is a cell.
template <class Array>
vtkSmartPointer<vtkCellArray> Consecutive(ThreadTeam& team, int64_t points,
                                          std::span<const int64_t> offsets) {
  const auto starts = Counting<Array>(team, offsets.empty() ? points + 1 : std::ssize(offsets));
  std::ranges::transform(offsets, starts->GetPointer(0), [](int64_t offset) {
    return static_cast<typename Array::ValueType>(offset);
  });
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(starts.Get(), Counting<Array>(team, points).Get());
  return cells;
}

vtkSmartPointer<vtkCellArray> NarrowestCells(ThreadTeam& team, int64_t points,
                                             std::span<const int64_t> offsets) {
  return points < INT32_MAX ? Consecutive<vtkTypeInt32Array>(team, points, offsets)
                            : Consecutive<vtkTypeInt64Array>(team, points, offsets);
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
  return NarrowestCells(team, offsets.back(), offsets);
}

vtkSmartPointer<vtkCellArray> Vertices(ThreadTeam& team, int64_t points) {
  return NarrowestCells(team, points, {});
}

}  // namespace sluice
