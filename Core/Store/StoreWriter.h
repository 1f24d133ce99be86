// Writes a key-value store from any number of ranks, as one atomic commit.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "Core/Store/MemTable.h"
#include "Core/Store/StoreReader.h"
#include "Core/Store/TableWriter.h"
#include "Core/Store/Transaction.h"

namespace sluice {

enum class WriteMode {
  kReplace,  // Start empty; the old store stays whole until the commit.
  kUpdate,   // Start from the store's contents, if it exists.
  kCreate,   // Start empty, and refuse a store that exists.
};

struct WriteIntent {
  WriteMode mode = WriteMode::kReplace;
  // Identifies the input and options of the write. If it is not empty, checkpoints are kept under
  // it.
  std::string checkpoint_key;
  // Start from the last checkpoint. If there is none, kCreate starts from the store's contents.
  bool resumes = false;
};

// Each rank writes its own tables, from one thread at a time. If two ranks change one key, the
// higher rank wins. Destroying a writer before Commit leaves the store as it was.
class StoreWriter {
 public:
  // Collective. Throws Error if the store has another writer.
  StoreWriter(Job& job, FileSystem& files, const StorePaths& named, const WriteIntent& intent,
              int64_t memtable_bytes = 32 * kMiB);

  // What is being updated; null for a new store.
  [[nodiscard]] const StoreReader* base() const { return base_.get(); }

  [[nodiscard]] uint64_t commit() const { return next_id_.commit; }

  // Put, Delete and Get may throw on one rank alone, so they belong inside Job::Together.
  void Put(const Key& key, ByteView value);
  void Delete(const Key& key);
  // Sees the base and this rank's changes.
  std::optional<Bytes> Get(const Key& key);
  // Put without the memtable, for bulk data. A key out of ascending order starts a new table.
  void PutInOrder(const Key& key, ByteView value);
  // Creates one of a step's bulk files, which must be filled before the next call. Together the
  // ranks must write every file number below the `bulk_files` that is given to SetStepMetadata.
  WritableFile& CreateBulkFile(uint32_t step, uint32_t file);

  // Only rank 0's calls of these two change the store, but Get heeds its own rank's DropBaseStep.
  void DropBaseStep(uint32_t step) { dropped_.insert(step); }
  void SetStepMetadata(uint32_t step, std::string metadata, uint32_t bulk_files = 0);

  // Collective. Makes the steps so far durable, for a later writer to resume from. They must be
  // whole, and must not be changed again.
  void Checkpoint(Job& job, const std::string& metadata);

  // Collective, and the last call.
  void Commit(Job& job, const std::string& metadata);

 private:
  // Bounds the descriptors held, while syncs overlap with later writing.
  static constexpr size_t kMaxUnsyncedFiles = 16;

  void Change(const Key& key, MemTable::Change change);
  void FlushMemTable();
  void AddToTable(const Key& key, std::optional<ByteView> value);
  void FinishTable();
  void SyncAllBut(size_t count);
  [[nodiscard]] StepContents BaseStep(uint32_t step) const;
  Bytes ChooseBase(const WriteIntent& intent, const std::string& path);
  void WriteStepFiles(Job& job, const std::string& metadata);
  void WriteStepFile(uint32_t step, std::span<const TableInfo> added);
  FileId NextFileId() { return {next_id_.commit, next_id_.rank, next_id_.serial++}; }

  FileSystem& files_;
  std::unique_ptr<Transaction> transaction_;  // On rank 0.
  std::unique_ptr<StoreReader> base_;
  Manifest manifest_;  // On rank 0: the base, and the step files written since.
  std::string checkpoint_key_;
  bool only_adds_steps_ = false;
  std::optional<StorePaths> paths_;
  FileId next_id_;
  int64_t memtable_bytes_;
  MemTable memtable_;
  std::optional<TableWriter> table_;
  std::deque<std::unique_ptr<WritableFile>> unsynced_;
  std::vector<TableInfo> tables_;
  std::set<uint32_t> dropped_;
  std::map<uint32_t, std::pair<std::string, uint32_t>> step_metadata_;
  bool has_bulk_files_ = false;
};

}  // namespace sluice
