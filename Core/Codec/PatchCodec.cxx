#include "Core/Codec/PatchCodec.h"

#include "Core/Codec/Conditioning.h"
#include "Core/Codec/Corrections.h"

namespace sluice {
namespace {

// Added to a codec's number if a Conditioning follows it.
constexpr uint8_t kConditioned = 0x80;

template <class Visit>
void WithUnsignedOf(ScalarType type, const Visit& visit) {
  switch (SizeOf(type)) {
    case 1: return visit(uint8_t{0});
    case 2: return visit(uint16_t{0});
    case 4: return visit(uint32_t{0});
    default: return visit(uint64_t{0});
  }
}

template <class T>
Samples<T> ComponentOf(ByteView tuples, const PageShape& shape, int component) {
  Samples<T> values(shape.size);
  const std::byte* from = tuples.data() + component * sizeof(T);
  if (shape.components == 1) {
    std::memcpy(values.data(), from, tuples.size());
    return values;
  }
  for (int64_t at = 0; at < values.count(); ++at) {
    std::memcpy(&values[at], from + at * shape.components * sizeof(T), sizeof(T));
  }
  return values;
}

template <class T>
void SetComponent(const Samples<T>& values, int components, int component, Bytes& tuples) {
  if (components == 1) return Append(tuples, std::as_bytes(values.values()));
  tuples.resize(values.count() * components * sizeof(T));
  std::byte* to = tuples.data() + component * sizeof(T);
  for (int64_t at = 0; at < values.count(); ++at) {
    std::memcpy(to + at * components * sizeof(T), &values[at], sizeof(T));
  }
}

size_t TotalBytes(std::span<const Bytes> levels) {
  size_t bytes = 0;
  for (const Bytes& level : levels) bytes += level.size();
  return bytes;
}

std::vector<Bytes> StartLevels(const PatchShape& shape, PatchCodec codec) {
  std::vector<Bytes> levels(shape.strides.size());
  AppendValue(levels[0], codec);
  return levels;
}

// A copy with NaN in place of each outlier, or an empty result if there are no outliers.
template <class T>
Samples<T> WithOutliersMarked(const Samples<T>& values, const PageShape& shape, double tolerance,
                              const MissingValues& missing) {
  const Differences<T> range = VectorLoops<T>::Best().compare(values.values(), values.data(), 1);
  if (IsPreciseEnough(range.low, tolerance) && IsPreciseEnough(range.high, tolerance) &&
      !missing.MayBeMissing(std::as_bytes(values.values()), shape.type)) {
    return Samples<T>();
  }
  Samples<T> marked = values.Copy();
  for (T& value : marked.values()) {
    if (!IsOrdinary(value, tolerance, missing)) value = std::numeric_limits<T>::quiet_NaN();
  }
  return marked;
}

// ZFP's tolerance does not bound the error of the data, but is mostly far above it. So the wavelet
// codec starts loose, and tightens while correcting would cost more than another bit a sample.
template <class T>
std::vector<Bytes> EncodeLossy(const Samples<T>& values, const PatchShape& shape, PatchCodec codec,
                               double tolerance, const MissingValues& missing, CodingLoss& loss) {
  const Samples<T> marked = WithOutliersMarked(values, shape, tolerance, missing);
  const Samples<T>& given = marked.count() > 0 ? marked : values;
  const auto conditioning = Conditioning<T>::For(given.values(), tolerance);
  Samples<T> copy = conditioning.exponent != 0 ? given.Copy() : Samples<T>();
  conditioning.Scale(copy.values());
  const Samples<T>& scaled = copy.count() > 0 ? copy : given;
  const double bound = conditioning.Scaled(tolerance);
  for (double aim = 4 * bound;; aim /= 2) {
    std::vector<Bytes> levels = StartLevels(shape, codec);
    if (conditioning.DoesAnything()) {
      levels[0][0] |= std::byte{kConditioned};
      conditioning.AppendTo(levels[0]);
    }
    const bool is_wavelet = codec == PatchCodec::kWaveletZfp;
    Samples<T> decoded = is_wavelet ? EncodeWavelet(scaled, shape.strides, aim, levels)
                                    : EncodePredictive(scaled, shape.strides, bound, levels);
    conditioning.Restore(decoded.values());
    const Corrections found = FindCorrections(given, decoded, tolerance, missing);
    if (is_wavelet && found.ordinary > values.count() / 32 && aim > bound / 2) continue;
    AppendCorrections(found.samples, values, shape.strides, levels);
    loss = found.loss;
    return levels;
  }
}

template <class T>
Samples<T> DecodeLossy(PatchCodec codec, bool is_conditioned, const PatchShape& shape,
                       std::span<ByteReader> in) {
  const auto conditioning = is_conditioned ? Conditioning<T>::Take(in[0]) : Conditioning<T>();
  Samples<T> values = codec == PatchCodec::kWaveletZfp
                          ? DecodeWavelet<T>(shape.size, shape.strides, in)
                          : DecodePredictive<T>(shape.size, shape.strides, in);
  conditioning.Restore(values.values());
  ApplyCorrections(shape.size, shape.strides, in, values);
  return values;
}

}  // namespace

void CodingLoss::Add(const CodingLoss& other) {
  *this = {std::max(largest, other.largest), squares + other.squares, samples + other.samples,
           std::min(low, other.low), std::max(high, other.high)};
}

double CodingLoss::Psnr() const {
  if (squares == 0) return kInfinity;
  return 20 * std::log10((high - low) / std::sqrt(squares / static_cast<double>(samples)));
}

std::vector<Bytes> EncodePatch(ByteView tuples, const PatchShape& shape, PatchCodec codec,
                               double tolerance, const MissingValues& missing, CodingLoss& loss) {
  std::vector<Bytes> all(shape.strides.size());
  for (int component = 0; component < shape.components; ++component) {
    std::vector<Bytes> best;
    CodingLoss lost;
    const auto encode_lossy = [&]<class T>(T) {
      best = EncodeLossy(ComponentOf<T>(tuples, shape, component), shape, codec, tolerance, missing,
                         lost);
    };
    if (codec != PatchCodec::kExact && IsFloating(shape.type) && tolerance > 0) {
      shape.type == ScalarType::kFloat32 ? encode_lossy(float()) : encode_lossy(double());
    }
    if (best.empty() || 2 * TotalBytes(best) > tuples.size() / shape.components) {
      std::vector<Bytes> exact = StartLevels(shape, PatchCodec::kExact);
      WithUnsignedOf(shape.type, [&]<class T>(T) {
        EncodeExact(ComponentOf<T>(tuples, shape, component), shape.strides, exact);
      });
      if (best.empty() || TotalBytes(exact) < TotalBytes(best)) {
        best = std::move(exact);
        lost.largest = lost.squares = 0;
      }
    }
    loss.Add(lost);
    for (size_t level = 0; level < all.size(); ++level) Append(all[level], best[level]);
  }
  return all;
}

Bytes DecodePatch(std::span<const ByteView> levels, const PatchShape& shape) {
  std::vector<ByteReader> in;
  for (const ByteView level : levels) in.emplace_back(level);
  Bytes tuples;
  for (int component = 0; component < shape.components; ++component) {
    const auto set = [&](const auto& values) {
      SetComponent(values, shape.components, component, tuples);
    };
    const auto first = in[0].Value<uint8_t>();
    const auto codec = static_cast<PatchCodec>(first & ~kConditioned);
    const bool is_conditioned = first >= kConditioned;
    if (codec == PatchCodec::kExact) {
      WithUnsignedOf(shape.type,
                     [&]<class T>(T) { set(DecodeExact<T>(shape.size, shape.strides, in)); });
    } else if (codec > PatchCodec::kExact || !IsFloating(shape.type)) {
      throw Error("a patch has an unknown codec");
    } else if (shape.type == ScalarType::kFloat32) {
      set(DecodeLossy<float>(codec, is_conditioned, shape, in));
    } else {
      set(DecodeLossy<double>(codec, is_conditioned, shape, in));
    }
  }
  return tuples;
}

}  // namespace sluice
