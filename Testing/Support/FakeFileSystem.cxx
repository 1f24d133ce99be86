#include "Testing/Support/FakeFileSystem.h"

#include <algorithm>

namespace sluice {
namespace {

std::string FolderOf(const std::string& path) { return path.substr(0, path.rfind('/')); }

}  // namespace

class FakeFileSystem::Reader final : public ReadableFile {
 public:
  Reader(std::shared_ptr<File> file, std::string path)
      : file_(std::move(file)), path_(std::move(path)) {}
  [[nodiscard]] uint64_t Size() const override { return file_->bytes.size(); }
  void Read(uint64_t offset, ByteSpan out) const override {
    if (offset > Size() || out.size() > Size() - offset)
      throw CorruptData(path_, "it is truncated");
    std::copy_n(file_->bytes.data() + offset, out.size(), out.data());
  }
  void WillRead(uint64_t /*offset*/, uint64_t /*bytes*/) const override {}

 private:
  std::shared_ptr<File> file_;
  std::string path_;
};

class FakeFileSystem::Writer final : public WritableFile {
 public:
  Writer(FakeFileSystem& disk, std::string path)
      : disk_(disk), file_(disk.names_.at(path)), path_(std::move(path)) {}
  void Append(ByteView bytes) override {
    sluice::Append(file_->bytes, bytes.first(bytes.size() / 2));
    disk_.Change(path_);
    sluice::Append(file_->bytes, bytes.subspan(bytes.size() / 2));
  }
  void SyncAndClose() override {
    disk_.Change(path_);
    file_->synced = file_->bytes.size();
  }

 private:
  FakeFileSystem& disk_;
  std::shared_ptr<File> file_;
  std::string path_;
};

class FakeFileSystem::Lock final : public FileLock {
 public:
  Lock(std::shared_ptr<File> file, LockKind kind) : file_(std::move(file)) {
    kind == LockKind::kShared ? void(++file_->shared_locks) : void(file_->locked = true);
  }
  ~Lock() override { file_->locked ? void(file_->locked = false) : void(--file_->shared_locks); }

 private:
  std::shared_ptr<File> file_;
};

void FakeFileSystem::FailFrom(int64_t change, bool removals_too) {
  changes_left_ = change;
  removals_fail_ = removals_too;
  failed_ = false;
}

void FakeFileSystem::Recover(bool power_loss) {
  FailFrom(INT64_MAX, false);
  if (!power_loss) return;
  names_ = synced_names_;
  for (const auto& [path, file] : names_) file->bytes.resize(file->synced);
}

std::vector<std::string> FakeFileSystem::Paths() const {
  std::vector<std::string> paths;
  for (const auto& [path, file] : names_) paths.push_back(path);
  return paths;
}

std::unique_ptr<ReadableFile> FakeFileSystem::Open(const std::string& path) {
  Touch(path);
  if (!names_.contains(path)) throw Error("Cannot open ", Quoted(path), ": No such file.");
  return std::make_unique<Reader>(names_.at(path), path);
}

std::unique_ptr<WritableFile> FakeFileSystem::Create(const std::string& path) {
  Touch(path);
  Change(path);
  if (!names_.emplace(path, std::make_shared<File>()).second) throw Error(path, " exists");
  return std::make_unique<Writer>(*this, path);
}

std::unique_ptr<FileLock> FakeFileSystem::TryLock(const std::string& path, LockKind kind) {
  Touch(path);
  if (kind == LockKind::kExclusive) names_.emplace(path, std::make_shared<File>());
  if (!names_.contains(path)) throw Error("Cannot lock ", Quoted(path), ": No such file.");
  const auto& file = names_.at(path);
  if (file->locked || (kind == LockKind::kExclusive && file->shared_locks > 0)) return nullptr;
  return std::make_unique<Lock>(file, kind);
}

bool FakeFileSystem::Exists(const std::string& path) {
  return names_.contains(path) || folders_.contains(path);
}

void FakeFileSystem::Rename(const std::string& from, const std::string& to) {
  Touch(from);
  Touch(to);
  Change(to);
  names_[to] = names_.extract(from).mapped();
}

// A removal is durable at once, which is the worst case.
bool FakeFileSystem::Remove(const std::string& path) {
  Touch(path);
  if (failed_ && removals_fail_) return false;
  if (folders_.contains(path)) return ListFolder(path).empty() && folders_.erase(path) > 0;
  synced_names_.erase(path);
  return names_.erase(path) > 0;
}

std::vector<std::string> FakeFileSystem::ListFolder(const std::string& path) {
  std::vector<std::string> names;
  for (const auto& [name, file] : names_) {
    if (FolderOf(name) == path) names.push_back(name.substr(path.size() + 1));
  }
  return names;
}

void FakeFileSystem::SyncFolder(const std::string& path) {
  Change(path);
  std::erase_if(synced_names_, [&](const auto& entry) { return FolderOf(entry.first) == path; });
  for (const auto& [name, file] : names_) {
    if (FolderOf(name) == path) synced_names_[name] = file;
  }
}

void FakeFileSystem::Touch(const std::string& path) const {
  if (!confined_to_) return;
  const auto& [manifest, folder] = *confined_to_;
  if (path != manifest && path != folder && FolderOf(path) != folder) std::abort();
}

void FakeFileSystem::Change(const std::string& path) {
  if (changes_left_-- > 0) return;
  failed_ = true;
  throw Error("Cannot write ", Quoted(path), ": No space left on device.");
}

}  // namespace sluice
