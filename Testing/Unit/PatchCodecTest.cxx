#include <gtest/gtest.h>
// RapidCheck needs GoogleTest first.
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "Core/Codec/Wavelet.h"
#include "Core/Sources/Patches/Pyramid.h"

namespace sluice {
namespace {

template <class T>
PatchShape PatchOf(const Index3& size, int components = 1) {
  const ArrayInfo array{.type = sizeof(T) == 4 ? ScalarType::kFloat32 : ScalarType::kFloat64,
                        .components = components};
  return Pyramid({.points = size}, {array}, {}).ShapeOf(array, 0);
}

template <class T>
std::vector<T> DecodedAt(const std::vector<Bytes>& levels, size_t count, const PatchShape& shape) {
  return ToVector<T>(
      DecodePatch(std::vector<ByteView>(levels.data(), levels.data() + count), shape));
}

Index3 AnyPatchSize() {
  const auto side = [] { return *rc::gen::element<int64_t>(1, 2, 3, 4, 5, 6, 9, 16, 17, 22); };
  return {side(), side(), side()};
}

template <class T>
void CheckBoundOnRandomPatch() {
  const PatchShape shape = PatchOf<T>(AnyPatchSize(), *rc::gen::element(1, 3));
  const PatchCodec codec = *rc::gen::element(PatchCodec::kWaveletZfp, PatchCodec::kPredictive);
  const double scale = *rc::gen::element(1e-38, 1e-6, 1.0, 1e3, 1e18, 1e30);
  const double tolerance = scale * *rc::gen::element(0.0, 1e-14, 1e-6, 1e-3, 0.1, 1e200);
  const double noise = *rc::gen::element(0.0, 0.01, 1.0);
  const unsigned one_in = *rc::gen::element(1U, 3U, 100U, UINT32_MAX);
  const std::array<T, 6> odd{T(NAN), T(INFINITY), -T(INFINITY), T(1e20), T(-9999), T(-12.5)};
  const MissingValues missing({-12.5});
  std::mt19937 random(*rc::gen::arbitrary<uint32_t>());
  std::vector<T> values;
  for (int at = 0; at < shape.Tuples() * shape.components; ++at) {
    const double usual = scale * (std::sin(at / 50.0) + noise * random() / 0x1p32);
    values.push_back(random() % one_in == 0 ? odd[random() % odd.size()] : static_cast<T>(usual));
  }

  CodingLoss loss;
  const auto levels =
      EncodePatch(std::as_bytes(std::span(values)), shape, codec, tolerance, missing, loss);
  double largest = 0;
  for (size_t count = 1; count <= levels.size(); ++count) {
    const std::vector<T> decoded = DecodedAt<T>(levels, count, shape);
    const Box all{{}, shape.size};
    const Box coarse = Coarsen(all, shape.strides[count - 1]);
    RC_ASSERT(std::ssize(decoded) == coarse.Count() * shape.components);
    for (int64_t at = 0; at < std::ssize(decoded); ++at) {
      const Index3 fine =
          SpanOfTiles(BoxAt(coarse.IndexAt(at / shape.components)), shape.strides[count - 1]).begin;
      const T& value = values[all.OffsetOf(fine) * shape.components + at % shape.components];
      if (tolerance == 0 || missing.MayBeMissing(value)) {
        RC_ASSERT(std::ranges::equal(std::as_bytes(std::span(&value, 1)),
                                     std::as_bytes(std::span(&decoded[at], 1))));
      } else if (codec == PatchCodec::kPredictive || count == levels.size()) {
        largest = std::max(largest, std::abs(static_cast<double>(decoded[at]) - value));
        RC_ASSERT(!missing.MayBeMissing(decoded[at]));
      }
    }
  }
  RC_ASSERT(largest <= tolerance);
  RC_ASSERT(std::abs(loss.largest - largest) <= 1e-6 * largest);
}

RC_GTEST_PROP(PatchCodecs, EveryFloatIsWithinTheToleranceAndFillsAreExact, ()) {
  for (int turn = 0; turn < 4; ++turn) CheckBoundOnRandomPatch<float>();
}

RC_GTEST_PROP(PatchCodecs, EveryDoubleIsWithinTheToleranceAndFillsAreExact, ()) {
  for (int turn = 0; turn < 4; ++turn) CheckBoundOnRandomPatch<double>();
}

Samples<double> LinearField(const Index3& size) {
  Samples<double> values(size);
  ForEachIndex(values.box(), [&](const Index3& at) {
    values[values.box().OffsetOf(at)] = static_cast<double>(5 + 3 * at[0] - 7 * at[1] + at[2]);
  });
  return values;
}

RC_GTEST_PROP(PatchCodecs, ALinearFieldHasNoDetailsEvenAtTheEdges, ()) {
  for (Samples<double> smooth = LinearField(AnyPatchSize()); std::ranges::max(smooth.size()) > 2;) {
    const AxisSet axes{smooth.size()[0] > 2, smooth.size()[1] > 2, smooth.size()[2] > 2};
    Bands<double> bands = Analyse(std::move(smooth), axes);
    for (int band = 1; band < 8; ++band) {
      RC_ASSERT(std::ranges::count(bands[band].values(), 0.0) == bands[band].count());
    }
    smooth = std::move(bands[0]);
    RC_ASSERT(smooth[0] == 5);
  }
}

TEST(PatchCodecs, EveryInstructionSetWritesAndReadsTheSame) {
  const PatchShape shape = PatchOf<float>({37, 20, 18});
  std::vector<float> values;
  for (int at = 0; at < shape.Tuples(); ++at)
    values.push_back(static_cast<float>(std::sin(at * 0.1 + at % 7)));
  for (const PatchCodec codec : {PatchCodec::kWaveletZfp, PatchCodec::kPredictive}) {
    std::set<std::vector<Bytes>> encodings;
    std::set<std::vector<float>> decodings;
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      CodingLoss loss;
      const auto levels =
          EncodePatch(std::as_bytes(std::span(values)), shape, codec, 0.01, MissingValues(), loss);
      EXPECT_GT(loss.largest, 0);
      encodings.insert(levels);
      decodings.insert(DecodedAt<float>(levels, levels.size(), shape));
    }
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_EQ(encodings.size() + decodings.size(), 2);
  }
}

RC_GTEST_PROP(PatchCodecs, DamagedBytesGiveAnErrorOrAPatchOfTheRightSize, ()) {
  const Samples<double> values = LinearField(AnyPatchSize());
  const PatchShape shape = PatchOf<double>(values.size());
  CodingLoss loss;
  auto levels =
      EncodePatch(std::as_bytes(values.values()), shape,
                  static_cast<PatchCodec>(*rc::gen::element(0, 1, 2)), 0.1, MissingValues(), loss);
  std::mt19937 random(*rc::gen::arbitrary<uint32_t>());
  for (Bytes& level : levels) {
    if (!level.empty() && random() % 2 == 0)
      level[random() % level.size()] = static_cast<std::byte>(random());
  }
  try {
    RC_ASSERT(std::ssize(DecodedAt<double>(levels, levels.size(), shape)) == values.count());
  } catch (const Error& failure) {
    RC_ASSERT(std::string(failure.what()).starts_with("a "));
  }
}

}  // namespace
}  // namespace sluice
