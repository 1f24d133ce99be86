#include "Core/Base/Zstd.h"
#include "Core/Codec/LevelCodecs.h"

namespace sluice {
namespace {

constexpr std::array<uint8_t, 3> kExactOrder{2, 1, 0};

// Calls visit(offset among the odd samples, guess).
template <class T, class Visit>
void GuessOddSamples(const Samples<T>& even, const Pass& pass, const Visit& visit) {
  const int64_t evens = even.size()[pass.axis];
  const int64_t count = even.SliceCount(pass.axis);
  const int64_t odd_count = pass.odd_size[pass.axis] * count;
  for (int64_t stack = 0; stack < even.Stacks(pass.axis); ++stack) {
    const T* before = even.data() + stack * evens * count;
    int64_t at = 0;
    for (; at < (evens - 1) * count; ++at) {
      const auto gap = static_cast<std::make_signed_t<T>>(before[at + count] - before[at]);
      visit(stack * odd_count + at, static_cast<T>(before[at] + (gap >> 1)));
    }
    for (; at < odd_count; ++at) visit(stack * odd_count + at, before[at]);
  }
}

}  // namespace

template <class T>
void EncodeExact(const Samples<T>& values, LevelStrides strides, std::span<Bytes> out) {
  const std::vector<Pass> passes = PassesTo(values.size(), strides, kExactOrder);
  const std::vector<Samples<T>> odds = SplitIntoPasses(values, passes);
  Samples<T> known({1, 1, 1});
  AppendValue(out[0], known[0] = values[0]);
  for (size_t level = 0, at = 0; level < out.size(); ++level) {
    std::vector<T> misses(SamplesAdded(passes, level));
    for (T* next = misses.data(); at < passes.size() && passes[at].level == level; ++at) {
      GuessOddSamples(known, passes[at], [next, odd = odds[at].data()](int64_t sample, T guess) {
        next[sample] = Zigzag(static_cast<T>(odd[sample] - guess));
      });
      next += odds[at].count();
      if (at + 1 < passes.size()) known = Interleave(known, odds[at], passes[at].axis);
    }
    if (!misses.empty()) AppendZstd(out[level], std::as_bytes(std::span(misses)), sizeof(T));
  }
}

template <class T>
Samples<T> DecodeExact(const Index3& size, LevelStrides strides, std::span<ByteReader> in) {
  const std::vector<Pass> passes = PassesTo(size, strides, kExactOrder);
  Samples<T> known({1, 1, 1});
  known[0] = in[0].Value<T>();
  for (size_t level = 0, at = 0; level < in.size(); ++level) {
    const std::vector<T> misses = TakeZstd<T>(in[level], SamplesAdded(passes, level));
    for (const T* next = misses.data(); at < passes.size() && passes[at].level == level; ++at) {
      Samples<T> odd(passes[at].odd_size);
      GuessOddSamples(known, passes[at], [next, to = odd.data()](int64_t sample, T guess) {
        to[sample] = static_cast<T>(guess + Unzigzag(next[sample]));
      });
      next += odd.count();
      known = Interleave(known, odd, passes[at].axis);
    }
  }
  return known;
}

template void EncodeExact(const Samples<uint8_t>&, LevelStrides, std::span<Bytes>);
template void EncodeExact(const Samples<uint16_t>&, LevelStrides, std::span<Bytes>);
template void EncodeExact(const Samples<uint32_t>&, LevelStrides, std::span<Bytes>);
template void EncodeExact(const Samples<uint64_t>&, LevelStrides, std::span<Bytes>);
template Samples<uint8_t> DecodeExact(const Index3&, LevelStrides, std::span<ByteReader>);
template Samples<uint16_t> DecodeExact(const Index3&, LevelStrides, std::span<ByteReader>);
template Samples<uint32_t> DecodeExact(const Index3&, LevelStrides, std::span<ByteReader>);
template Samples<uint64_t> DecodeExact(const Index3&, LevelStrides, std::span<ByteReader>);

}  // namespace sluice
