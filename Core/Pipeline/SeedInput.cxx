#include "Core/Pipeline/SeedInput.h"

#include <numeric>

#include "Core/Base/Memory.h"
#include "Core/Pipeline/SharedPoints.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

// A seed's share of memory once it is a particle and an end point.
constexpr int64_t kBytesPerSeed = 256;
constexpr int kAnyGhost = 0xff;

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
    const GhostPoints ghosts(leaf, kAnyGhost);
    for (vtkIdType at = 0; at < leaf->GetNumberOfPoints(); ++at) {
      if (ghosts.Has(at)) continue;
      leaf->GetPoint(at, seeds.emplace_back().point.data());
    }
  }
  return seeds;
}

std::vector<Seed> NumberInWhole(const std::vector<Seed>& seeds, const StructuredShare& share) {
  std::vector<Seed> numbered;
  for (const Box& box : share.own) {
    ForEachIndex(box, [&](const Index3& at) {
      numbered.push_back({seeds[share.extent.OffsetOf(at)].point, share.whole.OffsetOf(at)});
    });
  }
  return numbered;
}

}  // namespace

std::vector<Seed> ReadSeeds(Job& job, vtkDataObject* data) {
  std::vector<Seed> seeds;
  job.Together([&] { seeds = PointsOf(data); });
  if (const auto share = FindStructuredShare(job.ranks(), data, kAnyGhost)) {
    return NumberInWhole(seeds, *share);
  }
  const std::vector<int64_t> counts = AllGatherValue<int64_t>(job.ranks(), std::ssize(seeds));
  int64_t next = std::reduce(counts.begin(), counts.begin() + job.ranks().rank());
  for (Seed& seed : seeds) seed.id = next++;
  return seeds;
}

}  // namespace sluice
