#include <gmock/gmock.h>
// RapidCheck needs GoogleTest first.
#include <rapidcheck/gtest.h>

#include <numeric>

#include "Core/Sources/Patches/PatchPlans.h"

namespace sluice {
namespace {

struct Decomposed {
  Pyramid pyramid;
  std::vector<RankShare> ranks;

  Decomposed(const Index3& points, int64_t patch, const Index3& grid, size_t per_node)
      : pyramid({.points = points}, {}, {{patch, patch, patch}, 1}) {
    ForEachIndex({{}, grid}, [&](const Index3& at) {
      Box box;
      for (int axis = 0; axis < 3; ++axis) {
        box.begin[axis] = points[axis] * at[axis] / grid[axis];
        box.end[axis] = points[axis] * (at[axis] + 1) / grid[axis];
      }
      ranks.push_back({ranks.size() / per_node, {box}});
    });
  }

  [[nodiscard]] std::vector<int> Counts() const {
    std::vector<int> counts(ranks.size());
    for (const int rank : DistributePatches(pyramid, ranks).ranks) ++counts.at(rank);
    return counts;
  }
};

TEST(PatchPlans, ThePapersNinePatchesOnFourRanks) {
  const Decomposed paper({12, 12, 1}, 4, {2, 2, 1}, 4);
  EXPECT_THAT(paper.Counts(), testing::ElementsAre(3, 2, 2, 2));
  const std::vector<int> ranks = DistributePatches(paper.pyramid, paper.ranks).ranks;
  EXPECT_THAT((std::array{ranks[0], ranks[2], ranks[6], ranks[8]}),
              testing::ElementsAre(0, 1, 2, 3));
}

TEST(PatchPlans, ThePapersLargestRunMeetsEveryTargetAndKeepsNodesEven) {
  const std::vector<int> counts = Decomposed({1600, 1600, 1600}, 64, {16, 16, 16}, 64).Counts();
  EXPECT_THAT(counts, testing::Each(testing::AnyOf(3, 4)));
  for (auto node = counts.begin(); node != counts.end(); node += 64) {
    EXPECT_THAT(std::accumulate(node, node + 64, 0), testing::AnyOf(244, 245));
  }
}

TEST(PatchPlans, WholePatchesStayAndCopiesAreShared) {
  Decomposed run({16, 16, 1}, 4, {1, 1, 1}, 1);
  run.ranks.push_back({});
  EXPECT_THAT(run.Counts(), testing::ElementsAre(16, 0));
  run.ranks[1] = run.ranks[0];
  EXPECT_THAT(run.Counts(), testing::ElementsAre(8, 8));
}

RC_GTEST_PROP(PatchPlans, NoFileIsEmptyOrFartherFromTheMeanThanOnePatch, ()) {
  const auto bytes = *rc::gen::nonEmpty(
      rc::gen::container<std::vector<int64_t>>(rc::gen::element<int64_t>(1, 2, 30, 31, 1000)));
  const size_t parts = *rc::gen::inRange<size_t>(1, bytes.size() + 1);
  const std::vector<size_t> starts = CutEvenly(bytes, parts);
  RC_ASSERT(starts.size() == parts + 1);
  const double mean = std::accumulate(bytes.begin(), bytes.end(), 0.0) / static_cast<double>(parts);
  for (size_t part = 0; part < parts; ++part) {
    RC_ASSERT(starts[part] < starts[part + 1]);
    const double sum = std::accumulate(&bytes[starts[part]], bytes.data() + starts[part + 1], 0.0);
    RC_ASSERT(std::abs(sum - mean) <= static_cast<double>(std::ranges::max(bytes)));
  }
}

}  // namespace
}  // namespace sluice
