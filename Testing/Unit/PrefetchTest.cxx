#include <gmock/gmock.h>

#include <latch>

#include "Core/Caching/HintFile.h"
#include "Testing/Support/FormulaSource.h"
#include "Testing/Support/ScratchFolder.h"
#include "Testing/Support/Tracer.h"

namespace sluice {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

uint64_t Unversioned(uint32_t step) { return step; }
HintNode At(uint64_t blocklet) { return {.page = blocklet}; }
PrefetchRequest RequestFor(uint64_t blocklet, int distance = 1) {
  return {{{.page = blocklet}}, Basis::kVelocity, distance};
}

// Notes what it is asked for, and reads nothing until it is opened.
class GatedSource final : public SourceLayer {
 public:
  GatedSource() : GatedSource(std::make_shared<FormulaSource>(Swirl, FormulaSource::Shape{65})) {}

  std::latch entered{1};
  std::latch opened{1};
  std::vector<uint64_t> blocklets;

  [[nodiscard]] int UsefulReaders() const override { return 1; }
  void Read(std::span<const Key> keys, const Deliver& deliver) override {
    if (blocklets.empty()) entered.count_down();
    opened.wait();
    for (const Key& key : keys) blocklets.push_back(key.page);
    formula_.Read(keys, deliver);
  }

 private:
  explicit GatedSource(const std::shared_ptr<FormulaSource>& formula)
      : SourceLayer(formula), formula_(*formula) {}

  FormulaSource& formula_;
};

void AwaitPages(Pager& pager, int64_t count) {
  while (pager.pages_read() < count) std::this_thread::yield();
  pager.Settle([] {});
}

class Prefetch : public testing::Test {
 protected:
  // The blocklets in memory, of the first ten.
  std::vector<uint64_t> Held() {
    std::vector<uint64_t> held;
    for (uint64_t blocklet = 0; blocklet < 10; ++blocklet) {
      if (pager_.TryPin(At(blocklet).Pages())) held.push_back(blocklet);
    }
    return held;
  }

  std::shared_ptr<FormulaSource> source_ =
      std::make_shared<FormulaSource>(Swirl, FormulaSource::Shape{});
  Pager pager_{source_, 8 * kMiB};
  HintedPages pages_{pager_, Unversioned, {}, kMiB};
};

TEST_F(Prefetch, GetFollowsHintsBreadthFirstToItsDepth) {
  for (const auto& [from, to] : {std::pair{0, 1}, {0, 2}, {1, 3}, {2, 0}, {3, 4}, {2, 9999}}) {
    pages_.AddHint(At(from), At(to));
  }
  pages_.Commit();
  EXPECT_FALSE(pages_.Get(At(0), 0));
  EXPECT_FALSE(pages_.Get(At(0), 2));
  AwaitPages(pager_, 3);
  EXPECT_THAT(Held(), ElementsAre(1, 2, 3));
  EXPECT_TRUE(pages_.Get(At(3), 0));
}

TEST_F(Prefetch, ResetHintsForgetsOneNodeAndPutAddsAPageUnread) {
  pages_.AddHint(At(0), At(1));
  pages_.AddHint(At(5), At(6));
  pages_.Commit();
  pages_.ResetHints(At(0));
  pages_.AddHint(At(0), At(2));
  pages_.Commit();
  const Bytes page(source_->catalog().PageBytes(0, 0, 0), std::byte{7});
  EXPECT_TRUE(pages_.Put({}, page));
  EXPECT_THROW(pages_.Put({.page = 1}, ByteView(page).first(8)), Error);
  EXPECT_EQ(*pages_.Get(At(0), 1).Frame(0), std::byte{7});
  pages_.Get(At(5), 1);
  AwaitPages(pager_, 2);
  EXPECT_THAT(Held(), ElementsAre(0, 2, 6));
}

TEST(PrefetchOrder, DemandGoesFirstAndThenTheNearestPrefetches) {
  const auto source = std::make_shared<GatedSource>();
  Pager pager(source, 8 * kMiB);
  const PinnedPages first = pager.Request(At(0).Pages());
  pager.StartReads();
  source->entered.wait();
  pager.Prefetch({RequestFor(3, 2), RequestFor(2, 1)});
  const PinnedPages second = pager.Request(At(1).Pages());
  source->opened.count_down();
  AwaitPages(pager, 4);
  EXPECT_THAT(source->blocklets, ElementsAre(0, 1, 2, 3));
}

TEST(PrefetchFlow, BacksOffWhilePagesGoUnusedAndRecoversWhenTheyAreUsed) {
  PrefetchQueue requests;
  uint64_t next = 0;
  const auto share_granted = [&](bool is_used) {
    int granted = 0;
    for (int request = 0; request < 8000; ++request) {
      requests.Add(RequestFor(next++, 1 + request % 8));
      if (requests.Empty()) continue;
      const PrefetchRequest taken = requests.Take();
      requests.Started(taken, 16);
      if (is_used) requests.Used(taken.page.key);
      ++granted;
    }
    return granted / 8000.0;
  };
  EXPECT_GT(share_granted(true), 0.9);
  share_granted(false);
  EXPECT_LT(share_granted(false), 0.01);
  share_granted(true);
  share_granted(true);
  EXPECT_EQ(share_granted(true), 1);
}

// Particles go along x and turn sharply up y, which their velocity does not foretell.
Vec3 Corner(const Vec3& p, double /*t*/) { return p[0] < 0.4 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}; }

TEST(PrefetchHints, ALaterRunFollowsTheMovesOfAnEarlierOne) {
  const ScratchFolder folder;
  const auto source = std::make_shared<FormulaSource>(Corner, FormulaSource::Shape{33});
  const std::vector<std::string> paths{folder.path() + "/hints"};
  {
    Job job(SingleProcess(), 1);
    Pager pager(source, 8 * kMiB);
    HintedPages pages(pager, Unversioned, paths, kMiB);
    Trace(job, pager, {{0.01, 0.01, 0.01}}, {}, {&pages, 2});
    pages.Save(pages.Commit());
  }
  Pager pager(source, 8 * kMiB);
  HintedPages pages(pager, Unversioned, paths, kMiB);
  const PageSet page_set = MakeGeometry(pager, *source, {})->TermsAt({}).pages;
  pages.Get({page_set, MortonCode({2, 0, 0})}, 3);
  AwaitPages(pager, 3);
  for (const int64_t y : {0, 1, 2})
    EXPECT_TRUE(pager.TryPin(page_set.PagesAt({.page = MortonCode({3, y, 0})}))) << y;
}

TEST(PrefetchHints, AreBoundedAndTheLongestUnseenGoFirst) {
  HintChanges fan;
  for (uint16_t to = 1; to <= 20; ++to) fan.added.push_back({.from = 1, .page = to, .moves = to});
  std::vector<Hint> hints = MergeHints({}, fan, 100);
  ASSERT_EQ(hints.size(), 8);
  EXPECT_EQ(hints[0].page, 20);
  hints = MergeHints(hints, {.added = {{.from = 2}, {.from = 3}}}, 3);
  EXPECT_EQ(hints.size(), 3);
  EXPECT_TRUE(hints[0].page == 20 && hints[1].from == 2 && hints[2].from == 3);

  HintGraph graph(4800);
  for (uint64_t node = 0; node < 10000; ++node) {
    graph.Add({node});
    if (node % 999 == 0) graph.Commit();
    ASSERT_LE(graph.bytes(), 4800);
  }
}

TEST(PrefetchHints, RunsThatSaveAtOnceLoseNone) {
  const ScratchFolder folder;
  const std::vector<std::string> paths{folder.path() + "/gone/hints", folder.path() + "/hints"};
  EXPECT_THAT(LoadHints(paths), IsEmpty());
  std::vector<std::jthread> runs;
  for (uint64_t run = 0; run < 4; ++run) {
    runs.emplace_back([&, run] {
      for (uint64_t turn = 0; turn < 5; ++turn) SaveHints(paths, {.added = {{5 * run + turn}}});
    });
  }
  runs.clear();
  EXPECT_EQ(LoadHints(paths).size(), 20);
}

TEST(PrefetchHints, OpenTheSampleOfVersion1) {
  const std::vector<Hint> hints =
      LoadHints(std::vector<std::string>{SLUICE_FORMATS "/hints-1/sample.hints"});
  ASSERT_EQ(hints.size(), 1);
  EXPECT_TRUE(hints[0].from == 11 && hints[0].page == 22 && hints[0].step_change == -1 &&
              hints[0].moves == 3);
}

TEST(PrefetchTracing, ChangesNoResultAtAnyBudget) {
  const auto source =
      std::make_shared<FormulaSource>(Swirl, FormulaSource::Shape{33, 4, {0, 0.5, 1}});
  const std::vector<Vec3> seeds = ScatteredSeeds(60);
  const Traced reference = Trace(source, seeds, {});
  for (const int64_t budget : {7000, 100'000, 8'000'000}) {
    Job job(SingleProcess(), 3);
    Pager pager(source, budget);
    HintedPages pages(pager, Unversioned, {}, kMiB);
    for (int run = 0; run < 2; ++run) {
      const Traced traced = Trace(job, pager, seeds, {}, {&pages, 6});
      EXPECT_TRUE(traced.points == reference.points && traced.times == reference.times);
      EXPECT_LE(traced.statistics.peak_cache_bytes - pages.bytes(), budget);
      pages.Commit();
    }
  }
}

}  // namespace
}  // namespace sluice
