// The values that stand for no value.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "Core/Base/Bytes.h"
#include "Core/Base/ScalarType.h"

namespace sluice {

class MissingValues {
 public:
  explicit MissingValues(std::vector<double> declared = {}) : declared_(std::move(declared)) {}

  [[nodiscard]] const std::vector<double>& declared() const { return declared_; }

  // In any array: NaN, an infinity, netCDF's default fill, or a declared value to six digits.
  [[nodiscard]] bool IsMissing(double value) const {
    const auto is_near = [&](double fill) {
      return std::abs(value - fill) <= 1e-6 * std::abs(fill);
    };
    return !std::isfinite(value) || is_near(kNetcdfFill) || std::ranges::any_of(declared_, is_near);
  }

  // A velocity's first two components say more: no flow is as fast as the usual fills are large,
  // or has one of the small ones in both.
  [[nodiscard]] bool IsMissingComponent(double value) const {
    return std::abs(value) >= kLeastHugeFill || IsMissing(value);
  }
  [[nodiscard]] static bool IsMissingPair(double u, double v) { return u == v && IsSmallFill(u); }

  // Whether a value must be stored exactly for all of this to hold afterwards.
  [[nodiscard]] bool MayBeMissing(double value) const {
    return IsMissingComponent(value) || IsSmallFill(value);
  }
  // The same for any of many values. It is fast where there are none.
  [[nodiscard]] bool MayBeMissing(ByteView values, ScalarType type) const;

 private:
  static constexpr double kNetcdfFill = 9.9692099683868690e36;
  static constexpr double kLeastHugeFill = 9.9e19;

  static bool IsSmallFill(double value) {
    return value == -999 || value == -9999 || value == -99999 || value == -32767 || value == -32768;
  }

  std::vector<double> declared_;
};

}  // namespace sluice
