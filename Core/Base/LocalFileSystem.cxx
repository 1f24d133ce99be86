#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "Core/Base/Descriptor.h"
#include "Core/Base/FileSystem.h"

namespace sluice {
namespace {

class LocalReadableFile final : public ReadableFile {
 public:
  // Without O_NONBLOCK, opening a pipe would wait for ever.
  explicit LocalReadableFile(const std::string& path) : file_(path, O_RDONLY | O_NONBLOCK, "open") {
    const struct stat status = file_.Status();
    if (!S_ISREG(status.st_mode)) throw Error("Cannot open ", Quoted(path), ": it is not a file.");
    size_ = status.st_size;
    file_.ExpectRandomReads();
  }

  [[nodiscard]] uint64_t Size() const override { return size_; }

  void Read(uint64_t offset, ByteSpan out) const override {
    const size_t got = file_.ReadAt(offset, out);
    if (got == out.size()) return;
    throw CorruptData(file_.path(), Text("it is truncated before byte ", offset + got));
  }

  void WillRead([[maybe_unused]] uint64_t offset, [[maybe_unused]] uint64_t bytes) const override {
#ifdef __linux__
    posix_fadvise(file_.fd(), static_cast<off_t>(offset), static_cast<off_t>(bytes),
                  POSIX_FADV_WILLNEED);
#endif
  }

 private:
  Descriptor file_;
  uint64_t size_ = 0;
};

class LocalWritableFile final : public WritableFile {
 public:
  explicit LocalWritableFile(const std::string& path)
      : file_(path, O_WRONLY | O_CREAT | O_EXCL, "create") {}

  void Append(ByteView bytes) override {
    file_.WriteAt(written_, bytes);
    written_ += std::ssize(bytes);
    StartWriteback();
  }

  void SyncAndClose() override {
    if (fsync(file_.fd()) != 0) FailOn("write", file_.path());
    file_.Close();
  }

 private:
  // Keeps the disk busy while the caller prepares more, so that the final sync is short.
  void StartWriteback() {
#ifdef __linux__
    const int64_t whole = written_ / (4 * kMiB) * (4 * kMiB);
    if (whole == started_) return;
    sync_file_range(file_.fd(), started_, whole - started_, SYNC_FILE_RANGE_WRITE);
    started_ = whole;
#endif
  }

  Descriptor file_;
  int64_t written_ = 0;
  int64_t started_ = 0;
};

class LocalLock final : public FileLock {
 public:
  LocalLock(const std::string& path, LockKind kind)
      : file_(path,
              O_NONBLOCK | (kind == LockKind::kShared ? O_RDONLY : O_RDWR | O_CREAT | O_NOFOLLOW),
              "lock"),
        operation_(kind == LockKind::kShared ? LOCK_SH : LOCK_EX) {}

  [[nodiscard]] bool Acquire() const {
    if (flock(file_.fd(), operation_ | LOCK_NB) != 0) return errno != EWOULDBLOCK;
    return file_.Status().st_nlink > 0;  // The last holder may have removed the file.
  }

 private:
  Descriptor file_;
  int operation_;
};

class Local final : public FileSystem {
 public:
  std::unique_ptr<ReadableFile> Open(const std::string& path) override {
    return std::make_unique<LocalReadableFile>(path);
  }

  std::unique_ptr<WritableFile> Create(const std::string& path) override {
    return std::make_unique<LocalWritableFile>(path);
  }

  std::unique_ptr<FileLock> TryLock(const std::string& path, LockKind kind) override {
    auto lock = std::make_unique<LocalLock>(path, kind);
    return lock->Acquire() ? std::move(lock) : nullptr;
  }

  bool Exists(const std::string& path) override {
    if (access(path.c_str(), F_OK) == 0) return true;
    if (errno != ENOENT && errno != ENOTDIR) FailOn("look for", path);
    return false;
  }

  std::string Resolve(const std::string& path) override {
    std::error_code failure;
    std::filesystem::path resolved = std::filesystem::absolute(path, failure);
    if (!failure) resolved = std::filesystem::weakly_canonical(resolved, failure);
    if (failure) FailOn("find", path, failure.value());
    return resolved.string();
  }

  void Rename(const std::string& from, const std::string& to) override {
    if (std::rename(from.c_str(), to.c_str()) != 0) FailOn("replace", to);
  }

  bool Remove(const std::string& path) override { return std::remove(path.c_str()) == 0; }

  void CreateFolder(const std::string& path) override {
    std::error_code failure;
    std::filesystem::create_directories(path, failure);
    if (failure) FailOn("create the folder", path, failure.value());
  }

  std::vector<std::string> ListFolder(const std::string& path) override {
    std::vector<std::string> names;
    std::error_code failure;
    std::filesystem::directory_iterator entry(path, failure);
    for (; !failure && entry != end(entry); entry.increment(failure)) {
      names.push_back(entry->path().filename().string());
    }
    if (failure) FailOn("list", path, failure.value());
    return names;
  }

  void SyncFolder(const std::string& path) override {
    const Descriptor folder(path, O_RDONLY | O_DIRECTORY, "sync");
    // Some network file systems cannot sync a folder, and need not.
    if (fsync(folder.fd()) != 0 && errno != EINVAL && errno != ENOTSUP) FailOn("sync", path);
  }
};

}  // namespace

std::unique_ptr<ReadableFile> FileSystem::OpenSized(const std::string& path, uint64_t bytes) {
  auto file = Open(path);
  if (file->Size() == bytes) return file;
  throw CorruptData(path, Text(file->Size() < bytes ? "it is truncated, with " : "it has ",
                               file->Size(), " bytes instead of ", bytes));
}

FileSystem& LocalFileSystem() {
  static Local local;
  return local;
}

}  // namespace sluice
