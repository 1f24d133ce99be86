// The numeric types that arrays hold.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace sluice {

// Files store these numbers.
enum class ScalarType : uint8_t {
  kInt8 = 1,
  kUInt8,
  kInt16,
  kUInt16,
  kInt32,
  kUInt32,
  kInt64,
  kUInt64,
  kFloat32,
  kFloat64,
};

constexpr bool IsScalarType(uint32_t number) {
  return number >= 1 && number <= static_cast<uint32_t>(ScalarType::kFloat64);
}

constexpr bool IsFloating(ScalarType type) {
  return type == ScalarType::kFloat32 || type == ScalarType::kFloat64;
}

// The type's name in NumPy.
constexpr const char* NameOf(ScalarType type) {
  constexpr std::array kNames{"int8",   "uint8", "int16",  "uint16",  "int32",
                              "uint32", "int64", "uint64", "float32", "float64"};
  return kNames[static_cast<int>(type) - 1];
}

// Returns visit(T()) for the C++ type T that `type` names.
template <class Visit>
constexpr decltype(auto) WithScalarType(ScalarType type, const Visit& visit) {
  // NOLINTBEGIN(bugprone-branch-clone): the branches differ in their types.
  switch (type) {
    case ScalarType::kInt8: return visit(int8_t());
    case ScalarType::kUInt8: return visit(uint8_t());
    case ScalarType::kInt16: return visit(int16_t());
    case ScalarType::kUInt16: return visit(uint16_t());
    case ScalarType::kInt32: return visit(int32_t());
    case ScalarType::kUInt32: return visit(uint32_t());
    case ScalarType::kInt64: return visit(int64_t());
    case ScalarType::kUInt64: return visit(uint64_t());
    case ScalarType::kFloat32: return visit(float());
    case ScalarType::kFloat64: break;
  }
  // NOLINTEND(bugprone-branch-clone)
  return visit(double());
}

constexpr int64_t SizeOf(ScalarType type) {
  return WithScalarType(type, [](auto value) -> int64_t { return sizeof(value); });
}

}  // namespace sluice
