// The right to change a store, and the order of operations that makes a change atomic.
#pragma once

#include <memory>

#include "Core/Store/Layout.h"

namespace sluice {

// One process holds it, however many write tables. Until Commit renames the manifest, readers and
// a restart after a crash see the old store. Without a commit, its files are removed at the end.
class Transaction {
 public:
  // Throws Error if the store has another writer, or its folder holds another store's data.
  Transaction(FileSystem& files, StorePaths paths);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  [[nodiscard]] const StorePaths& paths() const { return paths_; }
  [[nodiscard]] const std::string& draft() const { return draft_; }
  // The commit's id, which every file written for this transaction must have in its name.
  [[nodiscard]] uint64_t commit() const { return commit_; }

  // Every file that `manifest` names must already be synced. After committing, it removes the files
  // that neither this commit nor one with readers needs. If it only adds steps to a manifest, that
  // is `extended`, and the clean-up then avoids work that grows with the number of steps.
  void Commit(const Manifest& manifest, const Manifest* extended);

  // Saves `manifest` as the draft, which no reader sees and any later commit removes. If it has
  // steps, their files outlive this transaction.
  void Checkpoint(const Manifest& manifest);

 private:
  void RemoveOwnFiles();
  void CollectGarbage(const Manifest& current, const Manifest* extended);
  // Returns false if a reader has it.
  bool RemoveSnapshot(uint64_t commit);

  FileSystem& files_;
  StorePaths paths_;
  std::string draft_;
  uint64_t commit_ = RandomId();
  bool made_folder_;
  bool committed_ = false;
  bool has_empty_draft_ = false;
  std::unique_ptr<FileLock> lock_;
};

}  // namespace sluice
