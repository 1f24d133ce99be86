#include "Core/Pipeline/SeedInput.h"

#include <vtkDataArray.h>
#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkPointData.h>

#include "Core/Base/Memory.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

// A seed's share of memory once it is a particle and an end point.
constexpr int64_t kBytesPerSeed = 256;

// What a rank has, for telling whether the ranks hold pieces of one structured data set.
struct Holding {
  int64_t seeds = 0;
  Box extent;  // Empty unless its seeds fill a box of a structured data set.
  Vec3 first_point{};
};

vtkDataArray* GhostsOf(vtkDataSet* data) {
  return data->GetPointData()->GetArray(vtkDataSetAttributes::GhostArrayName());
}

bool IsGhost(vtkDataArray* ghosts, vtkIdType point) {
  return ghosts != nullptr && point < ghosts->GetNumberOfTuples() &&
         ghosts->GetComponent(point, 0) != 0;
}

std::vector<Seed> PointsOf(vtkDataObject* data) {
  if (data != nullptr && !data->IsA("vtkDataSet") && !data->IsA("vtkCompositeDataSet")) {
    throw Error("SeedSource is a ", data->GetClassName(), ", which has no points.");
  }
  const std::vector<vtkDataSet*> leaves = NonEmptyLeaves(data);
  int64_t count = 0;
  for (vtkDataSet* leaf : leaves) count += leaf->GetNumberOfPoints();
  if (count > PhysicalMemoryBytes() / kBytesPerSeed) {
    throw Error("SeedSource has ", count, " points here, too many for this machine's memory.");
  }
  std::vector<Seed> seeds;
  seeds.reserve(count);
  for (vtkDataSet* leaf : leaves) {
    vtkDataArray* ghosts = GhostsOf(leaf);
    for (vtkIdType at = 0; at < leaf->GetNumberOfPoints(); ++at) {
      if (IsGhost(ghosts, at)) continue;
      leaf->GetPoint(at, seeds.emplace_back().point.data());
    }
  }
  return seeds;
}

Holding HoldingOf(vtkDataObject* data, const std::vector<Seed>& seeds) {
  Holding holding{std::ssize(seeds)};
  if (seeds.empty() || data->GetExtentType() != VTK_3D_EXTENT) return holding;
  const int* extent = data->GetInformation()->Get(vtkDataObject::DATA_EXTENT());
  if (extent == nullptr) return holding;
  vtkDataArray* ghosts = GhostsOf(vtkDataSet::SafeDownCast(data));
  Box own;
  vtkIdType point = 0;
  ForEachIndex(FromExtent(extent), [&](const Index3& at) {
    if (!IsGhost(ghosts, point++)) own = Hull(own, Shifted({{}, {1, 1, 1}}, at));
  });
  return own.Count() == holding.seeds ? Holding{holding.seeds, own, seeds[0].point} : holding;
}

// Empty unless the holdings are pieces, or copies, of one structured data set.
Box WholeOf(const std::vector<Holding>& holdings) {
  Box whole;
  for (const Holding& holding : holdings) {
    const auto is_elsewhere = [&](const Holding& other) {
      return other.seeds > 0 && other.extent.begin == holding.extent.begin &&
             other.first_point != holding.first_point;
    };
    if (holding.seeds == 0) continue;
    if (holding.extent.Empty() || std::ranges::any_of(holdings, is_elsewhere)) return {};
    whole = Hull(whole, holding.extent);
  }
  return whole;
}

std::vector<Seed> NumberInWhole(const std::vector<Seed>& seeds, const Box& whole,
                                const std::vector<Holding>& holdings, int rank) {
  const Box& extent = holdings[rank].extent;
  std::vector<Box> own{extent};
  for (int lower = 0; lower < rank; ++lower) {
    for (const Box& box : std::exchange(own, {})) Subtract(box, holdings[lower].extent, own);
  }
  std::vector<Seed> numbered;
  for (const Box& box : own) {
    ForEachIndex(box, [&](const Index3& at) {
      numbered.push_back({seeds[extent.OffsetOf(at)].point, whole.OffsetOf(at)});
    });
  }
  return numbered;
}

}  // namespace

std::vector<Seed> ReadSeeds(Job& job, vtkDataObject* data) {
  std::vector<Seed> seeds;
  job.Together([&] { seeds = PointsOf(data); });
  const int rank = job.ranks().rank();
  const std::vector<Holding> holdings = AllGatherValue(job.ranks(), HoldingOf(data, seeds));
  if (const Box whole = WholeOf(holdings); !whole.Empty()) {
    return NumberInWhole(seeds, whole, holdings, rank);
  }
  int64_t next = 0;
  for (int lower = 0; lower < rank; ++lower) next += holdings[lower].seeds;
  for (Seed& seed : seeds) seed.id = next++;
  return seeds;
}

}  // namespace sluice
