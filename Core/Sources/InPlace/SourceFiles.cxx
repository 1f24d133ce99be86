#include "Core/Sources/InPlace/SourceFiles.h"

#include <sys/stat.h>

#include "Core/Sources/InPlace/HeaderLog.h"
#include "Core/Sources/InPlace/Zarr/ZarrFile.h"

namespace sluice {

SourceFiles::Stamp SourceFiles::StampOf(const File& file) {
  if (file.zarr) return {.bytes = 0, .inode = file.zarr->store().Stamp() + file.zarr->checksum()};
  struct stat status {};
  if (stat(file.path.c_str(), &status) != 0) return {};
  const auto nanoseconds = [](const timespec& time) {
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
  };
  return {status.st_size, nanoseconds(status.st_mtim), nanoseconds(status.st_ctim), status.st_ino};
}

void SourceFiles::UseLog(HeaderLog* log) {
  log_ = log;
  has_replayed_ |= log != nullptr && log->is_replay();
}

uint64_t SourceFiles::IdentityOf(const std::string& path) {
  const Stamp stamp = StampOf({path, {}, nullptr});
  return Checksum(std::as_bytes(std::span(&stamp, 1)));
}

Bytes SourceFiles::Logged(const std::string& question, const std::function<Bytes()>& find) const {
  return log_ != nullptr ? log_->Answer(question, find) : find();
}

uint32_t SourceFiles::Add(const std::string& path) {
  File file{path, {}, nullptr};
  const Bytes found = Logged("stamp " + path, [&] {
    file.zarr = ZarrFile::Open(path, log_);
    if (!file.zarr) LocalFileSystem().Open(path);  // Says why, if it cannot be read.
    Bytes bytes;
    AppendValue(bytes, file.zarr != nullptr);
    AppendValue(bytes, StampOf(file));
    return bytes;
  });
  ByteReader reader(found);
  if (reader.Value<bool>() && !file.zarr) file.zarr = ZarrFile::Open(path, log_);
  file.stamp = reader.Value<Stamp>();
  if (file.zarr) {
    stores_.push_back(file.zarr.get());
    file.path = file.zarr->store().name();
  }
  files_.push_back(std::move(file));
  return static_cast<uint32_t>(files_.size() - 1);
}

bool SourceFiles::IsRemote() const {
  return std::ranges::any_of(stores_, [](ZarrFile* zarr) { return zarr->store().IsRemote(); });
}

void SourceFiles::Interrupt() {
  for (ZarrFile* zarr : stores_) zarr->store().Interrupt();
}

SourceCounts SourceFiles::counts() const {
  SourceCounts all{.origin_reads = reads_, .origin_bytes = bytes_};
  for (ZarrFile* zarr : stores_) {
    all.origin_reads += zarr->store().reads;
    all.origin_bytes += zarr->store().bytes_read;
  }
  return all;
}

uint64_t SourceFiles::Version() const {
  Bytes all;
  for (const File& file : files_) {
    const bool is_url = file.zarr && file.zarr->store().IsRemote();
    Append(all, Logged("place " + file.path, [&] {
             Bytes place;
             AppendSequence(place, is_url ? file.path : LocalFileSystem().Resolve(file.path));
             return place;
           }));
    AppendValue(all, file.stamp);
  }
  return Checksum(all);
}

bool SourceFiles::HasChanged() const {
  return !has_replayed_ &&
         std::ranges::any_of(files_, [](const File& file) { return StampOf(file) != file.stamp; });
}

void SourceFiles::CheckUnchanged(uint32_t file) const {
  if (StampOf(files_[file]) == files_[file].stamp) return;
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
  if (log_ == nullptr) return OpenArrays(file, open);
  return log_->Logged(Text(open == OpenHdf5 ? "hdf5 " : "netcdf ", file),
                      [this, file, open] { return OpenArrays(file, open); });
}

std::shared_ptr<const ArrayFile> SourceFiles::OpenArrays(uint32_t file, OpenArrayFile open) {
  if (IsZarr(file)) return files_[file].zarr;
  const auto handle = open_.Get<Handle>({file, reinterpret_cast<uintptr_t>(open)}, [&] {
    auto opened = std::make_shared<Handle>(Handle{nullptr, open(path(file))});
    CheckUnchanged(file);  // Another file's arrays could be of other types.
    return opened;
  });
  return {handle, handle->arrays.get()};
}

Bytes SourceFiles::Peek(uint32_t file, int64_t offset, int64_t bytes) {
  if (IsZarr(file)) return {};
  return Logged(Text("bytes ", file, " ", offset, " ", bytes), [&] {
    Bytes part(std::clamp<int64_t>(Size(file) - offset, 0, bytes));
    Raw(file)->Read(offset, part);
    FinishReads(file, 1, std::ssize(part));
    return part;
  });
}

void SourceFiles::FinishReads(uint32_t file, int64_t reads, int64_t bytes) {
  if (IsZarr(file)) return;  // It counts its own, and each of its chunks is read whole.
  if (log_ != nullptr && log_->is_replay()) return;
  reads_ += reads;
  bytes_ += bytes;
  CheckUnchanged(file);
}

}  // namespace sluice
