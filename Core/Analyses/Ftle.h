// The finite-time Lyapunov exponent, from differences of a flow map.
#pragma once

#include "Core/Analyses/FlowMap.h"

namespace sluice {

// Differences are central, and one-sided at the ends of an axis. Across a plane in a 3D flow they
// come from auxiliary particles on either side. Each rank also traces the layer around its part,
// so the result does not depend on how the samples are shared. Distances are true ones, and are not
// taken across a period.
class Ftle {
 public:
  // Collective. `part` is this rank's box of `samples`, and may be empty. `bounds` are the field's.
  Ftle(FlowField& field, const Bounds& bounds, const Grid& samples, const Box& part,
       double start_time, int direction, const TraceOptions& options);

  // Collective. See FlowMap::Advance. The field must outlive any Write that follows.
  void Advance(FlowField& field, std::span<const Interval> intervals);

  [[nodiscard]] double start_time() const { return start_time_; }
  [[nodiscard]] Grid PartGrid() const { return Crop(samples_, part_); }
  [[nodiscard]] int64_t PointCount() const { return part_.Count(); }

  // Each has room for the points of the part. An exponent is NaN, and not valid, unless its own
  // particle and those it needs went all the way.
  void Write(ThreadTeam& team, double* exponents, Vec3* flow_map, uint8_t* valid) const;

 private:
  [[nodiscard]] Vec3 PointAt(const Index3& at) const { return samples_.PointAt(at); }
  [[nodiscard]] Vec3 EndOf(int64_t particle) const { return map_->PlaceOf(*geometry_, particle); }
  // A pressure is not, so neighbours above and below count for nothing.
  [[nodiscard]] bool IsLength(int axis) const {
    if (resolution_.is_uniform_across && axis == resolution_.thin_axis) return false;
    return axis < 2 || geometry_->space().length_per_z > 0;
  }
  [[nodiscard]] Vec3 Beside(const Index3& at, int axis, int side) const;
  [[nodiscard]] std::vector<Vec3> Starts() const;
  [[nodiscard]] double AuxiliaryOffset(int axis) const;
  [[nodiscard]] double Exponent(const Index3& at) const;
  // The first of the two auxiliary particles.
  [[nodiscard]] int64_t AuxiliaryOf(const Index3& at, int number) const;

  const Geometry* geometry_;
  Bounds bounds_;
  Grid samples_;
  Box part_;
  Box traced_;
  double start_time_;
  double duration_;
  FieldResolution resolution_;
  std::vector<int> auxiliary_axes_;
  Vec3 auxiliary_offsets_{};
  std::optional<FlowMap> map_;
};

// The largest singular value of the matrix with these columns.
double LargestStretch(const Matrix3& columns);

}  // namespace sluice
