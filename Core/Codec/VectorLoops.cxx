#include "Core/Codec/VectorLoops.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Core/Codec/VectorLoops.cxx"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Calls work(tag, offset) for whole vectors, and then for single values.
template <class T, class Work>
HWY_INLINE void ForEachVector(size_t count, const Work& work) {
  const hn::ScalableTag<T> wide;
  size_t at = 0;
  for (; at + hn::Lanes(wide) <= count; at += hn::Lanes(wide)) work(wide, at);
  for (; at < count; ++at) work(hn::CappedTag<T, 1>(), at);
}

template <class T>
void Weigh(const T* from, int64_t stride, std::span<const T> weights, std::span<T> out) {
  std::array<T, 4> w{};
  std::ranges::copy(weights, w.begin());
  const bool has_four = weights.size() == 4;
  ForEachVector<T>(out.size(), [=](auto d, size_t at) HWY_ATTR {
    auto sum = hn::Add(hn::Mul(hn::Set(d, w[0]), hn::LoadU(d, from + at)),
                       hn::Mul(hn::Set(d, w[1]), hn::LoadU(d, from + at + stride)));
    if (has_four) {
      sum = hn::Add(sum, hn::Mul(hn::Set(d, w[2]), hn::LoadU(d, from + at + 2 * stride)));
      sum = hn::Add(sum, hn::Mul(hn::Set(d, w[3]), hn::LoadU(d, from + at + 3 * stride)));
    }
    hn::StoreU(sum, d, out.data() + at);
  });
}

template <class T>
void Quantize(std::span<T> values, T* guesses, T step, int8_t* HWY_RESTRICT codes) {
  const T per_step = 1 / step;
  T* HWY_RESTRICT steps = values.data();
  ForEachVector<T>(values.size(), [=](auto d, size_t at) HWY_ATTR {
    const auto guess = hn::LoadU(d, guesses + at);
    auto whole = hn::Round(hn::Mul(hn::Sub(hn::LoadU(d, steps + at), guess), hn::Set(d, per_step)));
    // Adding zero makes -0 the +0 that a decoder has.
    whole = hn::IfThenElseZero(hn::Lt(hn::Abs(whole), hn::Set(d, T{0x1p60})), whole);
    whole = hn::Add(whole, hn::Zero(d));
    hn::StoreU(whole, d, steps + at);
    hn::StoreU(hn::Add(guess, hn::Mul(whole, hn::Set(d, step))), d, guesses + at);
  });
  for (size_t at = 0; at < values.size(); ++at) {
    const T code = std::abs(steps[at]) < 128 ? steps[at] : T{kLargeCode};
    codes[at] = static_cast<int8_t>(static_cast<int32_t>(code));
  }
}

template <class T>
Differences<T> Compare(std::span<const T> first, const T* second, T scale) {
  const hn::ScalableTag<T> d;
  auto largest = hn::Zero(d);
  auto squares = hn::Zero(d);
  auto low = hn::Set(d, first[0]);
  auto high = low;
  size_t at = 0;
  for (; at + hn::Lanes(d) <= first.size(); at += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, &first[at]);
    const auto gap = hn::Abs(hn::Sub(value, hn::LoadU(d, second + at)));
    const auto scaled = hn::Mul(gap, hn::Set(d, scale));
    largest = hn::Max(largest, gap);
    squares = hn::Add(squares, hn::Mul(scaled, scaled));
    low = hn::Min(low, value);
    high = hn::Max(high, value);
  }
  Differences<T> found{hn::GetLane(hn::MaxOfLanes(d, largest)),
                       hn::GetLane(hn::SumOfLanes(d, squares)), hn::GetLane(hn::MinOfLanes(d, low)),
                       hn::GetLane(hn::MaxOfLanes(d, high))};
  for (; at < first.size(); ++at) {
    const T gap = std::abs(first[at] - second[at]);
    found = {std::max(found.largest, gap), found.squares + (gap * scale) * (gap * scale),
             std::min(found.low, first[at]), std::max(found.high, first[at])};
  }
  return found;
}

VectorLoops<float> FloatLoops() { return {Weigh<float>, Quantize<float>, Compare<float>}; }
VectorLoops<double> DoubleLoops() { return {Weigh<double>, Quantize<double>, Compare<double>}; }

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice {

HWY_EXPORT(FloatLoops);
HWY_EXPORT(DoubleLoops);

template <>
VectorLoops<float> VectorLoops<float>::Best() {
  return HWY_DYNAMIC_DISPATCH(FloatLoops)();
}

template <>
VectorLoops<double> VectorLoops<double>::Best() {
  return HWY_DYNAMIC_DISPATCH(DoubleLoops)();
}

}  // namespace sluice
#endif
