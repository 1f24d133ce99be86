#include "Core/Base/SealedFile.h"

#include <algorithm>

#include "Core/Base/Hash.h"

namespace sluice {
namespace {

constexpr size_t kPrefixBytes = kFileHeaderBytes + sizeof(uint32_t);
constexpr size_t kSealBytes = kPrefixBytes + sizeof(uint64_t);
constexpr size_t kMaxPayloadBytes = 1024 * kMiB;

void CheckPrefix(const SealedFormat& format, ByteView start, uint64_t file_bytes,
                 const std::string& path) {
  CheckFileHeader(format, start, path);
  if (file_bytes < kSealBytes) throw CorruptData(path, "it is truncated");
  const uint64_t expected =
      kSealBytes + ByteReader(start.subspan(kFileHeaderBytes)).Value<uint32_t>();
  if (file_bytes != expected) {
    throw CorruptData(path, Text(file_bytes < expected ? "it is truncated, with " : "it has ",
                                 file_bytes, " bytes instead of ", expected));
  }
}

}  // namespace

Bytes FileHeader(const SealedFormat& format) {
  Bytes header;
  Append(header, AsBytes(format.magic));
  AppendValue(header, format.version);
  return header;
}

void CheckFileHeader(const SealedFormat& format, ByteView start, const std::string& path) {
  if (!format.magic.starts_with(AsText(start).substr(0, format.magic.size()))) {
    throw Error(Quoted(path), " is not a ", format.name, ", or its first bytes are damaged.");
  }
  if (start.size() < kFileHeaderBytes) throw CorruptData(path, "it is truncated");
  const auto version = ByteReader(start.subspan(format.magic.size())).Value<uint32_t>();
  if (version == 0) throw CorruptData(path, "its format version is 0");
  if (version > format.version) {
    throw Error(Quoted(path), " has format version ", version, ", newer than version ",
                format.version, ", which this Sluice reads. Install a newer Sluice.");
  }
}

Bytes Seal(const SealedFormat& format, std::string_view payload) {
  if (payload.size() > kMaxPayloadBytes) {
    throw Error("A ", format.name, " is limited to ", kMaxPayloadBytes / kMiB, " MiB.");
  }
  Bytes sealed = FileHeader(format);
  AppendValue(sealed, static_cast<uint32_t>(payload.size()));
  Append(sealed, AsBytes(payload));
  AppendValue(sealed, Checksum(sealed));
  return sealed;
}

ByteView Unseal(const SealedFormat& format, ByteView sealed, const std::string& path) {
  CheckPrefix(format, sealed, sealed.size(), path);
  const ByteView body = sealed.first(sealed.size() - sizeof(uint64_t));
  if (Checksum(body) != ByteReader(sealed.subspan(body.size())).Value<uint64_t>()) {
    throw CorruptData(path, "its checksum does not match");
  }
  return body.subspan(kPrefixBytes);
}

Bytes ReadSealedFile(const SealedFormat& format, FileSystem& files, const std::string& path) {
  const auto file = files.Open(path);
  const size_t first_bytes = std::min<uint64_t>(file->Size(), 64 << 10);
  Bytes sealed(first_bytes);
  file->Read(0, sealed);
  CheckPrefix(format, sealed, file->Size(), path);
  sealed.resize(file->Size());
  file->Read(first_bytes, std::span(sealed).subspan(first_bytes));
  return sealed;
}

void WriteSyncedFile(FileSystem& files, const std::string& path, ByteView contents) {
  const auto file = files.Create(path);
  file->Append(contents);
  file->SyncAndClose();
}

}  // namespace sluice
