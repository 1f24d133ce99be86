#include <gmock/gmock.h>

#include <numeric>

#include "Core/ParticleFiles/Aggregation.h"
#include "Core/ParticleFiles/ProcessGrid.h"
#include "Core/ParticleFiles/Random.h"
#include "Core/ParticleFiles/Regions.h"
#include "Core/ParticleFiles/SampleOrder.h"

namespace sluice {
namespace {

std::vector<Bounds> RankBoxes(const Index3& grid, double overlap) {
  std::vector<Bounds> boxes;
  ForEachIndex({{}, grid}, [&](const Index3& at) {
    const Vec3 low{1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
    const Vec3 margin{overlap, overlap, overlap};
    boxes.push_back({low - margin, low + Vec3{0.999, 0.999, 0.999} + margin});
  });
  return boxes;
}

ParticleStep StepOfFiles(const std::vector<int64_t>& counts, uint64_t seed) {
  ParticleStep step{{{.components = 3}}, {}, seed};
  for (const int64_t count : counts) {
    step.files.push_back({.particles = count, .intervals = std::vector<ValueRange>(3, {0, 1})});
  }
  return step;
}

TEST(ParticlePlan, TheGridOfRanksIsFoundEvenIfParticlesHaveStrayed) {
  for (const double overlap : {0.0, 0.1}) {
    const std::vector<Bounds> boxes = RankBoxes({6, 4, 2}, overlap);
    EXPECT_EQ(AggregationGrid(boxes, 48, {1, 1, 1}).LeafCount(), 48);
    EXPECT_EQ(AggregationGrid(boxes, 48, {2, 2, 2}).LeafCount(), 6);
    EXPECT_EQ(AggregationGrid(boxes, 48, {4, 3, 9}).LeafCount(), 4);
  }
  const std::vector<Bounds> aligned = RankBoxes({6, 4, 2}, 0);
  const Partition grid = AggregationGrid(aligned, 48, {2, 2, 1});
  for (const Bounds& box : aligned) EXPECT_EQ(grid.Locate(box.low), grid.Locate(box.high));
}

TEST(ParticlePlan, AggregatorsAreSpreadOverAllRanksWhenOneHasEveryParticle) {
  std::vector<Vec3> samples;
  ForEachIndex({{}, {16, 16, 16}}, [&](const Index3& at) {
    samples.push_back({1.0 * at[0], 1.0 * at[1], 1.0 * at[2]});
  });
  std::vector<std::span<const Vec3>> by_rank(16);
  by_rank[5] = samples;
  ThreadTeam team(2);
  const Aggregation plan = PlanFromSamples(by_rank, 4, team);
  EXPECT_THAT(plan.aggregators, testing::UnorderedElementsAre(0, 4, 8, 12));
  std::vector<int> counts(4);
  for (const Vec3& sample : samples) ++counts.at(plan.partition.Locate(sample));
  EXPECT_THAT(counts, testing::Each(1024));
}

TEST(ParticlePlan, CountsPastTwoToThe31) {
  constexpr int64_t kTotal = int64_t{3} << 40;
  EXPECT_EQ(AdaptiveFileCount(kTotal, 16, 1024), 3 << 14);
  const ParticleSampling sampling(kTotal, 1, 1);
  const std::vector<int64_t> first = sampling.Taken(0, kTotal / 3);
  const std::vector<int64_t> rest = sampling.Taken(kTotal / 3, kTotal / 3 * 2);
  EXPECT_EQ(first.size() + rest.size(), 1 << 16);
  EXPECT_GT(rest.back(), kTotal / 2);

  const ParticleStep step = StepOfFiles(std::vector(1000, kMaxParticlesPerFile), 1);
  EXPECT_THAT(SharesOfPrefix(step, 3'000'000'000'000), testing::Each(3'000'000'000));
  EXPECT_EQ((SampleLimits{.budget = 5e9}.Most(1)), 5'000'000'000);
  EXPECT_EQ((SampleLimits{.level = 30}.Most(4)), 128 * ((int64_t{1} << 31) - 1));
}

TEST(ParticlePlan, SharesOnlyGrowAndAreFairOnAverage) {
  const std::vector<int64_t> counts{1, 50, 3, 200, 7};
  std::vector<double> sums(counts.size());
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    const ParticleStep step = StepOfFiles(counts, Mix(seed));
    std::vector<int64_t> earlier(counts.size());
    for (int64_t prefix = 1; prefix <= (seed < 20 ? 261 : 10); ++prefix) {
      const std::vector<int64_t> shares = SharesOfPrefix(step, prefix);
      ASSERT_EQ(std::reduce(shares.begin(), shares.end()), prefix);
      for (size_t file = 0; file < counts.size(); ++file) {
        ASSERT_TRUE(earlier[file] <= shares[file] && shares[file] <= counts[file]);
        if (prefix == 10) sums[file] += shares[file];
      }
      earlier = shares;
    }
  }
  for (size_t file = 0; file < counts.size(); ++file) {
    EXPECT_NEAR(sums[file] / 2000, counts[file] * 10.0 / 261, 0.05);
  }
}

TEST(ParticlePlan, RegionsCoverEveryCellOnceOnAnyRankCount) {
  const ParticleStep step = StepOfFiles({1, 5000, 3, 200, 70000, 9, 9}, 0);
  const ParticleFilter all(step.arrays, {}, "", {});
  for (const int pieces : {1, 2, 3, 7, 64, 1000}) {
    std::vector<int> covered(7 * 64);
    for (int piece = 0; piece < pieces; ++piece) {
      for (const FilePart& part : RegionOf(step, all, piece, pieces)) {
        for (int cell = part.first_cell; cell < part.end_cell; ++cell)
          ++covered[part.file * 64 + cell];
      }
    }
    EXPECT_THAT(covered, testing::Each(1));
  }
}

TEST(ParticlePlan, AShuffleIsAPermutation) {
  for (const uint32_t size : {1, 2, 3, 31, 32, 33, 1000, 4097}) {
    std::vector<int> hits(size);
    for (uint32_t at = 0; at < size; ++at) ++hits.at(Shuffle(size, 5)(at));
    EXPECT_THAT(hits, testing::Each(1));
  }
}

}  // namespace
}  // namespace sluice
