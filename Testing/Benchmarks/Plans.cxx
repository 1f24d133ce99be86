// Times the writers' plans alone, for more ranks than there are here. It prints JSON.
//
//     SluicePlans particles FILLED
//     SluicePlans patches
#include <iostream>

#include "Core/Base/Stopwatch.h"
#include "Core/ParticleFiles/Aggregation.h"
#include "Core/ParticleFiles/Random.h"
#include "Core/Sources/Patches/PatchPlans.h"

namespace sluice {
namespace {

Vec3 RandomPoint(const Bounds& within, uint64_t seed, uint64_t index) {
  Vec3 point;
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] = static_cast<double>(RandomAt(seed, 3 * index + axis) >> 11) * 0x1p-53;
  }
  return within.low + Scaled(point, within.Size());
}

// 64^3 ranks share the unit cube, and 2^33 particles fill a cube of that volume in its corner.
void PlanParticles(double filled) {
  constexpr int64_t kParticles = int64_t{1} << 33;
  constexpr int64_t kProbes = 1 << 25;
  const double side = std::cbrt(filled);
  const int64_t files = AdaptiveFileCount(kParticles, 124, AggregationOptions().target_file_mib);
  const ParticleSampling sampling(kParticles, files, 1);

  std::vector<std::vector<Vec3>> samples;
  double before = 0;
  ForEachIndex({{}, {64, 64, 64}}, [&](const Index3& rank) {
    Bounds mine;
    for (int axis = 0; axis < 3; ++axis) {
      mine.low[axis] = std::min(static_cast<double>(rank[axis]) / 64, side);
      mine.high[axis] = std::min(static_cast<double>(rank[axis] + 1) / 64, side);
    }
    const auto first = static_cast<int64_t>(before);
    before += mine.Size()[0] * mine.Size()[1] * mine.Size()[2] / filled * kParticles;
    auto& taken = samples.emplace_back();
    const int64_t count = std::min(static_cast<int64_t>(before), kParticles) - first;
    for (const int64_t at : sampling.Taken(first, count)) {
      taken.push_back(RandomPoint(mine, 2, first + at));
    }
  });

  ThreadTeam team(static_cast<int>(AllowedCores().size()));
  const Stopwatch clock;
  const Aggregation plan = PlanFromSamples({samples.begin(), samples.end()}, files, team);
  const double seconds = clock.Seconds();

  std::vector<double> shares(plan.partition.LeafCount());
  for (int64_t probe = 0; probe < kProbes; ++probe) {
    ++shares[plan.partition.Locate(RandomPoint({{}, {side, side, side}}, 3, probe))];
  }
  std::cout << Text(R"({"seconds": )", seconds, R"(, "files": )", shares.size(), R"(, "largest": )",
                    std::ranges::max(shares) * static_cast<double>(shares.size()) / kProbes, "}\n");
}

std::string FewestAndMost(std::span<const int> owners, size_t ranks) {
  std::vector<int> counts(ranks);
  for (const int rank : owners) ++counts[rank];
  return Text("[", std::ranges::min(counts), ", ", std::ranges::max(counts), "]");
}

// 1600^3 points on 16^3 ranks, 64 to a node. The greedy scheme takes the largest sharer.
void PlanPatches() {
  const Pyramid pyramid({.points = {1600, 1600, 1600}}, {}, {});
  std::vector<RankShare> ranks;
  std::vector<int> greedy(pyramid.Patches().Count());
  std::vector<int64_t> largest_part(greedy.size());
  ForEachIndex({{}, {16, 16, 16}}, [&](const Index3& rank) {
    const Box mine = SpanOfTiles(BoxAt(rank), {100, 100, 100});
    ForEachIndex(TilesOf(mine, pyramid.layout().patch_size), [&](const Index3& place) {
      const int64_t patch = pyramid.Patches().OffsetOf(place);
      const int64_t part = Intersection(mine, pyramid.Samples({}, BoxAt(place))).Count();
      if (part > largest_part[patch]) greedy[patch] = static_cast<int>(ranks.size());
      largest_part[patch] = std::max(largest_part[patch], part);
    });
    ranks.push_back({ranks.size() / 64, {mine}});
  });
  const Stopwatch clock;
  const PatchDistribution plan = DistributePatches(pyramid, ranks);
  std::cout << Text(R"({"seconds": )", clock.Seconds(), R"(, "strays": )", plan.strays,
                    R"(, "balanced": )", FewestAndMost(plan.ranks, ranks.size()), R"(, "greedy": )",
                    FewestAndMost(greedy, ranks.size()), "}\n");
}

}  // namespace
}  // namespace sluice

int main(int count, char** words) try {
  const std::vector<std::string> arguments(words + 1, words + count);
  arguments.at(0) == "patches" ? sluice::PlanPatches()
                               : sluice::PlanParticles(std::stod(arguments.at(1)));
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << "\n";
  return 1;
}
