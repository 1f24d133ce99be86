#include <cmath>

#include "Core/Base/Zstd.h"
#include "Core/Codec/LevelCodecs.h"
#include "Core/Codec/Stencils.h"

namespace sluice {
namespace {

using AxisOrder = std::array<uint8_t, 3>;

// The encoder makes its choices by probing this many samples.
constexpr int64_t kProbes = 512;

// As std::find, but with vector instructions.
const int8_t* FindByte(const int8_t* first, const int8_t* end, int8_t byte) {
  const void* found = std::memchr(first, byte, end - first);
  return found != nullptr ? static_cast<const int8_t*>(found) : end;
}

// Roughly how many bits it costs to store a residual of that many quantization steps.
template <class T>
int BitsOfMiss(T steps) {
  return std::abs(steps) < T{0x1p20} ? std::bit_width(static_cast<uint32_t>(2 * std::abs(steps)))
                                     : 0;
}

// The last pass makes half of all samples, so it should be along the smoothest axis.
template <class T>
AxisOrder RoughestAxisFirst(const Samples<T>& values, T step) {
  std::array<double, 3> roughness{};
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t gap = values.SliceCount(axis);
    for (int64_t at = 0; at < values.count(); at += values.count() / kProbes | 1) {
      const int64_t slice = at / gap % values.size()[axis];
      if (slice < 2 || slice + 2 >= values.size()[axis]) continue;
      const T near = values[at - gap] + values[at + gap];
      const T far = values[at - 2 * gap] + values[at + 2 * gap];
      const double bits = BitsOfMiss((6 * values[at] - 4 * near + far) / step);
      roughness[axis] += bits / (1 - 4.0 / static_cast<double>(values.size()[axis]));
    }
  }
  AxisOrder order{2, 1, 0};
  std::ranges::stable_sort(order, std::greater(), [&](int axis) { return roughness[axis]; });
  return order;
}

template <class T>
int64_t BitsOfMisses(const Samples<T>& values, const Samples<T>& guesses, T step) {
  int64_t bits = 0;
  for (int64_t at = 0; at < values.count(); at += values.count() / (4 * kProbes) | 1) {
    bits += BitsOfMiss((values[at] - guesses[at]) / step);
  }
  return bits;
}

// Coarse samples are few, and every error in them spoils many guesses, so they get finer steps.
template <class T>
T StepOfPass(T step, std::span<const Pass> passes, size_t at) {
  const auto later = std::ranges::count(passes.subspan(at + 1), passes[at].axis, &Pass::axis);
  return later >= 2 ? step / 2 : step;
}

}  // namespace

template <class T>
Samples<T> EncodePredictive(const Samples<T>& values, LevelStrides strides, double tolerance,
                            std::span<Bytes> out) {
  // The margin leaves room for rounding.
  const auto step = static_cast<T>(2 * tolerance * (1 - 0x1p-9));
  const AxisOrder order = RoughestAxisFirst(values, step);
  const std::vector<Pass> passes = PassesTo(values.size(), strides, order);
  std::vector<Samples<T>> odds = SplitIntoPasses(values, passes);
  Samples<T> known({1, 1, 1});
  known[0] = std::isnan(values[0]) ? 0 : values[0];
  AppendValue(out[0], step);
  AppendValue(out[0], order);
  AppendValue(out[0], known[0]);

  for (size_t level = 0, at = 0; level < out.size(); ++level) {
    Samples<int8_t> codes({SamplesAdded(passes, level), 1, 1});
    std::vector<uint64_t> large;
    uint64_t cubic_passes = 0;
    int8_t* next = codes.data();
    for (int bit = 0; at < passes.size() && passes[at].level == level; ++at, ++bit) {
      const int axis = passes[at].axis;
      const T fine_step = StepOfPass(step, passes, at);
      Samples<T>& odd = odds[at];
      Samples<T> guesses = InterpolateOdd(known, axis, odd.size()[axis], false);
      Samples<T> cubic = InterpolateOdd(known, axis, odd.size()[axis], true);
      if (BitsOfMisses(odd, cubic, fine_step) < BitsOfMisses(odd, guesses, fine_step)) {
        guesses = std::move(cubic);
        cubic_passes |= uint64_t{1} << bit;
      }
      VectorLoops<T>::Best().quantize(odd.values(), guesses.data(), fine_step, next);
      const int8_t* end = next + odd.count();
      for (const int8_t* code = next; (code = FindByte(code, end, kLargeCode)) != end; ++code) {
        large.push_back(Zigzag<uint64_t>(static_cast<int64_t>(odd[code - next])));
      }
      next += odd.count();
      known = Interleave(known, guesses, axis);
    }
    if (codes.count() == 0) continue;
    AppendVarint(out[level], cubic_passes);
    AppendZstdOfCodes(out[level], std::as_bytes(codes.values()));
    if (!large.empty()) AppendZstd(out[level], std::as_bytes(std::span(large)), sizeof(uint64_t));
  }
  return known;
}

template <class T>
Samples<T> DecodePredictive(const Index3& size, LevelStrides strides, std::span<ByteReader> in) {
  const auto step = in[0].Value<T>();
  const auto order = in[0].Value<AxisOrder>();
  if (!std::ranges::is_permutation(order, AxisOrder{0, 1, 2})) {
    throw Error("a patch has an impossible order of axes");
  }
  const std::vector<Pass> passes = PassesTo(size, strides, order);
  Samples<T> known({1, 1, 1});
  known[0] = in[0].Value<T>();

  for (size_t level = 0, at = 0; level < in.size(); ++level) {
    if (SamplesAdded(passes, level) == 0) continue;
    uint64_t cubic_passes = in[level].Varint();
    const auto codes = TakeZstd<int8_t>(in[level], SamplesAdded(passes, level));
    const auto large = TakeZstd<uint64_t>(in[level], std::ranges::count(codes, kLargeCode));
    auto next_large = large.begin();
    for (const int8_t* next = codes.data(); at < passes.size() && passes[at].level == level; ++at) {
      const int axis = passes[at].axis;
      const T fine_step = StepOfPass(step, passes, at);
      Samples<T> odd =
          InterpolateOdd(known, axis, passes[at].odd_size[axis], cubic_passes % 2 == 1);
      const int8_t* end = next + odd.count();
      for (T* value = odd.data(); next != end;) {
        const int8_t* stop = FindByte(next, end, kLargeCode);
        for (; next != stop; ++next) *value++ += static_cast<T>(*next) * fine_step;
        if (next == end) break;
        *value++ += static_cast<T>(static_cast<int64_t>(Unzigzag(*next_large++))) * fine_step;
        ++next;
      }
      known = Interleave(known, odd, axis);
      cubic_passes /= 2;
    }
  }
  return known;
}

template Samples<float> EncodePredictive(const Samples<float>&, LevelStrides, double,
                                         std::span<Bytes>);
template Samples<double> EncodePredictive(const Samples<double>&, LevelStrides, double,
                                          std::span<Bytes>);
template Samples<float> DecodePredictive(const Index3&, LevelStrides, std::span<ByteReader>);
template Samples<double> DecodePredictive(const Index3&, LevelStrides, std::span<ByteReader>);

}  // namespace sluice
