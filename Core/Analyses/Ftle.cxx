#include "Core/Analyses/Ftle.h"

#include <cmath>

namespace sluice {
namespace {

// The memory that a particle takes while it is traced, and then in the output.
constexpr double kBytesPerParticle = 80;

// A separation that changes by less than this share of itself has not changed.
constexpr double kUnchanged = 1e-6;

Box Grown(Box box) {
  for (int axis = 0; axis < 3 && !box.Empty(); ++axis) {
    --box.begin[axis];
    ++box.end[axis];
  }
  return box;
}

}  // namespace

Ftle::Ftle(FlowField& field, const Bounds& bounds, const Grid& samples, const Box& part,
           double start_time, int direction, const TraceOptions& options, const StretchRule& rule)
    : geometry_(&field.geometry()),
      bounds_(bounds),
      samples_(samples),
      part_(part),
      traced_(Intersection(Grown(part), samples.PointBox())),
      start_time_(start_time),
      direction_(direction),
      duration_(options.duration),
      bytes_per_particle_(kBytesPerParticle + (options.physics.IsOn() ? sizeof(Body) : 0) +
                          (rule.NeedsHistory() ? 32 : 0)),
      needs_ends_(rule.separation_factor == 0),
      resolution_(field.geometry().ResolutionOver(bounds)) {
  options.CheckCanCross(options.duration);
  for (int axis = 0; axis < 3; ++axis) {
    if (!samples.IsFlat(axis) || geometry_->place().is_flat[axis] || !IsLength(axis)) continue;
    auxiliary_axes_.push_back(axis);
    auxiliary_offsets_[axis] = AuxiliaryOffset(axis);
  }
  field.job().Together([&] {
    map_.emplace(field, Starts(), start_time, direction, options);
    if (rule.NeedsHistory()) history_.emplace(rule, duration_, part_.Count());
  });
}

void Ftle::Advance(FlowField& field, std::span<const Interval> intervals) {
  geometry_ = &field.geometry();
  if (!history_) return map_->Advance(field, intervals);
  const Particle model{.release_time = start_time_, .direction = static_cast<int8_t>(direction_)};
  for (const Interval& interval : intervals) {
    const double end = interval.AgeAtEnd(model);
    const double last =
        interval.IsSteady() || end + interval.Rounding() >= duration_ ? duration_ : end;
    while (history_->next_age() < last * (1 - 1e-6)) {
      Interval part = interval;
      part.until = start_time_ + direction_ * history_->next_age();
      part.is_last = false;
      const double age = part.AgeAtEnd(model);
      history_->Pass(history_->next_age());
      if (age > age_ && !AdvanceAndLook(field, part, age)) return;
    }
    history_->Pass(last);
    if (last > age_ && !AdvanceAndLook(field, interval, last)) return;
  }
}

template <class Visit>
void Ftle::ForEachSample(ThreadTeam& team, const Visit& visit) const {
  if (part_.Empty()) return;
  team.ForEach(part_.Size(1) * part_.Size(2), [&](int64_t row) {
    Index3 at{part_.begin[0], part_.begin[1] + row % part_.Size(1),
              part_.begin[2] + row / part_.Size(1)};
    for (int64_t out = part_.OffsetOf(at); at[0] < part_.end[0]; ++at[0], ++out) visit(at, out);
  });
}

bool Ftle::AdvanceAndLook(FlowField& field, const Interval& interval, double age) {
  map_->Advance(field, {&interval, 1}, {age_ / duration_, age / duration_});
  age_ = age;
  ForEachSample(field.job().team(), [&](const Index3& at, int64_t sample) {
    if (!history_->IsSettled(sample)) history_->Note(sample, age, StretchAt(at));
  });
  return needs_ends_ || AnyRank(field.job().ranks(), !history_->AreAllSettled());
}

void Ftle::Write(ThreadTeam& team, const Buffers& out) const {
  ForEachSample(team, [&](const Index3& at, int64_t sample) {
    StretchHistory::Result result{kNaN, duration_, false};
    if (history_) {
      result = history_->ResultOf(sample);
    } else if (const double stretch = StretchAt(at).value; std::isfinite(stretch)) {
      result = {stretch / duration_, duration_, true};
    }
    out.exponents[sample] = result.exponent;
    out.valid[sample] = result.is_valid ? 1 : 0;
    if (out.flow_map != nullptr) out.flow_map[sample] = EndOf(traced_.OffsetOf(at));
    if (out.times != nullptr) out.times[sample] = result.time;
  });
}

// Auxiliary particles lie as close as the samples do, no farther than a cell, and within the grid
// if the plane is in its middle.
double Ftle::AuxiliaryOffset(int axis) const {
  double offset = std::min(resolution_.cell_size[axis], bounds_.Size()[axis] / 2);
  for (int other = 0; other < 3; ++other) {
    if (!samples_.IsFlat(other) && !(resolution_.has_own_z && (axis == 2 || other == 2)))
      offset = std::min(offset, samples_.spacing[other]);
  }
  return offset;
}

// On a wall, the particle that would be outside starts in the plane itself.
Vec3 Ftle::Beside(const Index3& at, int axis, int side) const {
  const Vec3 point = PointAt(at);
  const Vec3 beside =
      point + side * auxiliary_offsets_[axis] * Multiply(samples_.direction, kIdentity[axis]);
  return geometry_->MayReach(beside, axis, bounds_) ? beside : point;
}

std::vector<Vec3> Ftle::Starts() const {
  const int64_t count = traced_.Count() + 2 * std::ssize(auxiliary_axes_) * part_.Count();
  if (count > UINT32_MAX ||
      static_cast<double>(count) * bytes_per_particle_ > static_cast<double>(FreeMemoryBytes())) {
    throw Error("SampleDimensions needs ", count,
                " particles in one process, more than fit in its ",
                "memory. Use fewer samples or more nodes.");
  }
  std::vector<Vec3> starts;
  starts.reserve(count);
  ForEachIndex(traced_, [&](const Index3& at) { starts.push_back(PointAt(at)); });
  for (const int axis : auxiliary_axes_) {
    ForEachIndex(part_, [&](const Index3& at) {
      starts.push_back(Beside(at, axis, -1));
      starts.push_back(Beside(at, axis, 1));
    });
  }
  return starts;
}

int64_t Ftle::AuxiliaryOf(const Index3& at, int number) const {
  return traced_.Count() + 2 * (number * part_.Count() + part_.OffsetOf(at));
}

LogStretch Ftle::StretchAt(const Index3& at) const {
  const Space& space = geometry_->space();
  const int64_t own = traced_.OffsetOf(at);
  const Vec3 start = PointAt(at);
  const Vec3 end = EndOf(own);
  bool is_valid = true;
  bool has_left = true;
  const auto check = [&](int64_t particle) {
    const StopReason reason = map_->ReasonOf(particle);
    if (reason == StopReason::kDurationReached || (reason == StopReason::kNone && history_)) return;
    is_valid = false;
    has_left = has_left && reason == StopReason::kLeftDomain;
  };
  check(own);
  // From the lower neighbour to the upper on each axis, at the start and at the end.
  Matrix3 before = Transposed(samples_.direction);
  Matrix3 after{};
  const auto compare = [&](int axis, const Vec3& lower_start, const Vec3& upper_start,
                           int64_t lower, int64_t upper) {
    check(lower);
    check(upper);
    before[axis] = space.Span(start, lower_start, upper_start);
    after[axis] = space.Span(end, EndOf(lower), EndOf(upper));
    // Where a flat flow is stored one cell thick, nothing happens across it, and that stretch of 1
    // must not hide a flow that contracts.
    if (axis == resolution_.thin_axis &&
        Norm(after[axis] - before[axis]) <= kUnchanged * Norm(before[axis]))
      after[axis] = {};
  };
  for (int axis = 0; axis < 3; ++axis) {
    if (samples_.IsFlat(axis) || !IsLength(axis)) continue;
    Index3 lower = at;
    Index3 upper = at;
    lower[axis] = std::max<int64_t>(at[axis] - 1, 0);
    upper[axis] = std::min(at[axis] + 1, samples_.points[axis] - 1);
    compare(axis, PointAt(lower), PointAt(upper), traced_.OffsetOf(lower), traced_.OffsetOf(upper));
  }
  for (int number = 0; number < std::ssize(auxiliary_axes_); ++number) {
    const int axis = auxiliary_axes_[number];
    const int64_t first = AuxiliaryOf(at, number);
    compare(axis, Beside(at, axis, -1), Beside(at, axis, 1), first, first + 1);
  }
  if (!is_valid) return {kNaN, has_left};
  // At a pole, the neighbours in longitude are the point itself.
  if (space.is_globe && std::abs(start[1]) > 90 - 1e-6) return {};
  const Matrix3 inverse = Transposed(Reciprocal(before));
  const Matrix3 columns{SumOfRows(after, inverse[0]), SumOfRows(after, inverse[1]),
                        SumOfRows(after, inverse[2])};
  return {std::log(LargestStretch(columns))};
}

// The largest eigenvalue of the symmetric product, in closed form.
double LargestStretch(const Matrix3& columns) {
  Matrix3 product{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) product[i][j] = Dot(columns[i], columns[j]);
  }
  const double mean = (product[0][0] + product[1][1] + product[2][2]) / 3;
  if (!(mean > 0)) return std::sqrt(mean);
  double squares = 0;
  for (int i = 0; i < 3; ++i) {
    product[i] = (1 / mean) * product[i] - kIdentity[i];
    squares += Dot(product[i], product[i]);
  }
  const double spread = std::sqrt(squares / 6);
  if (spread < 1e-30) return std::sqrt(mean);
  const double cosine =
      Dot(product[0], Cross(product[1], product[2])) / (2 * spread * spread * spread);
  return std::sqrt(mean *
                   (1 + 2 * spread * std::cos(std::acos(std::clamp(cosine, -1.0, 1.0)) / 3)));
}

}  // namespace sluice
