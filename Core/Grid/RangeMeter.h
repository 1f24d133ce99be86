// Finds all the ranges of an array in one quick pass.
#pragma once

#include <cmath>

#include "Core/Grid/ArrayRanges.h"
#include "Core/Grid/Vec3.h"

namespace sluice {

template <int kComponents>
class RangeMeter {
 public:
  RangeMeter() {
    low_.fill(kInfinity);
    high_.fill(-kInfinity);
  }

  template <class T>
  void Add(const T* tuples, int64_t count) {
    RangeMeter local = *this;  // The tuples could alias the members.
    for (int64_t at = 0; at < count; ++at) {
      double squared = 0;
      for (int component = 0; component < kComponents; ++component) {
        const auto value = static_cast<double>(*tuples++);
        local.Note(component, value);
        squared += value * value;
      }
      if constexpr (kComponents > 1) local.Note(kComponents, squared);
      local.is_finite_ &= squared < kInfinity;
    }
    *this = local;
  }

  // Empty if there was no tuple, or one that is not finite.
  [[nodiscard]] ArrayRanges Ranges() const {
    ArrayRanges ranges;
    if (!is_finite_ || low_[0] > high_[0]) return ranges;
    for (int at = 0; at < kComponents; ++at) ranges.insert(ranges.end(), {low_[at], high_[at]});
    if (kComponents > 1)
      ranges.insert(ranges.end(), {std::sqrt(low_.back()), std::sqrt(high_.back())});
    return ranges;
  }

 private:
  void Note(int at, double value) {
    low_[at] = low_[at] < value ? low_[at] : value;
    high_[at] = high_[at] > value ? high_[at] : value;
  }

  // The last entries are of the square of the magnitude.
  std::array<double, kComponents + 1> low_;
  std::array<double, kComponents + 1> high_;
  bool is_finite_ = true;
};

}  // namespace sluice
