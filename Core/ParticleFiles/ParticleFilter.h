// Which particles a reader wants: those in a box, with an array's value in a range.
#pragma once

#include <optional>
#include <span>

#include "Core/ParticleFiles/Particles.h"

namespace sluice {

// Every condition includes its ends, and NaN meets none.
class ParticleFilter {
 public:
  // `range` is unset if inverted. For an array of several components it is of their magnitude.
  // Throws Error, naming RangeArray or Range.
  ParticleFilter(const ParticleArrays& arrays, const std::optional<Bounds>& bounds,
                 const std::string& range_array, const ValueRange& range);

  bool operator==(const ParticleFilter&) const = default;
  [[nodiscard]] bool TakesAll() const { return conditions_.empty(); }

  // Whether a group of particles with these ranges of values may have any that pass. See
  // IntervalOfArray for their order.
  [[nodiscard]] bool MayTake(const ValueRange* intervals) const;
  // Estimates the share of such a group that passes. It is above 0 if any particle may.
  [[nodiscard]] double LikelyShare(const ValueRange* intervals) const;

  [[nodiscard]] bool Tests(size_t array) const;
  // Removes from `kept` the places at which the array's columns, `stride` values apart, fail.
  void Apply(size_t array, const ArrayInfo& info, const std::byte* columns, int64_t stride,
             std::vector<uint32_t>& kept) const;

 private:
  struct Condition {
    size_t array = 0;
    size_t interval = 0;
    double low = 0;
    double high = 0;

    bool operator==(const Condition&) const = default;
  };
  std::vector<Condition> conditions_;
};

}  // namespace sluice
