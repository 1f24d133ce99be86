#include "Core/Pipeline/SeedInput.h"

#include <vtkPointData.h>

#include <numeric>

#include "Core/Analyses/SeedCopies.h"
#include "Core/Base/Hash.h"
#include "Core/Base/Memory.h"
#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/SeedColumns.h"
#include "Core/Pipeline/SharedPoints.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

// A seed's share of memory once it is a particle and an end point.
constexpr int64_t kBytesPerSeed = 256;
constexpr int kAnyGhost = 0xff;
// Arrays that tell the ranks' copies of one list apart.
constexpr std::array kRankArrays{"ProcessId", "PointProcessIds", "vtkProcessId", "vtkGhostType"};

std::vector<Leaf> SeedLeaves(vtkDataObject* data) {
  if (data != nullptr && !data->IsA("vtkDataSet") && !data->IsA("vtkCompositeDataSet")) {
    throw Error("SeedSource is a ", data->GetClassName(), ", which has no points.");
  }
  return LeavesOf(data);
}

std::vector<HeldPoint> PointsOf(const std::vector<Leaf>& leaves, std::vector<LeafPoint>& sources) {
  int64_t count = 0;
  for (const Leaf& leaf : leaves) count += leaf.data->GetNumberOfPoints();
  if (count > FreeMemoryBytes() / kBytesPerSeed) {
    throw Error("SeedSource has ", count, " points here, too many for this process's memory.");
  }
  std::vector<HeldPoint> points;
  points.reserve(count);
  for (uint32_t piece = 0; piece < leaves.size(); ++piece) {
    vtkDataSet* data = leaves[piece].data;
    uint64_t block = 0;
    for (const BlockName& level : leaves[piece].path) block = Mix(block + level.index + 1);
    const GhostPoints ghosts(data, kAnyGhost);
    for (vtkIdType at = 0; at < data->GetNumberOfPoints(); ++at) {
      if (ghosts.Has(at)) continue;
      data->GetPoint(at, points.emplace_back(HeldPoint{{}, block, piece}).point.data());
      sources.push_back({piece, at});
    }
  }
  return points;
}

// Pieces with cells share the points between them. A bare list may repeat a point on purpose, so
// its points are copies only if every rank has the same list, with the same arrays.
bool MayHaveCopies(Communicator& ranks, const std::vector<Leaf>& leaves,
                   const std::vector<HeldPoint>& points) {
  if (SumOverRanks(ranks, std::ssize(leaves)) < 2) return false;
  const auto has_cells = [](const Leaf& leaf) { return leaf.data->GetNumberOfCells() > 0; };
  if (AnyRank(ranks, std::ranges::any_of(leaves, has_cells))) return true;
  uint64_t checksum = 0;
  for (const HeldPoint& held : points)
    checksum = Checksum(std::as_bytes(std::span(held.point)), checksum);
  if (ranks.size() == 1 || !IsSameOnAllRanks(ranks, checksum)) return false;
  for (const Leaf& leaf : leaves) {
    for (const ArrayInfo& info : NumericArraysOf(leaf.data, Centering::kPoints)) {
      vtkDataArray* array = leaf.data->GetPointData()->GetArray(info.name.c_str());
      if (array == nullptr || std::ranges::count(kRankArrays, info.name) > 0) continue;
      std::vector<double> tuple(array->GetNumberOfComponents());
      for (vtkIdType at = 0; at < array->GetNumberOfTuples(); ++at) {
        array->GetTuple(at, tuple.data());
        checksum = Checksum(std::as_bytes(std::span(tuple)), checksum);
      }
    }
  }
  return IsSameOnAllRanks(ranks, checksum);
}

// For each seed, its id and its index among this rank's points.
using Numbering = std::vector<std::pair<int64_t, int64_t>>;

Numbering NumberInWhole(const StructuredShare& share) {
  Numbering numbered;
  for (const Box& box : share.own) {
    ForEachIndex(box, [&](const Index3& at) {
      numbered.emplace_back(share.whole.OffsetOf(at), share.extent.OffsetOf(at));
    });
  }
  return numbered;
}

Numbering NumberInOrder(Job& job, const std::vector<Leaf>& leaves,
                        const std::vector<HeldPoint>& points) {
  const std::vector<bool> is_copy =
      MayHaveCopies(job.ranks(), leaves, points) ? FindCopies(job, points) : std::vector<bool>();
  int64_t next = SumOverLowerRanks(
      job.ranks(), std::ssize(points) - std::count(is_copy.begin(), is_copy.end(), true));
  Numbering numbered;
  job.Together([&] {
    for (int64_t at = 0; at < std::ssize(points); ++at) {
      if (is_copy.empty() || !is_copy[at]) numbered.emplace_back(next++, at);
    }
  });
  return numbered;
}

}  // namespace

std::vector<Seed> ReadSeeds(Job& job, vtkDataObject* data, SeedArrays* arrays) {
  std::vector<Leaf> leaves;
  std::vector<HeldPoint> points;
  std::vector<LeafPoint> sources;
  job.Together([&] { points = PointsOf(leaves = SeedLeaves(data), sources); });
  const auto share = FindStructuredShare(job.ranks(), data, kAnyGhost);
  Numbering numbered = share ? Numbering() : NumberInOrder(job, leaves, points);
  std::vector<Seed> seeds;
  std::vector<LeafPoint> of_seeds;
  job.Together([&] {
    if (share) numbered = NumberInWhole(*share);
    seeds.reserve(numbered.size());
    for (const auto& [id, at] : numbered) {
      seeds.push_back({points[at].point, id});
      if (arrays != nullptr) of_seeds.push_back(sources[at]);
    }
  });
  if (arrays != nullptr) *arrays = ReadSeedArrays(job, leaves, seeds, of_seeds);
  return seeds;
}

}  // namespace sluice
