// The operating system's files, behind an interface that tests replace to inject faults.
// Every failure throws Error with the path and the system's reason.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "Core/Base/Bytes.h"

namespace sluice {

// Thread-safe.
class ReadableFile {
 public:
  virtual ~ReadableFile() = default;
  [[nodiscard]] virtual uint64_t Size() const = 0;
  // Fills all of `out`. Throws CorruptData if the file ends first.
  virtual void Read(uint64_t offset, ByteSpan out) const = 0;
  // Starts fetching a range that Read will soon ask for, without waiting.
  virtual void WillRead(uint64_t offset, uint64_t bytes) const = 0;
};

class WritableFile {
 public:
  virtual ~WritableFile() = default;
  virtual void Append(ByteView bytes) = 0;
  // Makes the contents durable and closes the file. Its name is durable after SyncFolder.
  virtual void SyncAndClose() = 0;
};

// Held until destroyed or until the process ends.
class FileLock {
 public:
  virtual ~FileLock() = default;
};

enum class LockKind { kShared, kExclusive };

// Thread-safe.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual std::unique_ptr<ReadableFile> Open(const std::string& path) = 0;
  // As Open, for a file of a known size. If it has another, this call or a later Read throws
  // CorruptData.
  virtual std::unique_ptr<ReadableFile> OpenSized(const std::string& path, uint64_t bytes);
  [[nodiscard]] virtual bool IsRemote() const { return false; }
  // Makes reads that are waiting for a network throw Aborted now.
  virtual void Interrupt() {}

  // Fails if the file exists.
  virtual std::unique_ptr<WritableFile> Create(const std::string& path) = 0;
  // Null if a conflicting lock is held, by this process too. An exclusive lock creates the file,
  // but never through a symbolic link. Always granted where the file system has no locks.
  virtual std::unique_ptr<FileLock> TryLock(const std::string& path, LockKind kind) = 0;

  virtual bool Exists(const std::string& path) = 0;
  // Absolute, with symbolic links followed as far as the path exists.
  virtual std::string Resolve(const std::string& path) = 0;
  // Atomically replaces `to`.
  virtual void Rename(const std::string& from, const std::string& to) = 0;
  // Removes a file or an empty folder. Returns whether it did, and never throws.
  virtual bool Remove(const std::string& path) = 0;

  // Creates its parents too. The folder may exist already.
  virtual void CreateFolder(const std::string& path) = 0;
  virtual std::vector<std::string> ListFolder(const std::string& path) = 0;
  virtual void SyncFolder(const std::string& path) = 0;
};

FileSystem& LocalFileSystem();

}  // namespace sluice
