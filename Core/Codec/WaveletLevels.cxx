#include <cmath>

#include "Core/Codec/LevelCodecs.h"
#include "Core/Codec/Outliers.h"
#include "Core/Codec/Wavelet.h"
#include "Core/Codec/ZfpStream.h"

namespace sluice {
namespace {

struct WaveletLevel {
  Index3 size{};   // The samples there are once this level has been added.
  AxisSet axes{};  // Along which it adds samples.
};

// An axis keeps two samples even where only one is on a level's lattice, so that the next level
// can still be extrapolated from it.
std::vector<WaveletLevel> WaveletLevels(Index3 size, LevelStrides strides) {
  std::vector<WaveletLevel> levels(strides.size());
  for (size_t level = levels.size(); level-- > 0;) {
    levels[level].size = size;
    for (int axis = 0; axis < 3 && level > 0; ++axis) {
      levels[level].axes[axis] = size[axis] > 2 && strides[level - 1][axis] > strides[level][axis];
    }
    size = BandSize(size, levels[level].axes, 0);
  }
  return levels;
}

template <class T>
PageShape ShapeOfBand(const Samples<T>& band) {
  return {band.size(), sizeof(T) == 4 ? ScalarType::kFloat32 : ScalarType::kFloat64};
}

template <class T>
void AppendBand(const Samples<T>& band, int exponent, Bytes& out) {
  if (band.count() == 0) return;
  const Bytes stream = EncodeZfp(band.values(), ShapeOfBand(band), std::ldexp(1, exponent));
  AppendVarint(out, stream.size());
  Append(out, stream);
}

template <class T>
Samples<T> TakeBand(const Index3& size, int exponent, ByteReader& in) {
  Samples<T> band(size);
  if (band.count() == 0) return band;
  DecodeZfp(in.Take(in.Varint()), ShapeOfBand(band), std::ldexp(1, exponent), band.values());
  return band;
}

}  // namespace

template <class T>
Samples<T> EncodeWavelet(const Samples<T>& values, LevelStrides strides, double tolerance,
                         std::span<Bytes> out) {
  std::vector<size_t> starts;
  for (const Bytes& bytes : out) starts.push_back(bytes.size());
  const std::vector<WaveletLevel> levels = WaveletLevels(values.size(), strides);
  Samples<T> smooth = values.Copy();
  ReplaceOutliers(smooth.values(), 1, [](T value) { return !std::isnan(value); });
  for (size_t level = levels.size(); level-- > 0;) {
    // Errors of all levels add up, and the coarse ones are cheap to keep small.
    const auto exponent =
        static_cast<int16_t>(std::ilogb(tolerance) - (level + 1 < levels.size() ? 1 : 0));
    AppendValue(out[level], exponent);
    Bands<T> bands = Analyse(std::move(smooth), levels[level].axes);
    for (int band = level > 0 ? 1 : 0; band < 8; ++band) {
      AppendBand(bands[band], exponent, out[level]);
    }
    smooth = std::move(bands[0]);
  }
  std::vector<ByteReader> written;
  for (const Bytes& bytes : out)
    written.emplace_back(ByteView(bytes).subspan(starts[written.size()]));
  return DecodeWavelet<T>(values.size(), strides, written);
}

template <class T>
Samples<T> DecodeWavelet(const Index3& size, LevelStrides strides, std::span<ByteReader> in) {
  const std::vector<WaveletLevel> levels = WaveletLevels(size, strides);
  Samples<T> smooth;
  for (size_t level = 0; level < in.size(); ++level) {
    const auto exponent = in[level].Value<int16_t>();
    if (std::abs(exponent) > 1000) throw Error("a patch has an impossible tolerance");
    const auto& [fine_size, axes] = levels[level];
    Bands<T> bands{std::move(smooth)};
    for (int band = level > 0 ? 1 : 0; band < 8; ++band) {
      bands[band] = TakeBand<T>(BandSize(fine_size, axes, band), exponent, in[level]);
    }
    smooth = Synthesize(std::move(bands), axes);
  }
  if (in.size() == levels.size()) return smooth;
  Samples<T> on_lattice(Coarsen(Box{{}, size}, strides[in.size() - 1]).end);
  CopyBox(on_lattice.box(), sizeof(T), reinterpret_cast<const std::byte*>(smooth.data()),
          smooth.box(), reinterpret_cast<std::byte*>(on_lattice.data()), on_lattice.box());
  return on_lattice;
}

template Samples<float> EncodeWavelet(const Samples<float>&, LevelStrides, double,
                                      std::span<Bytes>);
template Samples<double> EncodeWavelet(const Samples<double>&, LevelStrides, double,
                                       std::span<Bytes>);
template Samples<float> DecodeWavelet(const Index3&, LevelStrides, std::span<ByteReader>);
template Samples<double> DecodeWavelet(const Index3&, LevelStrides, std::span<ByteReader>);

}  // namespace sluice
