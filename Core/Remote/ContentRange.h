// The header in which a server says what part of a file it is sending.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sluice {

struct ContentRange {
  std::optional<uint64_t> first_byte;
  std::optional<uint64_t> file_bytes;
};

// From "Content-Range: bytes 0-99/1234", "bytes 0-99/*" or "bytes */1234". Nothing for another
// header.
std::optional<ContentRange> ParseContentRange(std::string_view line);

}  // namespace sluice
