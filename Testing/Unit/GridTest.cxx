#include <gtest/gtest.h>
// RapidCheck needs GoogleTest first.
#include <rapidcheck/gtest.h>

#include "Core/Base/RadixSort.h"
#include "Core/Grid/ChunkPlan.h"
#include "Core/Grid/Lattice.h"
#include "Core/Grid/Times.h"
#include "Core/Sources/Blocklets/Preview.h"

namespace sluice {
namespace {

Index3 AnySize(int64_t most) {
  const auto side = [&] { return *rc::gen::resize(100, rc::gen::inRange<int64_t>(1, most + 1)); };
  return {side(), side(), side()};
}

RC_GTEST_PROP(GridProperty, MortonCodesRoundTrip, ()) {
  const Index3 at = AnySize(kMaxPointsPerAxis - 1);
  RC_ASSERT(MortonIndex(MortonCode(at)) == at);
}

RC_GTEST_PROP(GridProperty, CodesSortStablyWhicheverBitsDiffer, ()) {
  const auto any = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>());
  const uint64_t mask = *any;
  const uint64_t differing = *any & mask;
  std::vector<std::pair<uint64_t, size_t>> items;
  for (const uint64_t code : *rc::gen::container<std::vector<uint64_t>>(any)) {
    for (int twice = 0; twice < 2; ++twice) items.emplace_back(code | ~differing, items.size());
  }
  auto expected = items;
  std::ranges::sort(expected);
  RadixSort(items, [](const auto& item) { return item.first; });
  RC_ASSERT(items == expected);
}

RC_GTEST_PROP(GridProperty, EverySampleHasOneOwner, (bool cells)) {
  const Grid grid{.points = AnySize(12)};
  const Tiling tiling(grid, AnySize(6));
  const Centering centering = cells ? Centering::kCells : Centering::kPoints;
  int64_t owned = 0;
  for (const uint64_t blocklet : MortonCodes(tiling.Blocklets())) {
    const Box box = tiling.Owned(centering, blocklet);
    RC_ASSERT(Contains(tiling.Page(centering, blocklet), box));
    ForEachIndex(box, [&](const Index3& at) { RC_ASSERT(tiling.OwnerOf(at) == blocklet); });
    owned += box.Count();
  }
  RC_ASSERT(owned == grid.Samples(centering, grid.PointBox()).Count());
}

RC_GTEST_PROP(GridProperty, RanksWriteConsecutiveMortonRanges, ()) {
  const Catalog catalog{{{{.points = AnySize(40)}}, {{.points = AnySize(20)}}}, AnySize(5)};
  const auto ranks = static_cast<int>(AnySize(20)[0]);
  std::array<std::vector<uint64_t>, 2> written;
  for (const auto& chunks : PlanChunks(catalog, AnySize(3000)[0], ranks)) {
    for (const auto& [zone, blocklets] : chunks) {
      const bool is_in_order = zone == 1 || written[1].empty();
      RC_ASSERT(is_in_order);
      std::ranges::copy(MortonCodes(blocklets), back_inserter(written[zone]));
    }
  }
  for (const uint32_t zone : {0, 1})
    RC_ASSERT(written[zone] == MortonCodes(catalog.tiling(zone).Blocklets()));
}

RC_GTEST_PROP(GridProperty, APreviewIsSmallAndKeepsFlatAxesFlat, ()) {
  const Index3 points = AnySize(*rc::gen::element<int64_t>(3, 100, 60000));
  const Index3 preview = ChoosePreviewPoints(points);
  RC_ASSERT((Box{{}, preview}.Count() <= kMaxPreviewPoints));
  RC_ASSERT((preview == points) == (Box{{}, points}.Count() <= kMaxPreviewPoints));
  for (int axis = 0; axis < 3; ++axis) RC_ASSERT((preview[axis] == 1) == (points[axis] == 1));
}

TEST(Grid, TimesSnapOnlyAcrossRounding) {
  const std::vector<double> times{0, 0.1, 0.3, 1e9, 1e9 + 1};
  EXPECT_EQ(SnapToStoredTime(times, 0.1 + 0.2), 0.3);
  EXPECT_EQ(SnapToStoredTime(times, static_cast<double>(0.1F)), 0.1);
  EXPECT_EQ(SnapToStoredTime(times, 0.1001), 0.1001);
  EXPECT_EQ(SnapToStoredTime(times, 1e9 + 0.25), 1e9 + 0.25);
  EXPECT_EQ(StepAt(times, 0.2999999999999999), 2);
  EXPECT_EQ(StepAt(times, -5), 0);
  // A long interval beside a short one does not make the snap wider than rounding.
  EXPECT_EQ(SnapToStoredTime(times, 0.3001), 0.3001);
}

TEST(Grid, ASeedRoundedToFloatIsOnTheFace) {
  const Lattice lattice({.points = {11, 11, 1}, .spacing = {0.01, 0.01, 1}});
  Vec3 rounded{static_cast<double>(0.1F), 0.05, 0};
  Vec3 outside{0.1001, 0.05, 0};
  Vec3 off_plane{0.05, 0.05, 0.001};
  EXPECT_TRUE(lattice.Admit(rounded));
  EXPECT_EQ(rounded[0], 0.1);
  EXPECT_FALSE(lattice.Admit(outside));
  EXPECT_FALSE(lattice.Admit(off_plane));
}

TEST(Grid, GridsThatCannotBeTracedAreRefused) {
  EXPECT_THROW(Lattice({.points = {2, 2, 2}, .spacing = {1, 0, 1}}), Error);
  EXPECT_THROW(Lattice({.points = {1, 1, 1}}), Error);
  EXPECT_THROW(Lattice({.points = {2, 2, 2}, .direction = {{{1, 0.5, 0}, {0, 1, 0}, {0, 0, 1}}}}),
               Error);
  EXPECT_THROW(Lattice({.kind = GridKind::kRectilinear,
                        .points = {3, 1, 1},
                        .coordinates = {{{0, 1, 1}, {0}, {0}}}}),
               Error);
}

}  // namespace
}  // namespace sluice
