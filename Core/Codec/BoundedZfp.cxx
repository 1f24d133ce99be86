#include "Core/Codec/BoundedZfp.h"

#include <cmath>

#include "Core/Base/Zstd.h"
#include "Core/Codec/Conditioning.h"
#include "Core/Codec/Outliers.h"
#include "Core/Codec/ZfpStream.h"

namespace sluice {
namespace {

template <class T>
void Encode(Bytes& out, ByteView page, const PageShape& shape, double tolerance,
            const MissingValues& missing) {
  const std::vector<T> values = ToVector<T>(page);
  const auto is_ordinary = [&](T value) { return IsOrdinary(value, tolerance, missing); };
  std::vector<T> decoded = values;
  ReplaceOutliers<T>(decoded, shape.components, is_ordinary);
  auto conditioning = Conditioning<T>::For(decoded, tolerance);
  const double scaled = conditioning.Scaled(tolerance);
  conditioning.Scale(decoded);
  const Bytes stream = EncodeZfp<T>(decoded, shape, scaled);
  DecodeZfp<T>(stream, shape, scaled, decoded);
  if (std::ranges::min(decoded) > 0) conditioning.floor = Conditioning<T>::kNoFloor;
  conditioning.Restore(decoded);

  Bytes exact;  // Records of the gap from the previous sample's index, and the value.
  uint32_t count = 0;
  uint32_t previous = 0;
  for (uint32_t at = 0; at < values.size(); ++at) {
    if (is_ordinary(values[at]) && IsCloseEnough(decoded[at], values[at], tolerance, missing))
      continue;
    AppendValue(exact, at - previous);
    Append(exact, page.subspan(at * sizeof(T), sizeof(T)));
    previous = at;
    ++count;
  }
  AppendValue(out, conditioning.DoesAnything() ? -scaled : scaled);
  if (conditioning.DoesAnything()) conditioning.AppendTo(out);
  AppendValue(out, static_cast<uint32_t>(stream.size()));
  AppendValue(out, count);
  Append(out, stream);
  if (count > 0) AppendZstd(out, exact, sizeof(uint32_t) + sizeof(T));
}

template <class T>
void Decode(ByteView encoded, const PageShape& shape, ByteSpan page) {
  ByteReader reader(encoded);
  const auto signed_tolerance = reader.Value<double>();
  const double tolerance = std::abs(signed_tolerance);
  const auto conditioning =
      signed_tolerance < 0 ? Conditioning<T>::Take(reader) : Conditioning<T>();
  const auto stream_bytes = reader.Value<uint32_t>();
  const auto count = reader.Value<uint32_t>();
  if (!std::isfinite(tolerance) || tolerance <= 0 || count > page.size() / sizeof(T)) {
    throw Error("a ZFP page has an impossible header");
  }
  std::vector<T> values(page.size() / sizeof(T));
  DecodeZfp<T>(reader.Take(stream_bytes), shape, tolerance, values);
  conditioning.Restore(values);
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
