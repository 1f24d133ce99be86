// Raw bytes, and plain values packed into them.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "Core/Base/Error.h"

namespace sluice {

static_assert(std::endian::native == std::endian::little, "Sluice's formats are little-endian");

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;
using ByteSpan = std::span<std::byte>;

inline constexpr int64_t kMiB = int64_t{1} << 20;

inline ByteView AsBytes(std::string_view text) { return std::as_bytes(std::span(text)); }

inline std::string_view AsText(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline void Append(Bytes& out, ByteView bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

template <class T>
requires std::is_trivially_copyable_v<T>
void AppendValue(Bytes& out, const T& value) {
  const size_t at = out.size();
  out.resize(at + sizeof(T));
  std::memcpy(out.data() + at, &value, sizeof(T));
}

// Appends a length, then the elements. ByteReader::Vector and ::String read it back.
template <class Range>
void AppendSequence(Bytes& out, const Range& values) {
  AppendValue<uint64_t>(out, values.size());
  Append(out, std::as_bytes(std::span(values)));
}

// Seven bits a byte, lowest first, as in Protocol Buffers.
inline void AppendVarint(Bytes& out, uint64_t value) {
  for (; value >= 128; value >>= 7) out.push_back(static_cast<std::byte>(value | 128));
  out.push_back(static_cast<std::byte>(value));
}

// Takes the bits of 0, -1, 1, -2 and so on to 0, 1, 2, 3, and back.
template <std::unsigned_integral T>
T Zigzag(T bits) {
  return static_cast<T>(bits << 1 ^ (0 - (bits >> (8 * sizeof(T) - 1))));
}

template <std::unsigned_integral T>
T Unzigzag(T number) {
  return static_cast<T>(number >> 1 ^ (0 - (number & 1)));
}

template <class T>
std::vector<T> ToVector(ByteView bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

// Reads values in order. Throws Error rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes) : rest_(bytes) {}

  [[nodiscard]] ByteView rest() const { return rest_; }

  ByteView Take(uint64_t count, size_t element_bytes = 1) {
    if (count > rest_.size() / element_bytes) throw Error("a record ends early");
    const ByteView taken = rest_.first(count * element_bytes);
    rest_ = rest_.subspan(taken.size());
    return taken;
  }

  template <class T>
  T Value() {
    T value;
    std::memcpy(static_cast<void*>(&value), Take(sizeof(T)).data(), sizeof(T));
    return value;
  }

  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint64_t byte = Value<uint8_t>();
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
    throw Error("a number is too long");
  }

  template <class T>
  std::vector<T> Vector() {
    return ToVector<T>(Take(Value<uint64_t>(), sizeof(T)));
  }

  std::string String() { return std::string(AsText(Take(Value<uint64_t>()))); }

 private:
  ByteView rest_;
};

}  // namespace sluice
