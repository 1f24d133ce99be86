#include "Core/Codec/BoundedZfp.h"

#include <zfp.h>

#include <cmath>
#include <limits>
#include <memory>
#include <new>

#include "Core/Base/Zstd.h"

namespace sluice {
namespace {

template <class T, void (*Free)(T*)>
struct Freer {
  void operator()(T* object) const { Free(object); }
};

// One ZFP stream that holds a page's components, one after another.
template <class T>
class ZfpPage {
 public:
  ZfpPage(const PageShape& shape, double tolerance) : components_(shape.components) {
    // A flat axis is left out, because ZFP would pad it to four samples.
    std::vector<size_t> sizes;
    for (const int64_t size : shape.size) {
      if (size > 1) sizes.push_back(size);
    }
    sizes.resize(std::max<size_t>(sizes.size(), 1), 1);
    const zfp_type type = std::is_same_v<T, float> ? zfp_type_float : zfp_type_double;
    field_.reset(sizes.size() == 1   ? zfp_field_1d(nullptr, type, sizes[0])
                 : sizes.size() == 2 ? zfp_field_2d(nullptr, type, sizes[0], sizes[1])
                                     : zfp_field_3d(nullptr, type, sizes[0], sizes[1], sizes[2]));
    if (!field_ || !zfp_) throw std::bad_alloc();
    field_->sx = components_;
    field_->sy = sizes.size() > 1 ? field_->sx * static_cast<ptrdiff_t>(sizes[0]) : 0;
    field_->sz = sizes.size() > 2 ? field_->sy * static_cast<ptrdiff_t>(sizes[1]) : 0;
    zfp_stream_set_accuracy(zfp_.get(), tolerance);

    // ZFP checks no bounds, so the buffer holds the most that any bits could make it read.
    words_.resize(components_ * (zfp_stream_maximum_size(zfp_.get(), field_.get()) / 8 + 2));
    bits_.reset(stream_open(words_.data(), words_.size() * 8));
    if (!bits_) throw std::bad_alloc();
    zfp_stream_set_bit_stream(zfp_.get(), bits_.get());
  }

  Bytes Encode(std::vector<T> values) {
    zfp_stream_rewind(zfp_.get());
    size_t bytes = 0;
    for (int component = 0; component < components_; ++component) {
      zfp_field_set_pointer(field_.get(), values.data() + component);
      bytes = zfp_compress(zfp_.get(), field_.get());
      if (bytes == 0) throw Error("ZFP failed to compress a page.");
    }
    const ByteView stream = std::as_bytes(std::span(words_)).first(bytes);
    return {stream.begin(), stream.end()};
  }

  void Decode(ByteView stream, std::vector<T>& values) {
    if (stream.size() > words_.size() * 8) throw Error("a ZFP stream is too long for its page");
    std::ranges::fill(words_, 0);
    std::ranges::copy(stream, std::as_writable_bytes(std::span(words_)).begin());
    zfp_stream_rewind(zfp_.get());
    for (int component = 0; component < components_; ++component) {
      zfp_field_set_pointer(field_.get(), values.data() + component);
      if (zfp_decompress(zfp_.get(), field_.get()) == 0) throw Error("a ZFP stream is invalid");
    }
  }

 private:
  int components_;
  std::vector<uint64_t> words_;
  std::unique_ptr<zfp_field, Freer<zfp_field, zfp_field_free>> field_;
  std::unique_ptr<bitstream, Freer<bitstream, stream_close>> bits_;
  std::unique_ptr<zfp_stream, Freer<zfp_stream, zfp_stream_close>> zfp_{zfp_stream_open(nullptr)};
};

// False for NaN, infinities, and values so large that the tolerance is near their precision.
template <class T>
bool IsOrdinary(T value, double tolerance) {
  return std::abs(static_cast<double>(value)) * 4 * std::numeric_limits<T>::epsilon() < tolerance;
}

// Each sample that is not ordinary takes the value of the nearest ordinary one before it.
template <class T>
std::vector<T> WithoutOutliers(std::vector<T> values, size_t components, double tolerance) {
  for (size_t component = 0; component < components; ++component) {
    size_t first = component;
    while (first < values.size() && !IsOrdinary(values[first], tolerance)) first += components;
    T stand_in = first < values.size() ? values[first] : T{0};
    for (size_t at = component; at < values.size(); at += components) {
      if (IsOrdinary(values[at], tolerance)) stand_in = values[at];
      values[at] = stand_in;
    }
  }
  return values;
}

template <class T>
void Encode(Bytes& out, ByteView page, const PageShape& shape, double tolerance) {
  const std::vector<T> values = ToVector<T>(page);
  ZfpPage<T> zfp(shape, tolerance);
  const Bytes stream = zfp.Encode(WithoutOutliers(values, shape.components, tolerance));
  std::vector<T> decoded(values.size());
  zfp.Decode(stream, decoded);

  Bytes exact;  // Records of the gap from the previous sample's index, and the value.
  uint32_t count = 0;
  uint32_t previous = 0;
  for (uint32_t at = 0; at < values.size(); ++at) {
    const double error = std::abs(static_cast<double>(decoded[at]) - values[at]);
    if (IsOrdinary(values[at], tolerance) && error < tolerance) continue;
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
  std::vector<T> values(page.size() / sizeof(T));
  if (!std::isfinite(tolerance) || tolerance <= 0 || count > values.size()) {
    throw Error("a ZFP page has an impossible header");
  }
  ZfpPage<T>(shape, tolerance).Decode(reader.Take(stream_bytes), values);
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

void AppendBoundedZfp(Bytes& out, ByteView page, const PageShape& shape, double tolerance) {
  (shape.type == ScalarType::kFloat32 ? Encode<float> : Encode<double>)(out, page, shape,
                                                                        tolerance);
}

void ExpandBoundedZfp(ByteView encoded, const PageShape& shape, ByteSpan page) {
  (shape.type == ScalarType::kFloat32 ? Decode<float> : Decode<double>)(encoded, shape, page);
}

}  // namespace sluice
