// How a variable's stored numbers give its values (CF conventions, sections 2.5.1 and 8.1).
#pragma once

#include "Core/Sources/InPlace/ArrayFile.h"
#include "Core/Sources/InPlace/LazyArray.h"

namespace sluice {

// Whether netCDF-C's default fill value, which plain HDF5 does not have, means a missing value.
enum class DefaultFill : uint8_t { kMissing, kValue };

class Packing {
 public:
  explicit Packing(const Variable& variable, DefaultFill default_fill = DefaultFill::kMissing);

  [[nodiscard]] ScalarType type() const {
    return is_float_ ? ScalarType::kFloat32 : ScalarType::kFloat64;
  }

  // NaN for what is missing or out of its valid range.
  [[nodiscard]] double Unpack(double stored) const {
    if (wrap_ > 0) stored = AsStored(stored);
    for (const double fill : fills_) {
      if (stored == fill) return kNaN;
    }
    double value = stored;
    if (scale_ != 1 || offset_ != 0) {
      value = is_float_ ? static_cast<float>(stored) * static_cast<float>(scale_) +
                              static_cast<float>(offset_)
                        : stored * scale_ + offset_;
    }
    const double tested = is_range_unpacked_ ? value : stored;
    return tested < valid_[0] || tested > valid_[1] ? kNaN : value;
  }

  [[nodiscard]] LazyArray Unpacked(LazyArray stored) const;

 private:
  static constexpr std::array<double, 2> kAnyValue{-kInfinity, kInfinity};

  [[nodiscard]] double AsStored(double value) const {
    if (stored_ == ScalarType::kFloat32) return static_cast<float>(value);
    return value < least_ ? value + wrap_ : value >= least_ + wrap_ ? value - wrap_ : value;
  }
  void UnpackFloats(std::span<float> values) const;
  void SetValidRange(const Variable& variable, bool is_packed);

  ScalarType stored_;
  double scale_ = 1;
  double offset_ = 0;
  // Where _Unsigned gives integers the other sign: the least of them, and how many there are.
  double least_ = 0;
  double wrap_ = 0;
  std::vector<double> fills_;
  std::array<double, 2> valid_ = kAnyValue;
  bool is_float_ = false;
  bool is_range_unpacked_ = false;
  bool changes_ = false;  // Whether unpacking changes any value. Plain integers stay as they are.
};

}  // namespace sluice
