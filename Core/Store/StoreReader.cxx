#include "Core/Store/StoreReader.h"

#include <algorithm>
#include <deque>

namespace sluice {
namespace {

struct LeasedManifest {
  Bytes sealed;
  std::unique_ptr<FileLock> lease;
};

std::unique_ptr<FileLock> TryLease(FileSystem& files, const std::string& snapshot) {
  try {
    return files.TryLock(snapshot, LockKind::kShared);
  } catch (const Error&) {
    return nullptr;
  }
}

// A writer may commit and clean up between our reading the manifest and leasing it. If the lease
// fails though the manifest stands, the snapshot was lost, and the data can still be read.
LeasedManifest ReadAndLease(FileSystem& files, const StorePaths& paths) {
  Bytes previous;
  for (;;) {
    Bytes sealed = ReadSealedFile(paths.kind().manifest, files, paths.manifest());
    const uint64_t commit = DecodeManifest(paths.kind(), sealed, paths.manifest()).commit;
    auto lease = TryLease(files, paths.Snapshot(commit));
    if (lease || sealed == previous) return {std::move(sealed), std::move(lease)};
    previous = std::move(sealed);
  }
}

// Walks one table in key order, with one block's entries in memory.
class Cursor {
 public:
  Cursor(StoreFiles& files, const TableInfo& table) : files_(files), table_(table) {}

  [[nodiscard]] Key key() const { return entries_.empty() ? table_.first_key : entries_[0].key; }
  [[nodiscard]] bool done() const { return entries_.empty() && next_block_ == table_.blocks; }

  TableEntry Pop() {
    Fill();
    const TableEntry entry = entries_.front();
    entries_.pop_front();
    Fill();
    return entry;
  }

 private:
  void Fill() {
    if (!entries_.empty() || done()) return;
    const auto block = TableReader(files_, table_).Entries(next_block_++);
    entries_.assign(block.begin(), block.end());
  }

  StoreFiles& files_;
  TableInfo table_;
  size_t next_block_ = 0;
  std::deque<TableEntry> entries_;
};

}  // namespace

StoreReader::StoreReader(Job& job, FileSystem& files, const StorePaths& named) {
  const std::string& path = named.manifest();
  Bytes shared;
  job.Together([&] {
    if (job.ranks().rank() != 0) return;
    const StorePaths paths = named.At(files.Resolve(path));
    LeasedManifest opened = ReadAndLease(files, paths);
    if (!files.Exists(paths.folder())) {
      throw Error("The data of ", Quoted(path), " is missing: there is no folder ",
                  Quoted(paths.folder()), ". Move, copy and rename the two together.");
    }
    lease_ = std::move(opened.lease);
    AppendSequence(shared, paths.manifest());
    Append(shared, opened.sealed);
  });
  shared = job.ranks().Broadcast(std::move(shared));
  ByteReader reader(shared);
  files_ = std::make_unique<StoreFiles>(files, named.At(reader.String()));
  manifest_ = DecodeManifest(named.kind(), reader.rest(), path);
  if (job.ranks().rank() == 0) files_->Count(reader.rest().size());
}

void StoreReader::CheckSteps(uint32_t count) const {
  for (uint32_t step = 0; step < count; ++step) {
    if (manifest_.steps.contains(step)) continue;
    throw CorruptData(files_->paths().manifest(), Text("it lacks step ", step));
  }
}

std::shared_ptr<const StepContents> StoreReader::Step(uint32_t step) const {
  const auto found = manifest_.steps.find(step);
  if (found == manifest_.steps.end()) return std::make_shared<StepContents>();
  return files_->Step(step, found->second);
}

std::optional<Bytes> StoreReader::Get(const Key& key) const {
  std::optional<Bytes> result;
  GetMany({&key, 1}, [&](size_t, ByteView value) { result.emplace(value.begin(), value.end()); });
  return result;
}

void StoreReader::GetMany(std::span<const Key> keys, const ValueFound& found) const {
  try {
    Lookup lookup(*files_);
    std::map<uint32_t, std::shared_ptr<const StepContents>> steps;
    for (size_t at = 0; at < keys.size(); ++at) {
      auto& step = steps[keys[at].step];
      if (!step) step = Step(keys[at].step);
      lookup.Add(at, keys[at], step->tables);
    }
    lookup.Read(found);
  } catch (const Error&) {
    files_->CloseAll();
    throw;
  }
}

void StoreReader::ForEachKey(uint32_t step,
                             const std::function<void(const TableEntry&)>& visit) const {
  const auto contents = Step(step);
  std::vector<Cursor> cursors;
  for (const TableInfo& table : contents->tables) cursors.emplace_back(*files_, table);

  // The top of the heap has the lowest key, and the newest table among equals.
  const auto later = [](const Cursor* a, const Cursor* b) {
    return a->key() != b->key() ? b->key() < a->key() : a < b;
  };
  std::vector<Cursor*> heap;
  for (Cursor& cursor : cursors) heap.push_back(&cursor);
  std::ranges::make_heap(heap, later);
  std::optional<Key> previous;
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, later);
    const TableEntry entry = heap.back()->Pop();
    if (entry.key != previous && entry.stored_bytes != 0) visit(entry);
    previous = entry.key;
    if (heap.back()->done()) {
      heap.pop_back();
    } else {
      std::ranges::push_heap(heap, later);
    }
  }
}

}  // namespace sluice
