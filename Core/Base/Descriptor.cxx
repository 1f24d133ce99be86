#include "Core/Base/Descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

namespace sluice {

void FailOn(std::string_view action, const std::string& path, int code) {
  throw Error("Cannot ", action, " ", Quoted(path), ": ", std::generic_category().message(code),
              ".");
}

Descriptor::Descriptor(std::string path, int flags, std::string_view action, mode_t mode)
    : path_(std::move(path)), fd_(open(path_.c_str(), flags | O_CLOEXEC, mode)) {
  if (fd_ < 0) FailOn(action, path_);
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

struct stat Descriptor::Status() const {
  struct stat status {};
  if (fstat(fd_, &status) != 0) FailOn("read", path_);
  return status;
}

size_t Descriptor::ReadAt(uint64_t offset, ByteSpan out) const {
  size_t done = 0;
  while (done < out.size()) {
    const ssize_t got =
        pread(fd_, out.data() + done, out.size() - done, static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) FailOn("read", path_);
    if (got == 0) break;
    done += got;
  }
  return done;
}

void Descriptor::WriteAt(uint64_t offset, ByteView bytes) const {
  while (!bytes.empty()) {
    const ssize_t put = pwrite(fd_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (put < 0 && errno == EINTR) continue;
    if (put <= 0) FailOn("write", path_, put < 0 ? errno : ENOSPC);
    bytes = bytes.subspan(put);
    offset += put;
  }
}

void Descriptor::Resize(uint64_t bytes) const {
  if (ftruncate(fd_, static_cast<off_t>(bytes)) != 0) FailOn("write", path_);
}

void Descriptor::ExpectRandomReads() const {
#ifdef __linux__
  posix_fadvise(fd_, 0, 0, POSIX_FADV_RANDOM);
#endif
}

void Descriptor::Close() {
  if (close(std::exchange(fd_, -1)) != 0 && errno != EINTR) FailOn("write", path_);
}

}  // namespace sluice
