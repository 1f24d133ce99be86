// Small files that are read whole: magic number, version, length, payload, checksum.
#pragma once

#include <string>
#include <string_view>

#include "Core/Base/FileSystem.h"

namespace sluice {

struct SealedFormat {
  std::string_view magic;  // Eight characters.
  uint32_t version;        // The one written, and the newest that can be read.
  std::string_view name;   // For messages.
};

inline constexpr size_t kFileHeaderBytes = 12;

// The magic number and the version, with which every file starts.
Bytes FileHeader(const SealedFormat& format);
// Throws Error for another kind of file or a newer version.
void CheckFileHeader(const SealedFormat& format, ByteView start, const std::string& path);

Bytes Seal(const SealedFormat& format, std::string_view payload);
// The payload within `sealed`. Throws Error, naming `path`, if the header, length or checksum is
// wrong.
ByteView Unseal(const SealedFormat& format, ByteView sealed, const std::string& path);

// The whole file, seal included. A large file of another kind is refused without being read.
Bytes ReadSealedFile(const SealedFormat& format, FileSystem& files, const std::string& path);
// Creates the file and makes its contents durable.
void WriteSyncedFile(FileSystem& files, const std::string& path, ByteView contents);

}  // namespace sluice
