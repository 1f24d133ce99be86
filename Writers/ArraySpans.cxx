#include "Writers/ArraySpans.h"

#include "Core/Grid/Masks.h"
#include "Core/Paging/ReadPages.h"

namespace sluice {
namespace {

// The lowest and highest value of each component of each array. Thread-safe.
class Extremes {
 public:
  explicit Extremes(const StepDescription& step)
      : step_(step), missing_(step.conventions.fill_values) {
    for (const ArrayInfo& array : step.arrays) ranges_.push_back(EmptyRanges(array.components));
  }

  [[nodiscard]] bool Wants(uint32_t array) const {
    const ArrayInfo& info = step_.arrays[array];
    return IsFloating(info.type) && !info.IsCoordinates() && !IsMask(info);
  }

  void Include(uint32_t array, ByteView tuples) {
    const ArrayInfo& info = step_.arrays[array];
    Bytes marked;
    if (missing_.MayBeMissing(tuples, info.type)) {
      Append(marked, tuples);
      WithScalarType(info.type, [&]<class T>(T) {
        for (T& value : std::span(reinterpret_cast<T*>(marked.data()), marked.size() / sizeof(T))) {
          if (missing_.MayBeMissing(value)) value = std::numeric_limits<T>::quiet_NaN();
        }
      });
    }
    const ArrayRanges ranges = RangesOf(info, marked.empty() ? tuples : marked, missing_);
    const std::lock_guard lock(mutex_);
    IncludeRanges(ranges, ranges_[array]);
  }

  // Collective.
  std::vector<double> Spans(Communicator& ranks) {
    IncludeRangesOfAllRanks(ranks, ranges_);
    std::vector<double> spans(ranges_.size());
    for (size_t array = 0; array < spans.size(); ++array) {
      for (int at = 0; at < 2 * step_.arrays[array].components; at += 2)
        spans[array] = std::max(spans[array], ranges_[array][at + 1] - ranges_[array][at]);
      spans[array] = std::min(spans[array], std::numeric_limits<double>::max());
    }
    return spans;
  }

 private:
  const StepDescription& step_;
  MissingValues missing_;
  std::mutex mutex_;
  std::vector<ArrayRanges> ranges_;
};

void IncludeMesh(Job& job, const MeshInput& mesh, Extremes& extremes) {
  for (uint32_t array = 0; array < mesh.arrays.size(); ++array) {
    std::vector<Key> keys;
    for (auto [page, end] = mesh.pages[kMeshZone]; page < end && extremes.Wants(array); ++page)
      keys.push_back({mesh.step, kMeshZone, mesh.arrays[array], static_cast<uint64_t>(page)});
    ReadPages(job, *mesh.source, keys,
              [&](size_t, ByteView page) { extremes.Include(array, page); });
  }
}

void IncludePiece(Job& job, const StepDescription& step, const Piece& piece, Extremes& extremes) {
  const Grid& grid = step.zones[piece.zone].grid;
  for (uint32_t array = 0; array < step.arrays.size(); ++array) {
    if (!extremes.Wants(array) || piece.arrays[array] == nullptr) continue;
    const ArrayInfo& info = step.arrays[array];
    const Box samples = grid.Samples(info.centering, piece.valid);
    job.ForEach(samples.Size(2), [&](int64_t at) {
      Box layer = samples;
      layer.end[2] = (layer.begin[2] += at) + 1;
      Bytes tuples(layer.Count() * info.TupleBytes());
      CopyBox(layer, info.TupleBytes(), piece.arrays[array],
              grid.Samples(info.centering, piece.stored), tuples.data(), layer);
      extremes.Include(array, tuples);
    });
  }
}

}  // namespace

std::vector<double> MeasureSpans(Job& job, GridInput& input, const StepDescription& step) {
  Extremes extremes(step);
  if (input.mesh() != nullptr) {
    job.Together([&] { IncludeMesh(job, *input.mesh(), extremes); });
  } else {
    input.ForEachPiece([&](uint32_t array) { return extremes.Wants(array); },
                       [&](const Piece& piece) { IncludePiece(job, step, piece, extremes); });
  }
  return extremes.Spans(job.ranks());
}

}  // namespace sluice
