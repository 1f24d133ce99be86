#include "Core/Codec/ZfpStream.h"

#include <dlfcn.h>
#include <zfp.h>

#include <memory>
#include <new>
#include <stdexcept>

namespace sluice {
namespace {

// ZFP's bit stream functions have plain names such as stream_open, which CFITSIO has too, and
// ParaView may have loaded that first. So we take them from ZFP's own library, and keep to its
// block functions: zfp_compress would call CFITSIO's.
template <class Function>
Function* FromZfpLibrary(const char* name, Function* linked) {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&zfp_stream_open), &library) == 0) return linked;
  void* handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  void* own = handle != nullptr ? dlsym(handle, name) : nullptr;
  return own != nullptr ? reinterpret_cast<Function*>(own) : linked;
}

struct BitFunctions {
  decltype(&stream_open) open = FromZfpLibrary("stream_open", &stream_open);
  decltype(&stream_close) close = FromZfpLibrary("stream_close", &stream_close);
  decltype(&stream_flush) flush = FromZfpLibrary("stream_flush", &stream_flush);
  decltype(&stream_wtell) written = FromZfpLibrary("stream_wtell", &stream_wtell);
};

const BitFunctions& Bits() {
  static const BitFunctions functions;
  return functions;
}

// ZFP checks no bounds, so the buffer holds the most that any bits could make it read.
size_t MaxWords(const PageShape& shape) {
  size_t padded = shape.components;
  for (const int64_t size : shape.size) padded *= size % 4 == 1 ? size : (size + 3) / 4 * 4;
  padded += size_t{3} * shape.components;  // A block of one sample is padded too.
  return padded * (SizeOf(shape.type) * 8 + 4) / 64 + 2;
}

class Stream {
 public:
  Stream(const PageShape& shape, double tolerance, ByteView contents) : words_(MaxWords(shape)) {
    if (contents.size() > words_.size() * 8) throw Error("a ZFP stream is too long for its page");
    std::ranges::copy(contents, std::as_writable_bytes(std::span(words_)).begin());
    bits_.reset(Bits().open(words_.data(), words_.size() * 8));
    zfp_.reset(zfp_stream_open(bits_.get()));
    if (!bits_ || !zfp_) throw std::bad_alloc();
    zfp_stream_set_accuracy(zfp_.get(), tolerance);
  }

  [[nodiscard]] zfp_stream* zfp() const { return zfp_.get(); }

  Bytes Finish() {
    const size_t bytes = (Bits().written(bits_.get()) + 7) / 8;
    Bits().flush(bits_.get());
    const ByteView written = std::as_bytes(std::span(words_)).first(bytes);
    return {written.begin(), written.end()};
  }

 private:
  std::vector<uint64_t> words_;
  std::unique_ptr<bitstream, decltype(&stream_close)> bits_{nullptr, Bits().close};
  std::unique_ptr<zfp_stream, decltype(&zfp_stream_close)> zfp_{nullptr, zfp_stream_close};
};

// Some of ZFP's build options change what a stream decodes to, and no stream records them. The
// failure is no Error, which callers would take for damage to a file.
void RequireUsualBuild() {
  static const bool is_usual = [] {
    const uint64_t bits = 0x9e3779b97f4a7d01;
    const Stream probe({{4, 1, 1}}, 0.125, std::as_bytes(std::span(&bits, 1)));
    std::array<float, 4> values{};
    zfp_decode_block_float_1(probe.zfp(), values.data());
    return values == std::array{2.6484375F, 3.5703125F, 0.8671875F, 0.2890625F};
  }();
  if (is_usual) return;
  throw std::runtime_error(
      "This ZFP library decodes to other values than the usual one. Use one that is built with "
      "the default ZFP_ROUNDING_MODE.");
}

// The axes of a block along which it has several samples, first to last.
struct Block {
  size_t first = 0;
  int dimensions = 0;
  std::array<size_t, 3> n{1, 1, 1};
  std::array<ptrdiff_t, 3> s{};
};

template <class Visit>
void ForEachBlock(const PageShape& shape, const Visit& visit) {
  const Box page{{}, shape.size};
  const Index3 strides{1, shape.size[0], shape.size[0] * shape.size[1]};
  const Box places{{}, {(shape.size[0] + 3) / 4, (shape.size[1] + 3) / 4, (shape.size[2] + 3) / 4}};
  for (int component = 0; component < shape.components; ++component) {
    ForEachIndex(places, [&](const Index3& place) {
      const Index3 corner{4 * place[0], 4 * place[1], 4 * place[2]};
      Block block{static_cast<size_t>(page.OffsetOf(corner) * shape.components + component)};
      for (int axis = 0; axis < 3; ++axis) {
        const int64_t size = std::min<int64_t>(4, shape.size[axis] - corner[axis]);
        if (size == 1) continue;
        block.n[block.dimensions] = size;
        block.s[block.dimensions++] = strides[axis] * shape.components;
      }
      visit(block);
    });
  }
}

template <class Data, class In1, class In2, class In3, class Whole>
void Code(zfp_stream* zfp, Data* values, const Block& b, In1 in1, In2 in2, In3 in3, Whole whole) {
  if (b.n == std::array<size_t, 3>{4, 4, 4}) {
    whole(zfp, values + b.first, b.s[0], b.s[1], b.s[2]);
  } else if (b.dimensions == 3) {
    in3(zfp, values + b.first, b.n[0], b.n[1], b.n[2], b.s[0], b.s[1], b.s[2]);
  } else if (b.dimensions == 2) {
    in2(zfp, values + b.first, b.n[0], b.n[1], b.s[0], b.s[1]);
  } else {
    in1(zfp, values + b.first, b.n[0], b.s[0]);
  }
}

}  // namespace

template <class T>
Bytes EncodeZfp(std::span<const T> values, const PageShape& shape, double tolerance) {
  RequireUsualBuild();
  Stream stream(shape, tolerance, {});
  ForEachBlock(shape, [&](const Block& block) {
    if constexpr (std::is_same_v<T, float>) {
      Code(stream.zfp(), values.data(), block, zfp_encode_partial_block_strided_float_1,
           zfp_encode_partial_block_strided_float_2, zfp_encode_partial_block_strided_float_3,
           zfp_encode_block_strided_float_3);
    } else {
      Code(stream.zfp(), values.data(), block, zfp_encode_partial_block_strided_double_1,
           zfp_encode_partial_block_strided_double_2, zfp_encode_partial_block_strided_double_3,
           zfp_encode_block_strided_double_3);
    }
  });
  return stream.Finish();
}

template <class T>
void DecodeZfp(ByteView stream, const PageShape& shape, double tolerance, std::span<T> values) {
  RequireUsualBuild();
  const Stream from(shape, tolerance, stream);
  ForEachBlock(shape, [&](const Block& block) {
    if constexpr (std::is_same_v<T, float>) {
      Code(from.zfp(), values.data(), block, zfp_decode_partial_block_strided_float_1,
           zfp_decode_partial_block_strided_float_2, zfp_decode_partial_block_strided_float_3,
           zfp_decode_block_strided_float_3);
    } else {
      Code(from.zfp(), values.data(), block, zfp_decode_partial_block_strided_double_1,
           zfp_decode_partial_block_strided_double_2, zfp_decode_partial_block_strided_double_3,
           zfp_decode_block_strided_double_3);
    }
  });
}

template Bytes EncodeZfp(std::span<const float>, const PageShape&, double);
template void DecodeZfp(ByteView, const PageShape&, double, std::span<float>);
template Bytes EncodeZfp(std::span<const double>, const PageShape&, double);
template void DecodeZfp(ByteView, const PageShape&, double, std::span<double>);

}  // namespace sluice
