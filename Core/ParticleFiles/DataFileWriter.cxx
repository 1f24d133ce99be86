#include "Core/ParticleFiles/DataFileWriter.h"

#include "Core/ParticleFiles/H5PartHeader.h"
#include "Core/ParticleFiles/Random.h"
#include "Core/Store/Layout.h"

namespace sluice {
namespace {

constexpr int64_t kRunsPerItem = 64;
constexpr size_t kPrefetchDistance = 16;

// Values are copied as bytes, which keeps every bit of a NaN.
template <class T>
void TuplesToColumns(const T* tuples, int64_t components, std::span<const uint32_t> sources,
                     T* columns, int64_t stride) {
  for (size_t at = 0; at < sources.size(); ++at) {
    const T* soon =
        tuples + sources[std::min(at + kPrefetchDistance, sources.size() - 1)] * components;
    __builtin_prefetch(soon);
    __builtin_prefetch(soon + components - 1);
    const T* tuple = tuples + sources[at] * components;
    for (int64_t component = 0; component < components; ++component) {
      std::memcpy(columns + component * stride + at, tuple + component, sizeof(T));
    }
  }
}

template <class T>
ValueRange IntervalOf(const T* columns, int components, int64_t stride, int64_t count) {
  ValueRange interval;
  for (int64_t at = 0; at < count; ++at) {
    interval.Include(components == 1 ? static_cast<double>(columns[at])
                                     : Magnitude(columns + at, components, stride));
  }
  return interval;
}

}  // namespace

ParticleFile DataFileWriter::Write(const ParticleBlock& particles, uint64_t seed,
                                   WritableFile& out) {
  const FileOrder order = OrderParticles(job_, step_, particles, RandomAt(seed, 0));
  IndexHead head{RandomAt(seed, 1), 0, order.tiers};
  ParticleFile file{.particles = particles.count,
                    .head_bytes = std::ssize(EncodeIndexHead(head)),
                    .runs = std::ssize(order.runs),
                    .intervals = std::vector<ValueRange>(IntervalCount(arrays_))};
  const Bytes header = H5PartHeader(arrays_, file.particles, IndexBytes(file, arrays_), time_);
  file.header_bytes = std::ssize(header);
  head.header_checksum = Checksum(header, head.seed);
  out.Append(header);

  RunTable runs(arrays_, file.runs);
  for (size_t array = 0; array < arrays_.size(); ++array) {
    out.Append(Arrange(array, particles.tuples[array], order, head.seed, runs));
  }
  for (int64_t run = 0; run < file.runs; ++run) {
    runs.span(run) = order.runs[run];
    for (size_t at = 0; at < file.intervals.size(); ++at) {
      file.intervals[at].Include(runs.intervals(run)[at]);
    }
  }
  for (size_t tier = 0; tier < head.tiers.size(); ++tier) {
    head.tiers[tier].runs_checksum =
        Checksum(runs.Records(head.FirstRun(tier), head.FirstRun(tier + 1)), head.seed);
  }
  const Bytes sealed = EncodeIndexHead(head);
  file.head_checksum = SealChecksum(sealed);
  out.Append(sealed);
  out.Append(runs.Records(0, file.runs));
  return file;
}

ByteView DataFileWriter::Arrange(size_t array, const std::byte* tuples, const FileOrder& order,
                                 uint64_t seed, RunTable& runs) {
  const ArrayInfo& info = arrays_[array];
  const int64_t stride = std::ssize(order.sources);
  const int64_t bytes = stride * info.TupleBytes();
  if (bytes > std::ssize(columns_)) columns_ = MappedMemory(bytes + bytes / 4);
  const auto arrange_run = [&]<class T>(T, int64_t run) {
    const RunSpan& span = order.runs[run];
    T* columns = reinterpret_cast<T*>(columns_.data()) + span.first;
    TuplesToColumns(reinterpret_cast<const T*>(tuples), info.components,
                    std::span(order.sources).subspan(span.first, span.count), columns, stride);
    runs.checksums(run)[array] =
        RunChecksum(seed, span, info, reinterpret_cast<const std::byte*>(columns), stride);
    ValueRange* intervals = runs.intervals(run);
    if (array > 0) {
      intervals[IntervalOfArray(array)] = IntervalOf(columns, info.components, stride, span.count);
      return;
    }
    for (int axis = 0; axis < 3; ++axis) {
      intervals[axis] = IntervalOf(columns + axis * stride, 1, stride, span.count);
    }
  };
  const int64_t count = std::ssize(order.runs);
  const auto arrange_runs = [&](int64_t item) {
    for (int64_t run = item * kRunsPerItem; run < std::min(count, (item + 1) * kRunsPerItem);
         ++run) {
      WithScalarType(info.type, [&](auto value) { arrange_run(value, run); });
    }
  };
  job_.team().ForEach((count + kRunsPerItem - 1) / kRunsPerItem, arrange_runs,
                      [&] { job_.Poll(); });
  return {columns_.data(), static_cast<size_t>(bytes)};
}

}  // namespace sluice
