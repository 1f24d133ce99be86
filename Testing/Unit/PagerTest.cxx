#include <gmock/gmock.h>

#include "Core/Paging/Pager.h"
#include "Testing/Support/FormulaSource.h"

namespace sluice {
namespace {

constexpr int64_t kPageCharge = PageCache::Charge(5 * 5 * 5 * 24);

class PagerTest : public testing::Test {
 protected:
  PinnedPages Fetch(uint64_t blocklet, uint32_t step = 0) {
    PinnedPages pages = pager_.Request(PageList(PageId{{step, 0, 0, blocklet}}));
    pager_.StartReads();
    for (int64_t seen = pager_.Events(); pages && !pages.Loaded(); seen = pager_.Events()) {
      pager_.WaitForEvent(seen, std::chrono::milliseconds(10));
    }
    pager_.Settle([] {});
    return pages;
  }
  bool Holds(uint64_t blocklet, uint32_t step = 0) {
    return static_cast<bool>(pager_.TryPin(PageList(PageId{{step, 0, 0, blocklet}})));
  }

  std::shared_ptr<FormulaSource> source_ =
      std::make_shared<FormulaSource>(Swirl, FormulaSource::Shape{.times = {0, 1}});
  Pager pager_{source_, 3 * kPageCharge};
};

TEST_F(PagerTest, EvictsTheLeastRecentlyUsedPage) {
  for (const uint64_t blocklet : {0, 1, 2, 0, 3}) Fetch(blocklet);
  EXPECT_EQ(source_->counts().origin_reads, 4);
  EXPECT_FALSE(Holds(1));
  EXPECT_TRUE(Holds(0) && Holds(2) && Holds(3));
  EXPECT_EQ(pager_.TakePeakBytes(), 3 * kPageCharge);
}

TEST_F(PagerTest, NeverEvictsAPinnedPageNorExceedsItsBudget) {
  const std::array pins{Fetch(0), Fetch(1), Fetch(2)};
  EXPECT_FALSE(Fetch(3));
  Vec3 first{};
  std::memcpy(&first, pins[1].Frame(0), sizeof(first));
  EXPECT_EQ(first, source_->At({4, 0, 0}, 0));
}

TEST_F(PagerTest, ADemotedStepGoesFirst) {
  Fetch(0, 1);
  Fetch(0, 0);
  Fetch(1, 1);
  pager_.Demote(0);
  Fetch(2, 1);
  EXPECT_FALSE(Holds(0, 0));
  EXPECT_TRUE(Holds(0, 1));
}

TEST_F(PagerTest, RequestsForOnePageShareOneRead) {
  const PinnedPages first = pager_.Request(PageList(PageId{{.page = 5}}));
  EXPECT_TRUE(Fetch(5).Loaded());
  EXPECT_TRUE(first.Loaded());
  EXPECT_EQ(source_->counts().origin_reads, 1);
}

TEST_F(PagerTest, AFailedReadIsReportedAndThenTriedAgain) {
  source_->fail_after_pages = 0;
  EXPECT_THROW(Fetch(0), Error);
  pager_.Settle([] {});
  source_->fail_after_pages = INT64_MAX;
  EXPECT_TRUE(Fetch(0).Loaded());
}

TEST(PagerArena, FreedNeighboursMakeRoomForALargerFrame) {
  FrameArena arena(256);
  const std::array frames{arena.Allocate(64), arena.Allocate(64), arena.Allocate(64),
                          arena.Allocate(64)};
  EXPECT_EQ(arena.Allocate(64), nullptr);
  arena.Free(frames[0], 64);
  arena.Free(frames[2], 64);
  EXPECT_EQ(arena.Allocate(128), nullptr);
  arena.Free(frames[1], 64);
  EXPECT_EQ(arena.Allocate(192), frames[0]);
}

TEST(PagerArena, GrowsToItsCapacityAndNoFurther) {
  FrameArena arena(100 * kMiB);
  int frames = 0;
  while (arena.Allocate(kMiB / 4) != nullptr) ++frames;
  EXPECT_EQ(frames, 400);
}

TEST(PagerArena, ASmallFrameDoesNotKeepALargeOneOutForEver) {
  FrameArena arena(20 * kMiB);
  std::byte* small = arena.Allocate(64);
  EXPECT_EQ(arena.Allocate(19 * kMiB), nullptr);
  arena.Free(small, 64);
  EXPECT_NE(arena.Allocate(64), nullptr);
  EXPECT_NE(arena.Allocate(19 * kMiB), nullptr);
}

}  // namespace
}  // namespace sluice
