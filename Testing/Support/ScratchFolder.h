// A folder on the real disk that is removed with its contents.
#pragma once

#include <filesystem>
#include <fstream>

#include "Core/Base/FileSystem.h"
#include "Core/Base/Hash.h"

namespace sluice {

inline Bytes ReadWholeFile(const std::string& path) {
  const auto file = LocalFileSystem().Open(path);
  Bytes contents(file->Size());
  file->Read(0, contents);
  return contents;
}

class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directory(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  [[nodiscard]] Bytes Read(const std::string& name) const {
    return ReadWholeFile(path_ + "/" + name);
  }
  void Write(const std::string& name, ByteView contents) const {
    std::filesystem::remove(path_ + "/" + name);
    std::ofstream(path_ + "/" + name, std::ios::binary) << AsText(contents);
  }

  [[nodiscard]] int64_t BytesUsed() const {
    int64_t bytes = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path_)) {
      if (entry.is_regular_file()) bytes += static_cast<int64_t>(entry.file_size());
    }
    return bytes;
  }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / Text("sluice-test-", RandomId());
};

}  // namespace sluice
