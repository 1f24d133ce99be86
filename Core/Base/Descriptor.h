// An open file of the operating system. Every failure throws Error with the path and the reason.
#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <string>

#include "Core/Base/Bytes.h"

namespace sluice {

[[noreturn]] void FailOn(std::string_view action, const std::string& path, int code = errno);

// Thread-safe, but for Close.
class Descriptor {
 public:
  // `action` words a failure to open: "Cannot <action> <path>".
  Descriptor(std::string path, int flags, std::string_view action, mode_t mode = 0666);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int fd() const { return fd_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] struct stat Status() const;

  // Returns how many bytes were read, which is fewer than `out` holds only at the end of the file.
  [[nodiscard]] size_t ReadAt(uint64_t offset, ByteSpan out) const;
  void WriteAt(uint64_t offset, ByteView bytes) const;
  void Resize(uint64_t bytes) const;
  // Tells the system not to read ahead, which would fetch many times what sparse access needs.
  void ExpectRandomReads() const;

  // Network file systems may report a full disk only here.
  void Close();

 private:
  std::string path_;
  int fd_;
};

}  // namespace sluice
