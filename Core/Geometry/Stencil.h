// The samples that an interpolated value is made from.
#pragma once

#include <cassert>

#include "Core/Grid/Box.h"

namespace sluice {

class Stencil {
 public:
  struct Tap {
    Index3 sample;
    double weight;
  };

  void Add(const Index3& sample, double weight) {
    assert(count_ < taps_.size());
    taps_[count_++] = {sample, weight};
  }
  [[nodiscard]] std::span<const Tap> taps() const { return {taps_.data(), count_}; }

 private:
  std::array<Tap, 16> taps_;
  size_t count_ = 0;
};

}  // namespace sluice
