#include "Core/Sources/InPlace/Models/ArrayShifts.h"

namespace sluice {
namespace {

// Indices from `begin` up to `end` along one axis, which are the source's from `source` on.
struct IndexRun {
  int64_t begin;
  int64_t end;
  int64_t source;
};

std::vector<IndexRun> RunsAlong(const IndexShift& shift, int axis, int64_t offset, const Box& box) {
  const int64_t size = shift.size[axis];
  const int64_t period = shift.period[axis];
  if (size == 1) return {{box.begin[axis], box.end[axis], 0}};
  std::vector<IndexRun> runs;
  if (period == 0 || size < period) {
    const int64_t begin = std::max(box.begin[axis], -offset);
    const int64_t end = std::min(box.end[axis], size - offset);
    if (begin < end) runs.push_back({begin, end, begin + offset});
    return runs;
  }
  for (int64_t begin = box.begin[axis]; begin < box.end[axis]; begin = runs.back().end) {
    const int64_t source = WithinPeriod(begin + offset, size, period);
    runs.push_back(
        {begin, std::min(box.end[axis], begin + (size - period) / 2 + period - source), source});
  }
  return runs;
}

// A part of a target, and the box of the source that it is read from.
struct ShiftedPart {
  const BoxTarget* target;
  Box box;
  Bytes values;
};

void ReadShifted(const LazyArray& source, const IndexShift& shift, uint32_t step,
                 std::span<const BoxTarget> targets) {
  const Index3 move = shift.moves.empty() ? Index3{} : shift.moves[step];
  std::vector<BoxTarget> reads;
  std::vector<ShiftedPart> parts;
  for (const BoxTarget& target : targets) {
    const auto runs = [&](int axis) {
      return RunsAlong(shift, axis, shift.offset[axis] - move[axis], target.box);
    };
    const std::array along{runs(0), runs(1), runs(2)};
    bool is_whole = false;
    ForEachIndex({{}, {std::ssize(along[0]), std::ssize(along[1]), std::ssize(along[2])}},
                 [&](const Index3& at) {
                   Box own;
                   Box theirs;
                   for (int axis = 0; axis < 3; ++axis) {
                     const IndexRun& run = along[axis][at[axis]];
                     std::tie(own.begin[axis], own.end[axis]) = std::tie(run.begin, run.end);
                     theirs.begin[axis] = run.source;
                     theirs.end[axis] = run.source + run.end - run.begin;
                   }
                   is_whole = own == target.box;
                   if (!is_whole)
                     parts.push_back({&target, own, Bytes(own.Count() * source.info.TupleBytes())});
                   reads.push_back({theirs, is_whole ? target.out : parts.back().values.data()});
                 });
    if (!is_whole)
      StoreDoubles(std::vector(target.box.Count() * source.info.components, kNaN), source.info,
                   {&target, 1});
  }
  source.read(step, 0, reads);
  for (const auto& [target, box, values] : parts)
    CopyBox(box, source.info.TupleBytes(), values.data(), box, target->out, target->box);
}

}  // namespace

int64_t WithinPeriod(int64_t index, int64_t size, int64_t period) {
  const int64_t first = (size - period) / 2;
  return first + ((index - first) % period + period) % period;
}

LazyArray ShiftedArray(LazyArray source, IndexShift shift) {
  if (!IsFloating(source.info.type)) {
    ArrayInfo info = source.info;
    info.type = SizeOf(info.type) <= 2 ? ScalarType::kFloat32 : ScalarType::kFloat64;
    source = Joined(info, {source});
  }
  LazyArray shifted = source;
  shifted.read = [source = std::move(source), shift = std::move(shift)](
                     uint32_t step, uint32_t, std::span<const BoxTarget> targets) {
    ReadShifted(source, shift, step, targets);
  };
  return shifted;
}

LazyArray Stencilled(const LazyArray& source, const Index3& reach, int components,
                     std::function<void(const double* in, double* out)> formula) {
  LazyArray stencilled = source;
  stencilled.info.components = components;
  stencilled.read = [source, reach, info = stencilled.info, formula = std::move(formula)](
                        uint32_t step, uint32_t zone, std::span<const BoxTarget> targets) {
    std::vector<BoxTarget> wider(targets.begin(), targets.end());
    for (BoxTarget& target : wider) {
      for (int axis = 0; axis < 3; ++axis) target.box.end[axis] += reach[axis];
    }
    const std::vector<double> values = ReadAsDoubles(source, step, zone, wider);
    const Box around{{}, {reach[0] + 1, reach[1] + 1, reach[2] + 1}};
    std::vector<int64_t> offsets;
    std::vector<double> in(around.Count());
    std::vector<double> results;
    const double* first = values.data();
    for (size_t at = 0; at < targets.size(); first += wider[at++].box.Count()) {
      const Box& box = wider[at].box;
      offsets.clear();
      ForEachIndex(Shifted(around, box.begin),
                   [&](const Index3& one) { offsets.push_back(box.OffsetOf(one)); });
      results.resize(targets[at].box.Count() * info.components);
      double* out = results.data();
      ForEachIndex(targets[at].box, [&](const Index3& index) {
        const double* own = first + box.OffsetOf(index);
        for (size_t one = 0; one < in.size(); ++one) in[one] = own[offsets[one]];
        formula(in.data(), std::exchange(out, out + info.components));
      });
      StoreDoubles(results, info, targets.subspan(at, 1));
    }
  };
  return stencilled;
}

LazyArray Neighbours(const LazyArray& source, const Index3& reach) {
  const auto count = static_cast<int>((reach[0] + 1) * (reach[1] + 1) * (reach[2] + 1));
  return Stencilled(source, reach, count,
                    [count](const double* in, double* out) { std::copy_n(in, count, out); });
}

LazyArray MeanOfNeighbours(const LazyArray& source, const Index3& reach) {
  const int64_t count = (reach[0] + 1) * (reach[1] + 1) * (reach[2] + 1);
  if (count == 1) return source;
  return Stencilled(source, reach, 1, [count](const double* in, double* out) {
    double sum = 0;
    double known = 0;
    for (const double value : std::span(in, count)) {
      sum += std::isnan(value) ? 0 : value;
      known += std::isnan(value) ? 0 : 1;
    }
    *out = known > 0 ? sum / known : kNaN;
  });
}

}  // namespace sluice
