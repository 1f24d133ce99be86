// The values that stand for no value.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "Core/Base/Bytes.h"
#include "Core/Base/ScalarType.h"

namespace sluice {

// Size alone never makes a value missing, since a flow can have any size in some unit. Only the
// usual fill values themselves do, and those that the user or the file declares.
class MissingValues {
 public:
  // Declared values that are not finite are dropped, as they are missing anyway.
  explicit MissingValues(std::vector<double> declared = {});

  [[nodiscard]] const std::vector<double>& declared() const { return declared_; }

  // In any array: NaN, an infinity, a declared value to six digits, or a usual fill that is not
  // a round number.
  [[nodiscard]] bool IsMissing(double value) const;

  // In a layered grid's heights, where round fills count too, and 0 never does.
  [[nodiscard]] bool IsMissingComponent(double value) const;

  // For the components of a velocity that are in use. A real flow can pass through a round fill
  // value such as 1e20 or -9999, so that counts only if the other components agree with it.
  // Likewise a declared 0 must be in all of them.
  [[nodiscard]] bool IsMissingVelocity(std::span<const double> components) const;

  // Whether any of the tests above could take the value as missing. A lossy codec must keep such a
  // value exact.
  [[nodiscard]] bool MayBeMissing(double value) const {
    return (!(value > kGreatestNegativeFill && value < kLeastPositiveFill) && IsSuspect(value)) ||
           (!declared_.empty() && IsDeclared(value));
  }
  // Whether that holds for any of `values`. It is fast where it holds for none.
  [[nodiscard]] bool MayBeMissing(ByteView values, ScalarType type) const;

  // No usual fill lies between these.
  static constexpr double kGreatestNegativeFill = -999;
  static constexpr double kLeastPositiveFill = 9e14;

 private:
  // Whether it is not finite, or is any of the usual fills.
  static bool IsSuspect(double value);
  [[nodiscard]] bool IsDeclared(double value) const;

  std::vector<double> declared_;
};

}  // namespace sluice
