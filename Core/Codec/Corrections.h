// Finds the samples that a lossy codec has missed, and stores them exactly.
#pragma once

#include "Core/Base/Zstd.h"
#include "Core/Codec/LevelCodecs.h"
#include "Core/Codec/Outliers.h"
#include "Core/Codec/PatchCodec.h"
#include "Core/Codec/VectorLoops.h"

namespace sluice {

struct Corrections {
  std::vector<uint32_t> samples;  // Ascending.
  int64_t ordinary = 0;           // How many of them are not outliers, but the codec's own misses.
  CodingLoss loss;                // After the corrections.
};

// `given` has NaN for each outlier; see IsOrdinary.
template <class T>
Corrections FindCorrections(const Samples<T>& given, const Samples<T>& decoded, double tolerance,
                            const MissingValues& missing) {
  constexpr int64_t kRun = 256;
  const bool seems_missing =
      missing.MayBeMissing(std::as_bytes(decoded.values()),
                           sizeof(T) == 4 ? ScalarType::kFloat32 : ScalarType::kFloat64);
  const auto compare = VectorLoops<T>::Best().compare;
  Corrections found;
  for (int64_t first = 0; first < given.count(); first += kRun) {
    const int64_t count = std::min(kRun, given.count() - first);
    const Differences<T> run = compare(given.values().subspan(first, count), &decoded[first],
                                       static_cast<T>(1 / tolerance));
    if (!seems_missing && run.squares <= kRun && run.largest < tolerance * (1 - 0x1p-20)) {
      found.loss.Add({run.largest, run.squares * tolerance * tolerance, count, run.low, run.high});
      continue;
    }
    for (int64_t at = first; at < first + count; ++at) {
      const bool is_close = IsCloseEnough(decoded[at], given[at], tolerance, missing);
      if (!is_close) found.samples.push_back(static_cast<uint32_t>(at));
      if (std::isnan(given[at])) continue;
      const double error = is_close ? std::abs(static_cast<double>(decoded[at]) - given[at]) : 0;
      found.loss.Add({error, error * error, 1, given[at], given[at]});
      found.ordinary += is_close ? 0 : 1;
    }
  }
  return found;
}

// Each correction is stored with the coarsest level that has its sample.
template <class T>
void AppendCorrections(std::span<const uint32_t> samples, const Samples<T>& values,
                       LevelStrides strides, std::span<Bytes> out) {
  std::vector<Bytes> records(out.size());
  std::vector<uint32_t> previous(out.size());
  for (const uint32_t sample : samples) {
    const Index3 at = values.box().IndexAt(sample);
    const auto has_it = [&](const Index3& stride) {
      return ((at[0] & (stride[0] - 1)) | (at[1] & (stride[1] - 1)) | (at[2] & (stride[2] - 1))) ==
             0;
    };
    const size_t level = std::ranges::find_if(strides, has_it) - strides.begin();
    AppendValue(records[level], sample - std::exchange(previous[level], sample));
    Append(records[level], std::as_bytes(values.values().subspan(sample, 1)));
  }
  constexpr size_t kRecordBytes = sizeof(uint32_t) + sizeof(T);
  for (size_t level = 0; level < out.size(); ++level) {
    AppendVarint(out[level], records[level].size() / kRecordBytes);
    if (!records[level].empty()) AppendZstd(out[level], records[level], kRecordBytes);
  }
}

// `decoded` is the last level in `in`, of a patch of `size`.
template <class T>
void ApplyCorrections(const Index3& size, LevelStrides strides, std::span<ByteReader> in,
                      Samples<T>& decoded) {
  using Record = std::array<std::byte, sizeof(uint32_t) + sizeof(T)>;
  const Box patch{{}, size};
  const Index3& stride = strides[in.size() - 1];
  for (ByteReader& level : in) {
    const uint64_t count = level.Varint();
    if (count > decoded.values().size()) throw Error("a patch has more corrections than samples");
    int64_t sample = 0;
    for (const Record& record : TakeZstd<Record>(level, count)) {
      ByteReader reader(record);
      sample += reader.Value<uint32_t>();
      if (sample >= patch.Count()) throw Error("a patch corrects a sample that it does not have");
      int64_t offset = sample;
      if (in.size() < strides.size()) {
        const Index3 at = patch.IndexAt(sample);
        offset = decoded.box().OffsetOf({at[0] / stride[0], at[1] / stride[1], at[2] / stride[2]});
      }
      std::memcpy(&decoded[offset], reader.rest().data(), sizeof(T));
    }
  }
}

}  // namespace sluice
