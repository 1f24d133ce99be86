// A file system in memory that can fail at any operation, and lose what was not synced.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "Core/Base/FileSystem.h"

namespace sluice {

class FakeFileSystem final : public FileSystem {
 public:
  // From the n-th change on, every change fails as on a full disk; a write is first cut short.
  // With `removals_too`, as in a crash, nothing can be cleaned up either.
  void FailFrom(int64_t change, bool removals_too);
  [[nodiscard]] bool has_failed() const { return failed_; }
  // Ends the failures. After a power loss, only synced contents and synced names are left.
  void Recover(bool power_loss);

  // From now on, using any file but the manifest and those in the folder ends the program.
  void Confine(std::string manifest, std::string folder) {
    confined_to_ = {std::move(manifest), std::move(folder)};
  }

  [[nodiscard]] std::vector<std::string> Paths() const;
  Bytes& Contents(const std::string& path) { return names_.at(path)->bytes; }

  std::unique_ptr<ReadableFile> Open(const std::string& path) override;
  std::unique_ptr<WritableFile> Create(const std::string& path) override;
  std::unique_ptr<FileLock> TryLock(const std::string& path, LockKind kind) override;
  bool Exists(const std::string& path) override;
  std::string Resolve(const std::string& path) override { return path; }
  void Rename(const std::string& from, const std::string& to) override;
  bool Remove(const std::string& path) override;
  void CreateFolder(const std::string& path) override { folders_.insert(path); }
  std::vector<std::string> ListFolder(const std::string& path) override;
  void SyncFolder(const std::string& path) override;

 private:
  struct File {
    Bytes bytes;
    size_t synced = 0;
    int shared_locks = 0;
    bool locked = false;
  };
  class Reader;
  class Writer;
  class Lock;

  void Change(const std::string& path);
  void Touch(const std::string& path) const;

  std::map<std::string, std::shared_ptr<File>> names_;
  std::map<std::string, std::shared_ptr<File>> synced_names_;
  std::set<std::string> folders_;
  std::optional<std::pair<std::string, std::string>> confined_to_;
  int64_t changes_left_ = INT64_MAX;
  bool removals_fail_ = false;
  bool failed_ = false;
};

}  // namespace sluice
