#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "Core/Base/FileSystem.h"

namespace sluice {
namespace {

[[noreturn]] void Fail(std::string_view action, const std::string& path, int code = errno) {
  throw Error("Cannot ", action, " ", Quoted(path), ": ", std::generic_category().message(code),
              ".");
}

class Descriptor {
 public:
  Descriptor(std::string path, int flags, std::string_view action)
      : path_(std::move(path)), fd_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    if (fd_ < 0) Fail(action, path_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }

  [[nodiscard]] int fd() const { return fd_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] struct stat Status() const {
    struct stat status {};
    if (fstat(fd_, &status) != 0) Fail("read", path_);
    return status;
  }

  // Network file systems may report a full disk only here.
  void Close() {
    if (close(std::exchange(fd_, -1)) != 0 && errno != EINTR) Fail("write", path_);
  }

 private:
  std::string path_;
  int fd_;
};

class LocalReadableFile final : public ReadableFile {
 public:
  // Without O_NONBLOCK, opening a pipe would wait for ever.
  explicit LocalReadableFile(const std::string& path) : file_(path, O_RDONLY | O_NONBLOCK, "open") {
    const struct stat status = file_.Status();
    if (!S_ISREG(status.st_mode)) throw Error("Cannot open ", Quoted(path), ": it is not a file.");
    size_ = status.st_size;
#ifdef __linux__
    // Read-ahead would fetch many times the bytes that sparse access needs.
    posix_fadvise(file_.fd(), 0, 0, POSIX_FADV_RANDOM);
#endif
  }

  [[nodiscard]] uint64_t Size() const override { return size_; }

  void Read(uint64_t offset, ByteSpan out) const override {
    while (!out.empty()) {
      const ssize_t got = pread(file_.fd(), out.data(), out.size(), static_cast<off_t>(offset));
      if (got < 0 && errno == EINTR) continue;
      if (got < 0) Fail("read", file_.path());
      if (got == 0) throw CorruptData(file_.path(), Text("it is truncated before byte ", offset));
      out = out.subspan(got);
      offset += got;
    }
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
    while (!bytes.empty()) {
      const ssize_t put = write(file_.fd(), bytes.data(), bytes.size());
      if (put < 0 && errno == EINTR) continue;
      if (put <= 0) Fail("write", file_.path(), put < 0 ? errno : ENOSPC);
      bytes = bytes.subspan(put);
      written_ += put;
    }
    StartWriteback();
  }

  void SyncAndClose() override {
    if (fsync(file_.fd()) != 0) Fail("write", file_.path());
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
      : file_(path, O_NONBLOCK | (kind == LockKind::kShared ? O_RDONLY : O_RDWR | O_CREAT), "lock"),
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
    if (errno != ENOENT && errno != ENOTDIR) Fail("look for", path);
    return false;
  }

  std::string Resolve(const std::string& path) override {
    std::error_code failure;
    std::filesystem::path resolved = std::filesystem::absolute(path, failure);
    if (!failure) resolved = std::filesystem::weakly_canonical(resolved, failure);
    if (failure) Fail("find", path, failure.value());
    return resolved.string();
  }

  void Rename(const std::string& from, const std::string& to) override {
    if (std::rename(from.c_str(), to.c_str()) != 0) Fail("replace", to);
  }

  bool Remove(const std::string& path) override { return std::remove(path.c_str()) == 0; }

  void CreateFolder(const std::string& path) override {
    std::error_code failure;
    std::filesystem::create_directories(path, failure);
    if (failure) Fail("create the folder", path, failure.value());
  }

  std::vector<std::string> ListFolder(const std::string& path) override {
    std::vector<std::string> names;
    std::error_code failure;
    std::filesystem::directory_iterator entry(path, failure);
    for (; !failure && entry != end(entry); entry.increment(failure)) {
      names.push_back(entry->path().filename().string());
    }
    if (failure) Fail("list", path, failure.value());
    return names;
  }

  void SyncFolder(const std::string& path) override {
    const Descriptor folder(path, O_RDONLY | O_DIRECTORY, "sync");
    // Some network file systems cannot sync a folder, and need not.
    if (fsync(folder.fd()) != 0 && errno != EINVAL && errno != ENOTSUP) Fail("sync", path);
  }
};

}  // namespace

FileSystem& LocalFileSystem() {
  static Local local;
  return local;
}

}  // namespace sluice
