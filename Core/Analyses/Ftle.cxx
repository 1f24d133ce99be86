#include "Core/Analyses/Ftle.h"

#include <cmath>

namespace sluice {
namespace {

// While it is traced, and then in the output.
constexpr double kBytesPerParticle = 80;

Box Grown(Box box) {
  for (int axis = 0; axis < 3 && !box.Empty(); ++axis) {
    --box.begin[axis];
    ++box.end[axis];
  }
  return box;
}

}  // namespace

Ftle::Ftle(FlowField& field, const Grid& samples, const Box& part, double start_time, int direction,
           const TraceOptions& options)
    : lattice_(field.advector().lattice()),
      samples_(samples),
      part_(part),
      traced_(Intersection(Grown(part), samples.PointBox())),
      duration_(options.duration) {
  // Auxiliary particles lie as close as the samples do, and no farther than a cell.
  for (int index = 0; index < 3; ++index) {
    const Axis& axis = lattice_.axis(index);
    if (!samples.IsFlat(index))
      auxiliary_offset_ = std::min(auxiliary_offset_, samples.spacing[index]);
    if (!samples.IsFlat(index) || field.catalog().grid.IsFlat(index)) continue;
    auxiliary_axes_.push_back(index);
    auxiliary_offset_ =
        std::min(auxiliary_offset_, (axis.high - axis.low) / static_cast<double>(axis.cells));
  }
  std::vector<Vec3> starts;
  field.job().Together([&] { starts = Starts(); });
  map_ = ComputeFlowMap(field, std::move(starts), start_time, direction, options);
}

void Ftle::Write(ThreadTeam& team, double* exponents, Vec3* flow_map, uint8_t* valid) const {
  if (part_.Empty()) return;
  team.ForEach(part_.Size(1) * part_.Size(2), [&](int64_t row) {
    Index3 at{part_.begin[0], part_.begin[1] + row % part_.Size(1),
              part_.begin[2] + row / part_.Size(1)};
    for (int64_t out = part_.OffsetOf(at); at[0] < part_.end[0]; ++at[0], ++out) {
      const double exponent = Exponent(at);
      valid[out] = std::isfinite(exponent) ? 1 : 0;
      exponents[out] = std::isfinite(exponent) ? exponent : std::nan("");
      flow_map[out] = map_.positions[traced_.OffsetOf(at)];
    }
  });
}

Vec3 Ftle::PointAt(const Index3& at) const {
  Vec3 along{};
  for (int axis = 0; axis < 3; ++axis)
    along[axis] = samples_.spacing[axis] * static_cast<double>(at[axis]);
  return samples_.origin + Multiply(samples_.direction, along);
}

// On a wall, the particle that would be outside starts in the plane itself.
Vec3 Ftle::Beside(const Index3& at, int axis, int side) const {
  const Vec3 point = PointAt(at);
  const Vec3 beside =
      point + side * auxiliary_offset_ * Multiply(samples_.direction, kIdentity[axis]);
  Vec3 in_frame = lattice_.frame().PointToFrame(beside);
  return lattice_.Admit(in_frame) ? beside : point;
}

std::vector<Vec3> Ftle::Starts() const {
  const int64_t count = traced_.Count() + 2 * std::ssize(auxiliary_axes_) * part_.Count();
  if (count > UINT32_MAX ||
      static_cast<double>(count) * kBytesPerParticle > static_cast<double>(PhysicalMemoryBytes())) {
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
  bool is_valid = map_.reasons[traced_.OffsetOf(at)] == StopReason::kDurationReached;
  const auto slope = [&](int64_t lower, int64_t upper, double distance) {
    is_valid = is_valid && map_.reasons[lower] == StopReason::kDurationReached &&
               map_.reasons[upper] == StopReason::kDurationReached;
    return (1 / distance) * (map_.positions[upper] - map_.positions[lower]);
  };
  Matrix3 columns{};
  for (int axis = 0; axis < 3; ++axis) {
    if (samples_.IsFlat(axis)) continue;
    Index3 lower = at;
    Index3 upper = at;
    lower[axis] = std::max<int64_t>(at[axis] - 1, 0);
    upper[axis] = std::min(at[axis] + 1, samples_.points[axis] - 1);
    columns[axis] = slope(traced_.OffsetOf(lower), traced_.OffsetOf(upper),
                          static_cast<double>(upper[axis] - lower[axis]) * samples_.spacing[axis]);
  }
  for (int number = 0; number < std::ssize(auxiliary_axes_); ++number) {
    const int axis = auxiliary_axes_[number];
    const int64_t first = AuxiliaryOf(at, number);
    columns[axis] = slope(first, first + 1, Norm(Beside(at, axis, 1) - Beside(at, axis, -1)));
  }
  return is_valid ? std::log(LargestStretch(columns)) / duration_ : std::nan("");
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
