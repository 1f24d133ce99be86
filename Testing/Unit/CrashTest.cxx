#include "Testing/Support/SampleData.h"
#include "Testing/Support/ScratchFolder.h"
#include "Testing/Unit/StoreFixture.h"

namespace sluice {
namespace {

enum class Fault { kFullDisk, kKilled, kPowerLoss };

class Crash : public testing::TestWithParam<std::tuple<SampleKind, Fault>> {
 protected:
  using Change = std::function<void(const SampleData&, StoreFixture&)>;

  // Makes `change` fail at each of its operations in turn, and returns how many there are.
  static int64_t AtEveryOperation(const Versions& old, const Versions& wanted,
                                  const Change& change) {
    const auto [kind, fault] = GetParam();
    for (int64_t operation = 0;; ++operation) {
      SCOPED_TRACE(operation);
      StoreFixture store;
      const SampleData data(store.job, store.disk, "/data", kind);
      for (const auto& [time, version] : old) data.Write(WriteMode::kUpdate, {time}, version);
      const std::vector<std::string> before = store.disk.Paths();

      store.disk.FailFrom(operation, fault != Fault::kFullDisk);
      bool reported = false;
      try {
        change(data, store);
      } catch (const Error& failure) {
        EXPECT_THAT(failure.what(), testing::HasSubstr("No space left"));
        reported = true;
      }
      EXPECT_EQ(reported, store.disk.has_failed());
      store.disk.Recover(fault == Fault::kPowerLoss);

      const Versions found = data.Read();
      EXPECT_TRUE(found == wanted || (reported && found == old));
      EXPECT_TRUE(fault != Fault::kFullDisk || found == wanted || store.disk.Paths() == before);
      ExpectTheNextWriterToClearUp(data, store);
      if (!reported || HasFailure()) return operation;
    }
  }

  const Versions old_{{0, 1}, {1, 2}};

 private:
  static void ExpectTheNextWriterToClearUp(const SampleData& data, StoreFixture& store) {
    data.Write(WriteMode::kReplace, {5}, 9);
    const uint64_t commit = StoreReader(store.job, store.disk, data.paths()).manifest().commit;
    for (const std::string& name : store.disk.ListFolder(data.paths().folder())) {
      EXPECT_TRUE(name == "writer.lock" || data.paths().CommitOf(name) == commit) << name;
    }
  }
};

TEST_P(Crash, ACreationLeavesNothingOrAll) {
  const auto create = [](const SampleData& data, auto&) {
    data.Write(WriteMode::kCreate, {0, 1}, 3);
  };
  EXPECT_GT(AtEveryOperation({}, {{0, 3}, {1, 3}}, create), 20);
}

TEST_P(Crash, AnOverwriteLeavesTheOldDataOrTheNew) {
  const auto replace = [](const SampleData& data, auto&) {
    data.Write(WriteMode::kReplace, {2}, 3);
  };
  EXPECT_GT(AtEveryOperation(old_, {{2, 3}}, replace), 15);
}

TEST_P(Crash, AnAppendLeavesTheOldDataOrTheNew) {
  const auto append = [](const SampleData& data, auto&) {
    data.Write(WriteMode::kUpdate, {1, 2}, 3);
  };
  EXPECT_GT(AtEveryOperation(old_, {{0, 1}, {1, 3}, {2, 3}}, append), 20);
}

TEST_P(Crash, ACompactionLosesNothing) {
  const auto compact = [](const SampleData& data, StoreFixture& store) {
    Compact(store.job, store.disk, data.paths());
  };
  EXPECT_GT(AtEveryOperation(old_, old_, compact), 8);
}

INSTANTIATE_TEST_SUITE_P(CrashFaults, Crash,
                         testing::Combine(testing::ValuesIn(kSampleKinds),
                                          testing::Values(Fault::kFullDisk, Fault::kKilled,
                                                          Fault::kPowerLoss)));

TEST(CrashWriters, ASecondOneIsRefusedAndDoesNoHarm) {
  for (const StoreKind* kind : kStoreKinds) {
    StoreFixture store;
    const SampleData data(store.job, store.disk, "/data", *kind);
    data.Write(WriteMode::kCreate, {0}, 1);
    const StoreWriter first(store.job, store.disk, data.paths(), {});
    EXPECT_THAT([&] { data.Write(WriteMode::kReplace, {0}, 2); }, ThrowsError("another writer"));
    EXPECT_THAT([&] { Compact(store.job, store.disk, data.paths()); },
                ThrowsError("another writer"));
    EXPECT_EQ(data.Read(), (Versions{{0, 1}}));
  }
}

TEST(CrashWriters, ALinkInTheFolderIsNotWrittenThrough) {
  const ScratchFolder folder;
  Job job(SingleProcess(), 1);
  const SampleData data(job, LocalFileSystem(), folder.path(), kBlockletKind);
  data.Write(WriteMode::kCreate, {0}, 1);
  const std::string lock = data.paths().WriterLock();
  std::filesystem::remove(lock);
  std::filesystem::create_symlink("../outside", lock);
  EXPECT_THAT([&] { data.Write(WriteMode::kReplace, {0}, 2); }, ThrowsError(lock));
  EXPECT_FALSE(std::filesystem::exists(folder.path() + "/outside"));
}

}  // namespace
}  // namespace sluice
