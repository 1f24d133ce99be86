#include "Core/Codec/BoundedZfp.h"

#include <cmath>
#include <limits>

#include "Core/Base/Zstd.h"
#include "Core/Codec/ZfpStream.h"

namespace sluice {
namespace {

// False for fills, NaN, infinities, and values so large that the tolerance is near their precision.
template <class T>
bool IsOrdinary(T value, double tolerance, const MissingValues& missing) {
  return std::abs(static_cast<double>(value)) * 4 * std::numeric_limits<T>::epsilon() < tolerance &&
         !missing.MayBeMissing(value);
}

// Each sample that is not ordinary takes the value of the nearest ordinary one before it.
template <class T>
std::vector<T> WithoutOutliers(std::vector<T> values, size_t components, double tolerance,
                               const MissingValues& missing) {
  for (size_t component = 0; component < components; ++component) {
    size_t first = component;
    while (first < values.size() && !IsOrdinary(values[first], tolerance, missing))
      first += components;
    T stand_in = first < values.size() ? values[first] : T{0};
    for (size_t at = component; at < values.size(); at += components) {
      if (IsOrdinary(values[at], tolerance, missing)) stand_in = values[at];
      values[at] = stand_in;
    }
  }
  return values;
}

template <class T>
void Encode(Bytes& out, ByteView page, const PageShape& shape, double tolerance,
            const MissingValues& missing) {
  const std::vector<T> values = ToVector<T>(page);
  const Bytes stream =
      EncodeZfp(WithoutOutliers(values, shape.components, tolerance, missing), shape, tolerance);
  const std::vector<T> decoded = DecodeZfp<T>(stream, shape, tolerance);

  Bytes exact;  // Records of the gap from the previous sample's index, and the value.
  uint32_t count = 0;
  uint32_t previous = 0;
  for (uint32_t at = 0; at < values.size(); ++at) {
    const double error = std::abs(static_cast<double>(decoded[at]) - values[at]);
    if (IsOrdinary(values[at], tolerance, missing) && error < tolerance &&
        !missing.MayBeMissing(decoded[at])) {
      continue;
    }
    AppendValue(exact, at - previous);
    Append(exact, page.subspan(at * sizeof(T), sizeof(T)));
    previous = at;
    ++count;
  }
  AppendValue(out, tolerance);
  AppendValue(out, static_cast<uint32_t>(stream.size()));
  AppendValue(out, count);
  Append(out, stream);
  if (count > 0) AppendZstd(out, exact, sizeof(uint32_t) + sizeof(T));
}

template <class T>
void Decode(ByteView encoded, const PageShape& shape, ByteSpan page) {
  ByteReader reader(encoded);
  const auto tolerance = reader.Value<double>();
  const auto stream_bytes = reader.Value<uint32_t>();
  const auto count = reader.Value<uint32_t>();
  if (!std::isfinite(tolerance) || tolerance <= 0 || count > page.size() / sizeof(T)) {
    throw Error("a ZFP page has an impossible header");
  }
  const std::vector<T> values = DecodeZfp<T>(reader.Take(stream_bytes), shape, tolerance);
  std::memcpy(page.data(), values.data(), page.size());
  if (count == 0) return;

  constexpr size_t kRecordBytes = sizeof(uint32_t) + sizeof(T);
  Bytes exact(count * kRecordBytes);
  ExpandZstd(reader.rest(), kRecordBytes, exact);
  size_t at = 0;
  for (ByteReader records(exact); !records.rest().empty();) {
    at += records.Value<uint32_t>();
    if (at >= values.size()) throw Error("a ZFP page corrects a sample that it does not have");
    std::memcpy(page.data() + at * sizeof(T), records.Take(sizeof(T)).data(), sizeof(T));
  }
}

}  // namespace

void AppendBoundedZfp(Bytes& out, ByteView page, const PageShape& shape, double tolerance,
                      const MissingValues& missing) {
  (shape.type == ScalarType::kFloat32 ? Encode<float> : Encode<double>)(out, page, shape, tolerance,
                                                                        missing);
}

void ExpandBoundedZfp(ByteView encoded, const PageShape& shape, ByteSpan page) {
  (shape.type == ScalarType::kFloat32 ? Decode<float> : Decode<double>)(encoded, shape, page);
}

}  // namespace sluice
