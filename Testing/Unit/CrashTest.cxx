#include "Testing/Unit/StoreFixture.h"

namespace sluice {
namespace {

enum class Fault { kFullDisk, kKilled, kPowerLoss };

class Crash : public testing::TestWithParam<Fault> {
 protected:
  const Model old_ =
      Merged(Merged(Numbered(0, 40, "a"), Numbered(0, 20, "b")), Numbered(1, 9, "c"));

  // Makes `change` fail at each of its operations in turn.
  void AtEveryOperation(const Model& wanted, const std::function<void(StoreFixture&)>& change) {
    for (int64_t operation = 0;; ++operation) {
      SCOPED_TRACE(operation);
      StoreFixture store;
      store.Write(WriteMode::kReplace, Numbered(0, 40, "a"));
      store.Write(WriteMode::kUpdate, Merged(Numbered(0, 20, "b"), Numbered(1, 9, "c")));
      const std::vector<std::string> before = store.disk.Paths();

      store.disk.FailFrom(operation, GetParam() != Fault::kFullDisk);
      bool reported = false;
      try {
        change(store);
      } catch (const Error& failure) {
        EXPECT_THAT(failure.what(), testing::HasSubstr("No space left"));
        reported = true;
      }
      ASSERT_EQ(reported, store.disk.has_failed());
      store.disk.Recover(GetParam() == Fault::kPowerLoss);

      const Model found = ContentsOf(store.Open());
      ASSERT_TRUE(found == wanted || (reported && found == old_));
      if (GetParam() == Fault::kFullDisk && found != wanted) {
        EXPECT_EQ(store.disk.Paths(), before);
      }
      // The next writer works, and clears up.
      store.Write(WriteMode::kReplace, Numbered(0, 1, "d"));
      EXPECT_EQ(store.Tables().size(), 1);
      if (reported) continue;
      EXPECT_GT(operation, 8);
      return;
    }
  }
};

TEST_P(Crash, AnOverwriteLeavesTheOldStoreOrTheNew) {
  const Model next = Numbered(2, 30, "new");
  AtEveryOperation(next, [&](StoreFixture& store) { store.Write(WriteMode::kReplace, next); });
}

TEST_P(Crash, AnAppendLeavesTheOldStoreOrTheNew) {
  const Model added = Numbered(2, 30, "new");
  AtEveryOperation(Merged(old_, added),
                   [&](StoreFixture& store) { store.Write(WriteMode::kUpdate, added); });
}

TEST_P(Crash, ACompactionLosesNothing) {
  AtEveryOperation(old_, [](StoreFixture& store) { Compact(store.job, store.disk, kStorePaths); });
}

INSTANTIATE_TEST_SUITE_P(CrashFaults, Crash,
                         testing::Values(Fault::kFullDisk, Fault::kKilled, Fault::kPowerLoss));

TEST(CrashDamage, EveryFlippedByteAndTruncationGivesAnErrorOrTheRightAnswer) {
  StoreFixture store;
  store.Write(WriteMode::kReplace, Numbered(0, 6, "a"));
  store.Write(WriteMode::kUpdate, Numbered(0, 3, "b"));
  const Model right = ContentsOf(store.Open());
  int errors = 0;
  const auto check = [&](const std::string& path) {
    try {
      EXPECT_EQ(ContentsOf(store.Open()), right) << path;
    } catch (const Error& failure) {
      EXPECT_THAT(failure.what(), testing::HasSubstr(path));
      ++errors;
    }
  };
  for (const std::string& path : store.disk.Paths()) {
    Bytes& bytes = store.disk.Contents(path);
    const Bytes whole = bytes;
    for (size_t at = 0; at < whole.size(); ++at) {
      bytes[at] ^= std::byte{1} << (at % 8);
      check(path);
      bytes.resize(at);
      check(path);
      bytes = whole;
    }
  }
  EXPECT_GT(errors, 800);
}

}  // namespace
}  // namespace sluice
