#include "Core/Sources/InPlace/SourceFiles.h"

#include <sys/stat.h>

namespace sluice {

SourceFiles::Stamp SourceFiles::StampOf(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  const auto nanoseconds = [](const timespec& time) {
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
  };
  return {status.st_size, nanoseconds(status.st_mtim), nanoseconds(status.st_ctim), status.st_ino};
}

uint32_t SourceFiles::Add(const std::string& path) {
  LocalFileSystem().Open(path);  // Says why, if it cannot be read.
  files_.push_back({path, StampOf(path)});
  return static_cast<uint32_t>(files_.size() - 1);
}

uint64_t SourceFiles::Version() const {
  Bytes all;
  for (const File& file : files_) {
    AppendSequence(all, LocalFileSystem().Resolve(file.path));
    AppendValue(all, file.stamp);
  }
  return Checksum(all);
}

bool SourceFiles::HasChanged() const {
  return std::ranges::any_of(files_,
                             [](const File& file) { return StampOf(file.path) != file.stamp; });
}

void SourceFiles::CheckUnchanged(uint32_t file) const {
  if (StampOf(path(file)) == files_[file].stamp) return;
  throw Error(Quoted(path(file)),
              " has changed while it was being read. Try again once it is complete.");
}

std::shared_ptr<const ReadableFile> SourceFiles::Raw(uint32_t file) {
  const auto handle = open_.Get<Handle>({file, 0}, [&] {
    return std::make_shared<Handle>(Handle{LocalFileSystem().Open(path(file))});
  });
  return {handle, handle->raw.get()};
}

std::shared_ptr<const ArrayFile> SourceFiles::Arrays(uint32_t file, OpenArrayFile open) {
  const auto handle = open_.Get<Handle>({file, reinterpret_cast<uintptr_t>(open)}, [&] {
    auto opened = std::make_shared<Handle>(Handle{nullptr, open(path(file))});
    CheckUnchanged(file);  // Another file's arrays could be of other types.
    return opened;
  });
  return {handle, handle->arrays.get()};
}

Bytes SourceFiles::Peek(uint32_t file, int64_t offset, int64_t bytes) {
  Bytes part(std::clamp<int64_t>(Size(file) - offset, 0, bytes));
  Raw(file)->Read(offset, part);
  FinishReads(file, 1, std::ssize(part));
  return part;
}

void SourceFiles::FinishReads(uint32_t file, int64_t reads, int64_t bytes) {
  reads_ += reads;
  bytes_ += bytes;
  CheckUnchanged(file);
}

}  // namespace sluice
