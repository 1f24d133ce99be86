#include "Core/Analyses/Ftle.h"

#include <cmath>

namespace sluice {
namespace {

// While it is traced, and then in the output.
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
           double start_time, int direction, const TraceOptions& options)
    : geometry_(&field.geometry()),
      bounds_(bounds),
      samples_(samples),
      part_(part),
      traced_(Intersection(Grown(part), samples.PointBox())),
      start_time_(start_time),
      duration_(options.duration),
      resolution_(field.geometry().ResolutionOver(bounds)) {
  options.CheckCanCross(options.duration);
  for (int axis = 0; axis < 3; ++axis) {
    if (!samples.IsFlat(axis) || geometry_->place().is_flat[axis] || !IsLength(axis)) continue;
    auxiliary_axes_.push_back(axis);
    auxiliary_offsets_[axis] = AuxiliaryOffset(axis);
  }
  field.job().Together([&] { map_.emplace(field, Starts(), start_time, direction, options); });
}

void Ftle::Advance(FlowField& field, std::span<const Interval> intervals) {
  geometry_ = &field.geometry();
  map_->Advance(field, intervals);
}

void Ftle::Write(ThreadTeam& team, double* exponents, Vec3* flow_map, uint8_t* valid) const {
  if (part_.Empty()) return;
  team.ForEach(part_.Size(1) * part_.Size(2), [&](int64_t row) {
    Index3 at{part_.begin[0], part_.begin[1] + row % part_.Size(1),
              part_.begin[2] + row / part_.Size(1)};
    for (int64_t out = part_.OffsetOf(at); at[0] < part_.end[0]; ++at[0], ++out) {
      const double exponent = Exponent(at);
      valid[out] = std::isfinite(exponent) ? 1 : 0;
      exponents[out] = std::isfinite(exponent) ? exponent : kNaN;
      flow_map[out] = EndOf(traced_.OffsetOf(at));
    }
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
      static_cast<double>(count) * kBytesPerParticle > static_cast<double>(FreeMemoryBytes())) {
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

double Ftle::Exponent(const Index3& at) const {
  const Space& space = geometry_->space();
  const int64_t own = traced_.OffsetOf(at);
  const Vec3 start = PointAt(at);
  const Vec3 end = EndOf(own);
  bool is_valid = map_->WentAllTheWay(own);
  // From the lower neighbour to the upper on each axis, at the start and at the end.
  Matrix3 before = Transposed(samples_.direction);
  Matrix3 after{};
  const auto compare = [&](int axis, const Vec3& lower_start, const Vec3& upper_start,
                           int64_t lower, int64_t upper) {
    is_valid = is_valid && map_->WentAllTheWay(lower) && map_->WentAllTheWay(upper);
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
  // At a pole, the neighbours in longitude are the point itself.
  if (!is_valid || (space.is_globe && std::abs(start[1]) > 90 - 1e-6)) return kNaN;
  const Matrix3 inverse = Transposed(Reciprocal(before));
  const Matrix3 columns{SumOfRows(after, inverse[0]), SumOfRows(after, inverse[1]),
                        SumOfRows(after, inverse[2])};
  return std::log(LargestStretch(columns)) / duration_;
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
