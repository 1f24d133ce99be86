#include <unistd.h>

#include "Core/Base/Environment.h"
#include "Core/Caching/HintFile.h"
#include "Core/Caching/LocalTier.h"
#include "Core/Inspection/Verification.h"
#include "Testing/Support/SampleBlobs.h"
#include "Testing/Support/SampleData.h"
#include "Testing/Support/ScratchFolder.h"
#include "Testing/Unit/StoreFixture.h"

namespace sluice {
namespace {

// For each file.
uint64_t DamageTrials() { return EnvironmentVariable("SLUICE_STRESS").empty() ? 100 : 1000; }

// Flips a bit, scrambles a byte or truncates.
Bytes Damaged(Bytes bytes, uint64_t trial) {
  const size_t at = Mix(trial + 1) % bytes.size();
  if (trial % 3 == 2) {
    bytes.resize(at);
  } else {
    bytes[at] ^= static_cast<std::byte>(trial % 3 == 0 ? 1 << trial % 8 : 1 + Mix(~trial) % 255);
  }
  return bytes;
}

TEST(DamageOfFiles, ToADataSetGivesAnErrorThatNamesTheFileOrTheRightAnswerAndVerifyFindsIt) {
  for (const SampleKind& kind : kSampleKinds) {
    StoreFixture store;
    const SampleData data(store.job, store.disk, "/data", kind);
    const Versions right{{0, 0}, {1, 1}, {2, 2}};
    for (const auto& [time, version] : right) data.Write(WriteMode::kUpdate, {time}, version);
    const Origin origin{{std::shared_ptr<void>(), &store.disk}, data.paths().manifest()};
    ASSERT_THAT(Verify(store.job, origin).damaged, testing::IsEmpty());
    for (const std::string& path : store.disk.Paths()) {
      const Bytes whole = store.disk.Contents(path);
      for (uint64_t trial = 0; !whole.empty() && trial < DamageTrials(); ++trial) {
        SCOPED_TRACE(Text(path, ", trial ", trial));
        store.disk.Contents(path) = Damaged(whole, trial);
        try {
          ASSERT_EQ(data.Read(), right);
        } catch (const Error& failure) {
          ASSERT_THAT(failure.what(), testing::HasSubstr(path));
        }
        ASSERT_THAT(Verify(store.job, origin).damaged,
                    testing::Contains(testing::Field(&Damage::file, path)));
      }
      store.disk.Contents(path) = whole;
    }
  }
}

TEST(DamageOfFiles, EveryFlippedByteAndTruncationGivesAnErrorOrTheRightAnswer) {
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

TEST(DamageOfFiles, ToAHintFileLosesAllItsHints) {
  const ScratchFolder folder;
  const std::array paths{folder.path() + "/hints"};
  SaveHints(paths, {{}, {{1, 2}, {3, 4, 1}}});
  ASSERT_EQ(LoadHints(paths).size(), 2);
  const Bytes whole = folder.Read("hints");
  for (uint64_t trial = 0; trial < DamageTrials(); ++trial) {
    folder.Write("hints", Damaged(whole, trial));
    ASSERT_THAT(LoadHints(paths), testing::IsEmpty()) << trial;
  }
}

class DamageToATier : public testing::Test {
 protected:
  static constexpr uint64_t kBlobs = 60;  // Which go round the ring more than once.

  // It must give no wrong blob, and then work again.
  void ExpectItToMend() const {
    const auto tier = Open();
    EXPECT_EQ(GetSamples(*tier, 0, 2 * kBlobs).wrong, 0);
    PutSamples(*tier, {1000, 1001});
    EXPECT_EQ(GetSamples(*tier, 1000, 2).right, 2);
  }

  // Returns its two files after more blobs.
  [[nodiscard]] std::array<Bytes, 2> Fill(uint64_t first) const {
    const auto tier = Open();
    for (uint64_t number = first; number < first + kBlobs; ++number) PutSamples(*tier, {number});
    return {folder_.Read(names_[0]), folder_.Read(names_[1])};
  }

  void Restore(const std::array<Bytes, 2>& files) const {
    for (size_t file = 0; file < 2; ++file) folder_.Write(names_[file], files[file]);
  }

 private:
  [[nodiscard]] std::unique_ptr<Tier> Open() const {
    return OpenLocalTier(folder_.path(), 64 << 10, [](const std::string&) {});
  }

  ScratchFolder folder_;
  std::array<std::string, 2> names_{Text("sluice-", geteuid(), "/index-1"),
                                    Text("sluice-", geteuid(), "/pages-1")};
};

TEST_F(DamageToATier, ByFlipsAndTruncations) {
  const std::array<Bytes, 2> whole = Fill(0);
  for (uint64_t trial = 0; trial < 2 * DamageTrials() && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    std::array<Bytes, 2> files = whole;
    files[trial % 2] = Damaged(files[trial % 2], trial / 2);
    Restore(files);
    ExpectItToMend();
  }
}

// A tier is never synced, so after a power loss or a short write any sector may be an older one.
TEST_F(DamageToATier, ByLostWrites) {
  constexpr size_t kSectorBytes = 512;
  const std::array<Bytes, 2> older = Fill(0);
  const std::array<Bytes, 2> newer = Fill(kBlobs);
  for (uint64_t trial = 0; trial < DamageTrials() && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    std::array<Bytes, 2> files = newer;
    for (size_t file = 0; file < 2; ++file) {
      for (size_t at = 0; at < std::min(older[file].size(), newer[file].size()); ++at) {
        if (Mix(Mix(2 * trial + file) + at / kSectorBytes) % 3 == 0)
          files[file][at] = older[file][at];
      }
    }
    Restore(files);
    ExpectItToMend();
  }
}

}  // namespace
}  // namespace sluice
