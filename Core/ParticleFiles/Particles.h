// Particles in memory, and what files say about groups of them.
#pragma once

#include <memory>
#include <vector>

#include "Core/Grid/Bounds.h"
#include "Core/Grid/Catalog.h"

namespace sluice {

inline constexpr int64_t kMaxParticleFiles = 1 << 20;
inline constexpr int64_t kMaxParticlesPerFile = UINT32_MAX;
inline constexpr int64_t kMaxParticleColumns = 1 << 14;

// What each particle has. The first is its position: three floats or doubles, with no name.
using ParticleArrays = std::vector<ArrayInfo>;

inline int64_t RecordBytes(const ParticleArrays& arrays) {
  int64_t bytes = 0;
  for (const ArrayInfo& array : arrays) bytes += array.TupleBytes();
  return bytes;
}

struct ParticleBlock {
  int64_t count = 0;
  std::vector<const std::byte*> tuples;  // For each array.
  std::shared_ptr<const void> owner;     // Null if the caller keeps the memory alive.
};

// Returns visit(positions), with a pointer to their floats or doubles.
template <class Visit>
decltype(auto) WithPositions(const ParticleArrays& arrays, const std::byte* positions,
                             const Visit& visit) {
  if (arrays[0].type == ScalarType::kFloat32) {
    return visit(reinterpret_cast<const float*>(positions));
  }
  return visit(reinterpret_cast<const double*>(positions));
}

template <class T>
Vec3 PositionAt(const T* positions, int64_t particle) {
  const T* xyz = positions + 3 * particle;
  return {xyz[0], xyz[1], xyz[2]};
}

// Ends included. It never holds NaN, and starts empty.
struct ValueRange {
  double low = kInfinity;
  double high = -kInfinity;

  void Include(double value) { Include({value, value}); }
  void Include(const ValueRange& other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }
  [[nodiscard]] bool Meets(const ValueRange& other) const {
    return low <= high && low <= other.high && other.low <= high;
  }
};

// A group of particles is summed up by an interval for each of x, y and z, and then one for each
// other array: of its values or, if it has several components, of their magnitudes.
constexpr size_t IntervalOfArray(size_t array) { return array + 2; }
inline size_t IntervalCount(const ParticleArrays& arrays) { return arrays.size() + 2; }

// The magnitude of one tuple in columns that are `stride` values apart. Writers and readers must
// round alike.
template <class T>
double Magnitude(const T* first, int components, int64_t stride) {
  double sum = 0;
  for (int component = 0; component < components; ++component) {
    const auto value = static_cast<double>(first[component * stride]);
    sum += value * value;
  }
  return std::sqrt(sum);
}

}  // namespace sluice
