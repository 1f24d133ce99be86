// The text header of VisIt's "brick of values" format.
#pragma once

#include <optional>

#include "Core/Grid/Catalog.h"

namespace sluice {

inline constexpr int64_t kMaxBovHeaderBytes = kMiB;

struct BovHeader {
  std::string data_file;  // Relative to the header, or absolute.
  ArrayInfo array;
  Grid grid;
  Index3 size{};  // In samples.
  std::optional<double> time;
  std::optional<int64_t> offset;
  std::optional<std::array<double, 2>> byte_range;  // The values that bytes of 0 and 255 stand for.
  bool is_big_endian = false;
  std::vector<std::string> warnings;
};

// Takes any line ends, letter case and spacing. Throws Error, naming `path` and the keyword.
BovHeader ParseBovHeader(std::string_view text, const std::string& path);

}  // namespace sluice
