#include "Core/Pipeline/SharedPoints.h"

#include <vtkInformation.h>
#include <vtkPointData.h>

#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

struct Holding {
  bool has_points = false;
  Box extent;  // Empty unless they fill a box of a structured data set.
  Vec3 first_point{};
};

Holding HoldingOf(vtkDataObject* data, int ghost_bits) {
  Holding holding{!NonEmptyLeaves(data).empty()};
  if (!holding.has_points || data->GetExtentType() != VTK_3D_EXTENT) return holding;
  const int* extent = data->GetInformation()->Get(vtkDataObject::DATA_EXTENT());
  auto* grid = vtkDataSet::SafeDownCast(data);
  if (extent == nullptr || grid == nullptr) return holding;
  const GhostPoints ghosts(grid, ghost_bits);
  Box own;
  int64_t count = 0;
  vtkIdType point = 0;
  ForEachIndex(FromExtent(extent), [&](const Index3& at) {
    if (!ghosts.Has(point)) {
      own = Hull(own, BoxAt(at));
      if (count++ == 0) grid->GetPoint(point, holding.first_point.data());
    }
    ++point;
  });
  return {count > 0, own.Count() == count ? own : Box(), holding.first_point};
}

}  // namespace

GhostPoints::GhostPoints(vtkDataSet* data, int bits)
    : marks_(data->GetPointData()->GetArray(vtkDataSetAttributes::GhostArrayName())), bits_(bits) {}

std::optional<StructuredShare> FindStructuredShare(Communicator& ranks, vtkDataObject* data,
                                                   int ghost_bits) {
  const Holding mine = HoldingOf(data, ghost_bits);
  if (AnyRank(ranks, mine.has_points && mine.extent.Empty())) return std::nullopt;
  const std::vector<Holding> holdings = AllGatherValue(ranks, mine);
  StructuredShare share{.extent = holdings[ranks.rank()].extent};
  std::map<Index3, Vec3> first_points;
  for (const Holding& holding : holdings) {
    if (!holding.has_points) continue;
    const auto first = first_points.try_emplace(holding.extent.begin, holding.first_point).first;
    if (first->second != holding.first_point) return std::nullopt;
    share.whole = Hull(share.whole, holding.extent);
  }
  if (share.whole.Empty()) return std::nullopt;
  share.own = {share.extent};
  for (int lower = 0; lower < ranks.rank(); ++lower) {
    for (const Box& box : std::exchange(share.own, {})) {
      Subtract(box, holdings[lower].extent, share.own);
    }
  }
  return share;
}

}  // namespace sluice
