#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <unistd.h>

#include <numeric>

#include "Core/Base/Environment.h"
#include "Core/Caching/LocalTier.h"
#include "Core/Caching/TierChain.h"
#include "Core/Remote/Url.h"
#include "Testing/Support/SampleBlobs.h"
#include "Testing/Support/ScratchFolder.h"

namespace sluice {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

bool Has(Tier& tier, uint64_t number) {
  const SampleTally tally = GetSamples(tier, number, 1);
  EXPECT_EQ(tally.wrong, 0);
  return tally.right > 0;
}

std::unique_ptr<Tier> Open(const ScratchFolder& folder, int64_t limit) {
  return OpenLocalTier(folder.path(), limit, [](const std::string& why) { ADD_FAILURE() << why; });
}

// Returns how many came from the origin.
int64_t Read(TierChain& chain, uint64_t first, uint64_t count) {
  std::vector<BlobId> ids;
  for (uint64_t at = 0; at < count; ++at) ids.push_back(SampleId(first + at));
  int64_t fetched = 0;
  std::vector<int> deliveries(count);
  chain.Read(
      ids,
      [&](size_t at, ByteView bytes) {
        EXPECT_TRUE(std::ranges::equal(bytes, SampleBlob(first + at)));
        ++deliveries[at];
      },
      [&](std::span<const size_t> positions, const TierChain::Deliver& deliver) {
        fetched += std::ssize(positions);
        for (const size_t at : positions) deliver(at, SampleBlob(first + at));
      });
  EXPECT_THAT(deliveries, testing::Each(1));
  return fetched;
}

TEST(Tier, GivesBackWhatWasPutOrNothingAndKeepsItsLimit) {
  EXPECT_TRUE(rc::check([] {
    const ScratchFolder folder;
    for (int opening = 0; opening < 3; ++opening) {
      const int64_t limit = *rc::gen::inRange<int64_t>(kMinTierBytes, 100'000);
      const auto tier = Open(folder, limit);
      for (int batch = 0; batch < 4; ++batch) {
        const auto numbers =
            *rc::gen::container<std::vector<uint64_t>>(rc::gen::inRange(0UL, 60UL));
        PutSamples(*tier, numbers);
        RC_ASSERT(folder.BytesUsed() <= limit);
        if (!numbers.empty()) RC_ASSERT(Has(*tier, numbers.back()));
        for (uint64_t number = 0; number < 60; ++number) Has(*tier, number);
      }
    }
  }));
}

TEST(Tier, AClaimHoldsOthersOffUntilItIsAbandonedOrMet) {
  const ScratchFolder folder;
  const auto one = Open(folder, kMiB);
  const auto other = Open(folder, kMiB);
  const std::array ids{SampleId(1), SampleId(2), SampleId(3)};
  EXPECT_THAT(one->Claim(std::span(ids).first(2), 0), ElementsAre(0, 1));
  EXPECT_THAT(other->Claim(ids, 0), ElementsAre(2));
  PutSamples(*one, {1});
  one->Abandon(std::span(ids).first(2));
  EXPECT_THAT(other->Claim(ids, 0), ElementsAre(1));
  EXPECT_THAT(other->Claim(ids, other->Mark()), ElementsAre(0));
}

TEST(Tier, SharersFetchEachBlobOnceAndNeverTakeEvictionForDamage) {
  for (const int64_t limit : {8 * kMiB, kMinTierBytes}) {
    const ScratchFolder folder;
    std::atomic<int64_t> fetched = 0;
    std::vector<std::jthread> sharers(4);
    for (std::jthread& sharer : sharers) {
      sharer = std::jthread([&] {
        TierChain chain({.ssd = {folder.path(), limit}});
        chain.Open();
        for (uint64_t first = 0; first < 600; first += 20) fetched += Read(chain, first, 30);
        chain.Flush();
        EXPECT_THAT(chain.Trouble(TierChain::kSsd), IsEmpty());
      });
    }
    sharers.clear();
    EXPECT_TRUE(limit == kMinTierBytes ? fetched > 610 : fetched == 610) << fetched;
  }
}

TEST(Tier, WhatIsInUseOutlivesWhatPassesThrough) {
  const ScratchFolder folder;
  TierChain chain({.ssd = {folder.path(), kMiB / 4}});
  chain.Open();
  int64_t favourites_fetched = 0;
  for (uint64_t first = 100; first < 1100; first += 10) {
    favourites_fetched += Read(chain, 0, 10);
    Read(chain, first, 10);
    chain.Flush();
  }
  EXPECT_EQ(favourites_fetched, 10);
  EXPECT_EQ(Read(chain, 100, 10), 10);
}

TEST(Tier, OpensTheSampleOfVersion1) {
  const ScratchFolder folder;
  const std::string ours = Text(folder.path(), "/sluice-", geteuid());
  std::filesystem::copy(SLUICE_FORMATS "/tier-1", ours);
  std::filesystem::permissions(ours, std::filesystem::perms::owner_all);
  const auto tier = Open(folder, kMinTierBytes);
  EXPECT_TRUE(Has(*tier, 1) && Has(*tier, 2) && !Has(*tier, 3));
}

TEST(TierNames, VariablesAreExpandedWithoutAShell) {
  setenv("SLUICE_A", "x $SLUICE_A", 1);
  setenv("HOME", "/h", 1);
  EXPECT_EQ(ExpandVariables("~/$SLUICE_A/${SLUICE_A}b/~"), "/h/x $SLUICE_A/x $SLUICE_Ab/~");
  EXPECT_EQ(ExpandVariables("~a/$$b/$(c)/`d`/${/$"), "~a/$b/$(c)/`d`/${/$");
  EXPECT_THROW(ExpandVariables("$SLUICE_UNSET/cache"), Error);
}

TEST(TierNames, AddressesAsUsersPasteThem) {
  EXPECT_EQ(RedisAddress::Parse(" REDIS://node7/\n"), (RedisAddress{"node7", 6379, 0}));
  EXPECT_EQ(RedisAddress::Parse("redis://[::1]:7000/3"), (RedisAddress{"::1", 7000, 3}));
  for (const char* bad : {"redis://", "redis://:1", "redis://a:0", "redis://a:99999", "redis://a/b",
                          "rediss://a", "redis://a?password=b"}) {
    EXPECT_THROW(RedisAddress::Parse(bad), Error) << bad;
  }
  EXPECT_FALSE(Url::Parse("/data/http://a", "", ""));
  const Url url = Url::Parse("HTTPS://a:1/b@c d?e=f#g", "", "").value_or(Url());
  EXPECT_EQ(url.WithoutQuery() + url.query, "https://a:1/b@c d?e=f");
  EXPECT_EQ(EncodeUrlText("/a b%20%\r\n"), "/a%20b%20%25%0D%0A");
}

}  // namespace
}  // namespace sluice
