#include "Core/ParticleFiles/ParticleFilter.h"

namespace sluice {

ParticleFilter::ParticleFilter(const ParticleArrays& arrays, const std::optional<Bounds>& bounds,
                               const std::string& range_array, const ValueRange& range) {
  for (size_t axis = 0; bounds && axis < 3; ++axis) {
    conditions_.push_back({0, axis, bounds->low[axis], bounds->high[axis]});
  }
  if (std::isnan(range.low) || std::isnan(range.high)) throw Error("Range must not be NaN.");
  if (range.low > range.high) return;
  const auto array = FindArray(arrays, range_array, Centering::kPoints);
  if (range_array.empty()) {
    throw Error("Range is set, but RangeArray is not. The data has ", Describe(arrays), ".");
  }
  if (!array) {
    throw Error("RangeArray: the data has no array called ", Quoted(range_array),
                " at this time. It has ", Describe(arrays), ".");
  }
  conditions_.push_back({*array, IntervalOfArray(*array), range.low, range.high});
}

bool ParticleFilter::MayTake(const ValueRange* intervals) const {
  return std::ranges::all_of(conditions_, [&](const Condition& condition) {
    return intervals[condition.interval].Meets({condition.low, condition.high});
  });
}

double ParticleFilter::LikelyShare(const ValueRange* intervals) const {
  if (!MayTake(intervals)) return 0;
  double share = 1;
  for (const Condition& condition : conditions_) {
    const auto [low, high] = intervals[condition.interval];
    const double part =
        (std::min(high, condition.high) - std::max(low, condition.low)) / (high - low);
    if (std::isfinite(part)) share *= std::max(part, 0.01);
  }
  return share;
}

bool ParticleFilter::Tests(size_t array) const {
  return std::ranges::count(conditions_, array, &Condition::array) > 0;
}

void ParticleFilter::Apply(size_t array, const ArrayInfo& info, const std::byte* columns,
                           int64_t stride, std::vector<uint32_t>& kept) const {
  for (const Condition& condition : conditions_) {
    if (condition.array != array) continue;
    const auto fails = [&](auto value) {
      return !(value >= condition.low && value <= condition.high);
    };
    WithScalarType(info.type, [&]<class T>(T) {
      // A double would round integers above 2^53.
      using Exact =
          std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, long double, double>;
      const T* values = reinterpret_cast<const T*>(columns);
      if (array == 0) values += condition.interval * stride;
      std::erase_if(kept, [&](uint32_t at) {
        return array == 0 || info.components == 1
                   ? fails(static_cast<Exact>(values[at]))
                   : fails(Magnitude(values + at, info.components, stride));
      });
    });
  }
}

}  // namespace sluice
