#include <gtest/gtest.h>
// RapidCheck needs GoogleTest first.
#include <rapidcheck/gtest.h>

#include "Core/Store/BloomFilter.h"
#include "Testing/Unit/StoreFixture.h"

namespace sluice {
namespace {

class Store : public testing::Test, public StoreFixture {};

template <class T>
T Below(T limit) {
  return *rc::gen::resize(100, rc::gen::inRange<T>(0, limit));
}

Key AnyKey() { return {Below(3U), Below(2U), Below(2U), Below<uint64_t>(12)}; }

void ChangeAtRandom(StoreWriter& writer, Model& model) {
  const Key key = AnyKey();
  const auto value = *rc::gen::arbitrary<std::string>();
  const int action = Below(4);
  if (action == 0) {
    writer.Delete(key);
    model.erase(key);
  } else if (action == 1) {
    const auto found = writer.Get(key);
    RC_ASSERT(found.has_value() == model.contains(key));
    if (found) RC_ASSERT(AsText(*found) == model[key]);
  } else {
    action == 2 ? writer.Put(key, AsBytes(value)) : writer.PutInOrder(key, AsBytes(value));
    model[key] = value;
  }
}

RC_GTEST_PROP(StoreProperty, BehavesAsAMapOverCommitsAbortsAndCompactions, ()) {
  StoreFixture store;
  store.Write(WriteMode::kReplace, {});
  Model committed;
  for (int round = Below(8); round >= 0; --round) {
    const bool replaces = Below(6) == 0;
    Model model = replaces ? Model() : committed;
    {
      StoreWriter writer(store.job, store.disk, kStorePaths,
                         {replaces ? WriteMode::kReplace : WriteMode::kUpdate}, Below(2000));
      for (int change = Below(60); change > 0; --change) ChangeAtRandom(writer, model);
      if (Below(5) > 0) {
        writer.Commit(store.job, "");
        committed = model;
      }
    }
    if (Below(4) == 0) Compact(store.job, store.disk, kStorePaths);

    const StoreReader reader = store.Open();
    RC_ASSERT(ContentsOf(reader) == committed);
    std::vector<Key> keys(40);
    std::ranges::generate(keys, AnyKey);
    size_t found = 0;
    reader.GetMany(keys, [&](size_t at, ByteView value) {
      RC_ASSERT(AsText(value) == committed.at(keys[at]));
      ++found;
    });
    RC_ASSERT(static_cast<int64_t>(found) ==
              std::ranges::count_if(keys, [&](const Key& key) { return committed.contains(key); }));
  }
}

TEST_F(Store, CompactionLeavesOneTableAStep) {
  Write(WriteMode::kReplace, Numbered(0, 3000, "old"));
  Write(WriteMode::kUpdate, Numbered(0, 1500, "new"));
  Write(WriteMode::kUpdate, Numbered(1, 10, "later"));
  const Model before = ContentsOf(Open());
  ASSERT_EQ(Tables().size(), 3);
  Compact(job, disk, kStorePaths);
  EXPECT_EQ(Tables().size(), 2);
  EXPECT_EQ(ContentsOf(Open()), before);
}

TEST_F(Store, NeighboursAreReadTogether) {
  const Model values = Numbered(0, 500, "value");
  Write(WriteMode::kReplace, values);
  const StoreReader reader = Open();
  std::vector<Key> keys;
  for (const auto& [key, value] : values) keys.push_back(key);
  ASSERT_TRUE(reader.Get(keys[0]));
  const int64_t before = reader.files().counts().reads;
  reader.GetMany(keys, [](size_t, ByteView) {});
  EXPECT_EQ(reader.files().counts().reads - before, 1);
}

TEST_F(Store, TablesOfOtherPartitionsAreNotOpened) {
  Write(WriteMode::kReplace, Numbered(0, 10, "near"));
  const std::vector<std::string> near = Tables();
  // Its key range spans the first table's, but its range of blocklets does not.
  Write(WriteMode::kUpdate, {{{0, 0, 0, 100}, "far"}, {{0, 0, 1, 100}, "far"}});
  Write(WriteMode::kUpdate, {{{0, 0, 1, 5}, "other array"}});
  for (const std::string& table : Tables()) {
    if (table != near[0]) disk.Contents(table).clear();
  }
  EXPECT_EQ(AsText(Open().Get({0, 0, 0, 5}).value()), "near5");
}

TEST_F(Store, BloomFilterPassesItsKeysAndFewOthers) {
  BloomFilter filter(Bytes(BloomFilter::BytesFor(1024)));
  for (uint64_t at = 0; at < 1024; ++at) filter.Add(HashOf(Key{0, 0, 0, at}));
  int others = 0;
  for (uint64_t at = 0; at < 100'000; ++at) {
    const bool passes = filter.MayHold(HashOf(Key{0, 0, 0, at}));
    ASSERT_TRUE(passes || at >= 1024);
    others += passes && at >= 1024 ? 1 : 0;
  }
  EXPECT_LT(others, 1500);
}

TEST_F(Store, ATableThatOutgrowsItsDirectoryIsContinuedInAnother) {
  StoreWriter writer(job, disk, kStorePaths, {WriteMode::kReplace});
  for (uint32_t array = 0; array < 1500; ++array) writer.PutInOrder({0, 0, array, 0}, AsBytes("x"));
  writer.Commit(job, "");
  EXPECT_EQ(Tables().size(), 2);
  EXPECT_EQ(ContentsOf(Open()).size(), 1500);
}

TEST_F(Store, AReaderKeepsItsViewUntilItCloses) {
  const Model first = Numbered(0, 100, "first");
  Write(WriteMode::kReplace, first);
  {
    const StoreReader reader = Open();
    Write(WriteMode::kUpdate, Numbered(0, 50, "second"));
    Compact(job, disk, kStorePaths);
    Write(WriteMode::kReplace, Numbered(0, 5, "third"));
    EXPECT_EQ(ContentsOf(reader), first);
    EXPECT_EQ(Tables().size(), 2);
  }
  Write(WriteMode::kUpdate, {});
  EXPECT_EQ(Tables().size(), 1);
}

TEST_F(Store, ASecondWriterIsRefused) {
  StoreWriter first(job, disk, kStorePaths, {WriteMode::kReplace});
  first.PutInOrder({}, AsBytes("mine"));
  EXPECT_THAT([&] { Write(WriteMode::kReplace, {}); }, ThrowsError("another writer"));
  first.Commit(job, "");
  EXPECT_EQ(ContentsOf(Open()).size(), 1);
}

TEST_F(Store, OtherPeoplesFilesInTheFolderStay) {
  Write(WriteMode::kReplace, Numbered(0, 5, "a"));
  const std::vector<std::string> names{"notes.txt", "results.table", "0123456789abcdef.table",
                                       "0123456789abcdef-0-0.table.bak",
                                       "0123456789abcdeg.pending"};
  for (const std::string& name : names) disk.Create("/data/run_blocklets/" + name);
  Write(WriteMode::kReplace, Numbered(0, 5, "b"));
  EXPECT_THAT(disk.ListFolder("/data/run_blocklets"), testing::IsSupersetOf(names));
}

TEST_F(Store, AStepFileThatNamesOneFileTwiceIsRefused) {
  for (const bool names_itself : {false, true}) {
    Write(WriteMode::kReplace, Numbered(0, 500, "a"));
    Manifest manifest = Open().manifest();
    StepRef& ref = manifest.steps.at(0);
    StepContents step = *Open().Step(0);
    TableInfo twin = step.tables[0];
    twin.blocks = 8;
    if (names_itself) twin.file = ref.file;
    step.tables.push_back(twin);
    ref.checksum = SealChecksum(disk.Contents(kStorePaths.Step(ref.file)) = EncodeStep(step));
    disk.Contents(kStorePath) = EncodeManifest(kBlockletKind, manifest);
    EXPECT_THAT([&] { ContentsOf(Open()); }, ThrowsError(kStorePaths.Table(twin.file)));
  }
}

TEST_F(Store, ANewerVersionIsNamed) {
  Write(WriteMode::kReplace, {});
  disk.Contents(kStorePath)[8] = std::byte{3};
  EXPECT_THAT([&] { Open(); }, ThrowsError("format version 3"));
  EXPECT_THAT([&] { Write(WriteMode::kUpdate, {}); }, ThrowsError("format version 3"));
}

}  // namespace
}  // namespace sluice
