#include <gtest/gtest.h>
// RapidCheck needs GoogleTest first.
#include <rapidcheck/gtest.h>

#include <cmath>
#include <random>

#include "Core/Codec/PageCodec.h"

namespace sluice {
namespace {

template <class T>
PageShape ShapeFor(Index3 size, int components) {
  return {size, sizeof(T) == 4 ? ScalarType::kFloat32 : ScalarType::kFloat64, components};
}

template <class T>
std::vector<T> RoundTrip(const std::vector<T>& values, const PageShape& shape, Compression method,
                         double tolerance, size_t* encoded_bytes = nullptr) {
  Bytes encoded;
  Bytes scratch;
  EncodePage(std::as_bytes(std::span(values)), shape, method, tolerance, encoded);
  if (encoded_bytes != nullptr) *encoded_bytes = encoded.size();
  return ToVector<T>(DecodePage(encoded, shape, scratch));
}

template <class T>
bool SameBits(const T& a, const T& b) {
  return std::ranges::equal(std::as_bytes(std::span(&a, 1)), std::as_bytes(std::span(&b, 1)));
}

template <class T>
void CheckBoundOnRandomPage() {
  const auto side = [] { return *rc::gen::resize(100, rc::gen::inRange<int64_t>(1, 11)); };
  const PageShape shape = ShapeFor<T>({side(), side(), side()}, *rc::gen::element(1, 2, 3));
  const double scale = *rc::gen::element(1e-38, 1e-6, 1.0, 1e8, 1e30);
  const double tolerance = scale * *rc::gen::element(1e-12, 1e-6, 1e-3, 0.1, 10.0);
  const std::array<T, 6> odd{T(NAN), T(INFINITY), -T(INFINITY), T(1e20), T(-9999), T(0)};
  std::mt19937 random(*rc::gen::arbitrary<uint32_t>());
  const uint32_t odd_one_in = *rc::gen::element(2U, 30U, 100000U);
  std::vector<T> values(shape.Tuples() * shape.components);
  for (size_t at = 0; at < values.size(); ++at) {
    const auto smooth = static_cast<T>(scale * std::sin(0.01 * static_cast<double>(at)));
    values[at] = random() % odd_one_in == 0 ? odd[random() % odd.size()] : smooth;
  }
  const std::vector<T> decoded = RoundTrip(values, shape, Compression::kZfp, tolerance);
  for (size_t at = 0; at < values.size(); ++at) {
    RC_ASSERT(SameBits(decoded[at], values[at]) ||
              std::abs(static_cast<double>(decoded[at]) - values[at]) <= tolerance);
  }
}

RC_GTEST_PROP(CodecProperty, ZfpKeepsFloatsWithinTheTolerance, ()) {
  CheckBoundOnRandomPage<float>();
}

RC_GTEST_PROP(CodecProperty, ZfpKeepsDoublesWithinTheTolerance, ()) {
  CheckBoundOnRandomPage<double>();
}

RC_GTEST_PROP(CodecProperty, IntegersAreAlwaysExact, (const std::vector<int64_t>& values)) {
  RC_PRE(!values.empty());
  const PageShape shape{{std::ssize(values), 1, 1}, ScalarType::kInt64, 1};
  for (const auto method : {Compression::kNone, Compression::kZstd, Compression::kZfp}) {
    RC_ASSERT(RoundTrip(values, shape, method, 100) == values);
  }
}

TEST(Codec, ZfpStillCompressesAroundMissingValues) {
  std::vector<float> values(729);
  for (size_t at = 0; at < values.size(); ++at) {
    values[at] = std::sin(0.1F * static_cast<float>(at % 9) + 0.003F * static_cast<float>(at));
  }
  values[100] = NAN;
  values[400] = 1e20F;
  size_t lossless = 0;
  size_t lossy = 0;
  RoundTrip(values, ShapeFor<float>({9, 9, 9}, 1), Compression::kZstd, 0, &lossless);
  const auto decoded =
      RoundTrip(values, ShapeFor<float>({9, 9, 9}, 1), Compression::kZfp, 1e-2, &lossy);
  EXPECT_LT(lossy, lossless / 3);
  EXPECT_TRUE(std::isnan(decoded[100]));
  EXPECT_EQ(decoded[400], 1e20F);
}

TEST(Codec, ATruncatedPageIsRefused) {
  std::vector<double> values(125, 0.5);
  for (size_t at = 0; at < values.size(); ++at) values[at] = at == 7 ? NAN : std::sqrt(at);
  const PageShape shape = ShapeFor<double>({5, 5, 5}, 1);
  for (const auto method : {Compression::kNone, Compression::kZstd, Compression::kZfp}) {
    Bytes encoded;
    Bytes scratch;
    EncodePage(std::as_bytes(std::span(values)), shape, method, 0.01, encoded);
    for (size_t at = 0; at < encoded.size(); ++at) {
      EXPECT_THROW(DecodePage(ByteView(encoded).first(at), shape, scratch), Error) << at;
    }
  }
}

}  // namespace
}  // namespace sluice
