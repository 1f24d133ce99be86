#include "Core/Grid/ArrayRanges.h"

#include <array>
#include <cstring>
#include <limits>

namespace sluice {
namespace {

// NaN changes nothing.
void IncludeValue(double value, double* range) {
  range[0] = value < range[0] ? value : range[0];
  range[1] = value > range[1] ? value : range[1];
}

// The magnitude's range is left squared. Pages need not be aligned, so values are copied out.
template <class T, class Test>
void ScanTuples(ByteView tuples, size_t components, const Test& is_missing, double* ranges) {
  for (size_t at = 0; at < tuples.size(); at += components * sizeof(T)) {
    double square = 0;
    for (size_t component = 0; component < components; ++component) {
      T stored{};
      std::memcpy(&stored, tuples.data() + at + component * sizeof(T), sizeof(T));
      auto value = static_cast<double>(stored);
      if (is_missing(value)) value = std::numeric_limits<double>::quiet_NaN();
      IncludeValue(value, ranges + 2 * component);
      square += value * value;
    }
    if (components > 1) IncludeValue(square, ranges + 2 * components);
  }
}

// With a fixed number of components, the ranges stay in registers.
template <class T, size_t kComponents>
void ScanShortTuples(ByteView tuples, ArrayRanges& ranges) {
  std::array<double, 2 * kComponents + 2> local{};
  std::ranges::copy(ranges, local.begin());
  ScanTuples<T>(
      tuples, kComponents, [](double) { return false; }, local.data());
  std::copy_n(local.begin(), ranges.size(), ranges.begin());
}

template <class T>
ArrayRanges SquaredRangesOf(ByteView tuples, int components, const MissingValues& missing) {
  ArrayRanges ranges = EmptyRanges(components);
  const auto is_missing = [&](double value) { return missing.IsMissing(value); };
  // Usually no value is missing, which is quick to see at the ends of the range.
  if (components == 1 || components == 3) {
    components == 1 ? ScanShortTuples<T, 1>(tuples, ranges) : ScanShortTuples<T, 3>(tuples, ranges);
    const auto lies_within = [&](double fill) {
      return components > 1 && fill >= std::min({ranges[0], ranges[2], ranges[4]}) &&
             fill <= std::max({ranges[1], ranges[3], ranges[5]});
    };
    const auto of_components = std::span(ranges).first(2 * static_cast<size_t>(components));
    if (std::ranges::none_of(of_components, is_missing) &&
        std::ranges::none_of(missing.declared(), lies_within)) {
      return ranges;
    }
    ranges = EmptyRanges(components);
  }
  ScanTuples<T>(tuples, components, is_missing, ranges.data());
  return ranges;
}

}  // namespace

ArrayRanges EmptyRanges(int components) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  ArrayRanges ranges;
  for (int at = components > 1 ? -1 : 0; at < components; ++at) {
    ranges.insert(ranges.end(), {kEndless, -kEndless});
  }
  return ranges;
}

ArrayRanges RangesOf(const ArrayInfo& array, ByteView tuples, const MissingValues& missing) {
  ArrayRanges ranges = WithScalarType(array.type, [&]<class T>(T) {
    return SquaredRangesOf<T>(tuples, array.components, missing);
  });
  if (array.components > 1 && ranges.back() >= 0) {
    for (double& square : std::span(ranges).last(2)) square = std::sqrt(square);
  }
  // Whether 0 or -0 came first depends on the ranks and threads, so both become 0.
  for (double& limit : ranges) limit += 0.0;
  return ranges;
}

void IncludeRanges(const ArrayRanges& more, ArrayRanges& ranges) {
  for (size_t at = 0; at < ranges.size(); at += 2) {
    ranges[at] = std::min(ranges[at], more[at]);
    ranges[at + 1] = std::max(ranges[at + 1], more[at + 1]);
  }
}

void IncludeRangesOfAllRanks(Communicator& ranks, std::span<ArrayRanges> all) {
  using Ends = std::array<double, 2>;
  std::vector<Ends> ends;
  for (const ArrayRanges& ranges : all) {
    for (size_t at = 0; at < ranges.size(); at += 2) ends.push_back({ranges[at], ranges[at + 1]});
  }
  ends = ReduceEach(ranks, std::move(ends), [](Ends& range, const Ends& more) {
    range = {std::min(range[0], more[0]), std::max(range[1], more[1])};
  });
  for (auto next = ends.begin(); ArrayRanges & ranges : all) {
    for (size_t at = 0; at < ranges.size(); at += 2) std::ranges::copy(*next++, &ranges[at]);
  }
}

}  // namespace sluice
