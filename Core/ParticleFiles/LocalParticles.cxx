#include "Core/ParticleFiles/LocalParticles.h"

#include <numeric>

namespace sluice {
namespace {

constexpr int64_t kSliceParticles = 1 << 18;

void PickTuples(const std::byte* from, const ArrayInfo& array, std::span<const uint32_t> which,
                std::byte* to) {
  WithScalarType(array.type, [&](auto value) {
    const size_t components = array.components;
    const size_t tuple_bytes = components * sizeof(value);
    for (size_t at = 0; at < which.size(); ++at) {
      const std::byte* soon = from + which[std::min(at + 24, which.size() - 1)] * tuple_bytes;
      __builtin_prefetch(soon);
      __builtin_prefetch(soon + tuple_bytes - 1);
      const std::byte* tuple = from + which[at] * tuple_bytes;
      for (size_t component = 0; component < components; ++component, to += sizeof(value)) {
        std::memcpy(to, tuple + component * sizeof(value), sizeof(value));
      }
    }
  });
}

}  // namespace

LocalParticles::LocalParticles(Job& job, const ParticleArrays& arrays,
                               std::span<const ParticleBlock> blocks)
    : job_(job), arrays_(arrays) {
  for (const ParticleBlock& block : blocks) {
    for (int64_t first = 0; first < block.count; first += kSliceParticles) {
      slices_.push_back({&block, first, std::min(kSliceParticles, block.count - first), count_});
      count_ += slices_.back().count;
    }
  }
  job.team().ForEach(
      std::ssize(slices_), [&](int64_t at) { Measure(slices_[at]); }, [&] { job.Poll(); });
  for (const Slice& slice : slices_) bounds_.Include(slice.bounds);
}

void LocalParticles::Measure(Slice& slice) const {
  WithPositions(arrays_, TuplesOf(slice, 0), [&](const auto* positions) {
    Bounds bounds;
    for (int64_t at = 0; at < slice.count; ++at) {
      const Vec3 point = PositionAt(positions, at);
      bounds.Include(point);
      if (std::isfinite(point[0]) && std::isfinite(point[1]) && std::isfinite(point[2])) continue;
      throw Error("Input has a point at (", point[0], ", ", point[1], ", ", point[2], "): number ",
                  slice.before + at, " on rank ", job_.ranks().rank(),
                  ". Positions must be finite; remove such points first.");
    }
    slice.bounds = bounds;
  });
}

Vec3 LocalParticles::Position(int64_t particle) const {
  const Slice& slice = *(std::ranges::upper_bound(slices_, particle, {}, &Slice::before) - 1);
  return WithPositions(arrays_, TuplesOf(slice, 0), [&](const auto* positions) {
    return PositionAt(positions, particle - slice.before);
  });
}

std::vector<LocalParticles::Segment> LocalParticles::Sort(Slice& slice,
                                                          const Partition& partition) const {
  // A rank that is aligned with the grid needs no scan (Kumar et al. 2019, section 3.3).
  if (const auto leaf = partition.Locate(slice.bounds)) {
    return {{*leaf, &slice, 0, static_cast<uint32_t>(slice.count)}};
  }

  std::vector<uint32_t> leaves(slice.count);
  std::vector<uint32_t> starts(partition.LeafCount() + 1);
  WithPositions(arrays_, TuplesOf(slice, 0), [&](const auto* positions) {
    for (int64_t at = 0; at < slice.count; ++at) {
      leaves[at] = partition.Locate(PositionAt(positions, at));
      ++starts[leaves[at] + 1];
    }
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Segment> segments;
  for (uint32_t at = 0; at + 1 < starts.size(); ++at) {
    const uint32_t count = starts[at + 1] - starts[at];
    if (count > 0) segments.push_back({at, &slice, starts[at], count});
  }
  slice.by_leaf.resize(slice.count);
  for (uint32_t at = 0; at < slice.count; ++at) slice.by_leaf[starts[leaves[at]]++] = at;
  return segments;
}

std::map<uint32_t, int64_t> LocalParticles::Assign(const Partition& partition) {
  std::vector<std::vector<Segment>> by_slice(slices_.size());
  job_.team().ForEach(
      std::ssize(slices_), [&](int64_t at) { by_slice[at] = Sort(slices_[at], partition); },
      [&] { job_.Poll(); });
  std::map<uint32_t, int64_t> counts;
  for (const std::vector<Segment>& segments : by_slice) {
    for (const Segment& segment : segments) {
      segments_[segment.leaf].push_back(segment);
      counts[segment.leaf] += segment.count;
    }
  }
  return counts;
}

void LocalParticles::Pack(uint32_t leaf, std::span<std::byte* const> out) const {
  const std::vector<Segment>& segments = segments_.at(leaf);
  std::vector<int64_t> starts{0};
  for (const Segment& segment : segments) starts.push_back(starts.back() + segment.count);
  const auto pack = [&](int64_t at) {
    const Segment& segment = segments[at];
    for (size_t array = 0; array < arrays_.size(); ++array) {
      const int64_t tuple_bytes = arrays_[array].TupleBytes();
      const std::byte* from = TuplesOf(*segment.slice, array);
      std::byte* to = out[array] + starts[at] * tuple_bytes;
      if (segment.slice->by_leaf.empty()) {
        std::memcpy(to, from, segment.count * tuple_bytes);
      } else {
        PickTuples(from, arrays_[array],
                   std::span(segment.slice->by_leaf).subspan(segment.first, segment.count), to);
      }
    }
  };
  job_.team().ForEach(std::ssize(segments), pack, [&] { job_.Poll(); });
}

}  // namespace sluice
