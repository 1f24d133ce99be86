// The one registry of the formats that can be read in place.
#pragma once

#include "Core/Sources/InPlace/Interpretation.h"

namespace sluice {

// A file whose format is not yet known.
class FileProbe {
 public:
  FileProbe(SourceFiles& all, uint32_t number, const InPlaceOptions& given)
      : files(all), file(number), options(given) {}

  // Its first 4 KiB.
  [[nodiscard]] std::string_view Start() const { return AsText(start_); }
  // Its objects if it is an HDF5 file, and else null. Throws Error, saying what to do, if they are
  // those of a format that holds no structured grid.
  const std::vector<Variable>* Hdf5Objects();

  SourceFiles& files;
  const uint32_t file;
  const InPlaceOptions& options;

 private:
  Bytes start_ = files.Peek(file, 0, 4096);
  std::optional<std::vector<Variable>> objects_;
};

struct FileFormat {
  // By the file's content alone. It may throw Error for a file of its format that cannot be read.
  bool (*recognises)(FileProbe& probe);
  // See InterpretBov.
  Interpretation (*interpret)(SourceFiles& files, const InPlaceOptions& options);
  // Which of the reader's format-specific properties this format follows.
  std::vector<std::string_view> properties;
};

// The first format that recognises the file. Throws Error, saying what to do, for a file that is
// empty or of a format that is known and not read. Any other gets the format that can best say what
// is wrong with it.
const FileFormat& FormatOf(SourceFiles& files, uint32_t file, const InPlaceOptions& options);

}  // namespace sluice
