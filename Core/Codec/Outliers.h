// The samples that lossy codecs must not see, and that are stored exactly beside their output.
#pragma once

#include <cmath>
#include <limits>
#include <span>

#include "Core/Grid/MissingValues.h"

namespace sluice {

// Whether the tolerance is well above the precision of a value, which is then finite too.
template <class T>
bool IsPreciseEnough(T value, double tolerance) {
  return std::abs(static_cast<double>(value)) * 4 * std::numeric_limits<T>::epsilon() < tolerance;
}

template <class T>
bool IsOrdinary(T value, double tolerance, const MissingValues& missing) {
  return IsPreciseEnough(value, tolerance) && !missing.MayBeMissing(value);
}

// Whether `decoded` is within the tolerance of `value`, and cannot be mistaken for missing data.
template <class T>
bool IsCloseEnough(T decoded, T value, double tolerance, const MissingValues& missing) {
  return std::abs(static_cast<double>(decoded) - value) < tolerance &&
         !missing.MayBeMissing(decoded);
}

// Each sample that is not kept takes the value of the nearest kept one before it.
template <class T, class Test>
void ReplaceOutliers(std::span<T> values, size_t components, const Test& is_kept) {
  for (size_t component = 0; component < components; ++component) {
    size_t first = component;
    while (first < values.size() && !is_kept(values[first])) first += components;
    T stand_in = first < values.size() ? values[first] : T{0};
    for (size_t at = component; at < values.size(); at += components) {
      if (is_kept(values[at])) stand_in = values[at];
      values[at] = stand_in;
    }
  }
}

}  // namespace sluice
