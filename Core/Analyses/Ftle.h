// The finite-time and finite-size Lyapunov exponents, from differences of a flow map.
#pragma once

#include "Core/Analyses/FlowMap.h"
#include "Core/Analyses/StretchHistory.h"

namespace sluice {

// Differences are central, and one-sided at the ends of an axis. Across a plane in a 3D flow they
// come from auxiliary particles on either side. Each rank also traces the layer around its part,
// so the result does not depend on how the samples are shared. Distances are true ones, and are not
// taken across a period.
class Ftle {
 public:
  // Collective. `part` is this rank's box of `samples`, and may be empty. `bounds` are the field's.
  Ftle(FlowField& field, const Bounds& bounds, const Grid& samples, const Box& part,
       double start_time, int direction, const TraceOptions& options, const StretchRule& rule);

  // Collective. See FlowMap::Advance. The field must outlive any Write that follows.
  void Advance(FlowField& field, std::span<const Interval> intervals);

  [[nodiscard]] double start_time() const { return start_time_; }
  [[nodiscard]] Grid PartGrid() const { return Crop(samples_, part_); }
  [[nodiscard]] int64_t PointCount() const { return part_.Count(); }

  // Each has room for the points of the part; the last two may be null.
  struct Buffers {
    double* exponents;
    uint8_t* valid;
    Vec3* flow_map;
    double* times;  // The time over which each exponent is taken.
  };
  // With the default StretchRule, an exponent is NaN, and not valid, unless its own particle and
  // those that it is differenced with travelled for the whole duration.
  void Write(ThreadTeam& team, const Buffers& out) const;

 private:
  [[nodiscard]] Vec3 PointAt(const Index3& at) const { return samples_.PointAt(at); }
  [[nodiscard]] Vec3 EndOf(int64_t particle) const { return map_->PlaceOf(*geometry_, particle); }
  // Whether separations along the axis count. They do not along a pressure coordinate, nor across a
  // flat flow that is stored one cell thick.
  [[nodiscard]] bool IsLength(int axis) const {
    if (resolution_.is_uniform_across && axis == resolution_.thin_axis) return false;
    return axis < 2 || geometry_->space().length_per_z > 0;
  }
  [[nodiscard]] Vec3 Beside(const Index3& at, int axis, int side) const;
  [[nodiscard]] std::vector<Vec3> Starts() const;
  [[nodiscard]] double AuxiliaryOffset(int axis) const;
  [[nodiscard]] LogStretch StretchAt(const Index3& at) const;
  // Calls visit(index, place in the part) for each of the part's points.
  template <class Visit>
  void ForEachSample(ThreadTeam& team, const Visit& visit) const;
  // Collective. Advances to `age` and notes each stretch. Returns whether tracing must go on.
  bool AdvanceAndLook(FlowField& field, const Interval& interval, double age);
  // The first of the two auxiliary particles.
  [[nodiscard]] int64_t AuxiliaryOf(const Index3& at, int number) const;

  const Geometry* geometry_;
  Bounds bounds_;
  Grid samples_;
  Box part_;
  Box traced_;
  double start_time_;
  int direction_;
  double duration_;
  double bytes_per_particle_;
  bool needs_ends_;  // Particles go on though all samples are settled.
  double age_ = 0;   // At the last look.
  FieldResolution resolution_;
  std::vector<int> auxiliary_axes_;
  Vec3 auxiliary_offsets_{};
  std::optional<FlowMap> map_;
  std::optional<StretchHistory> history_;
};

// The largest singular value of the matrix with these columns.
double LargestStretch(const Matrix3& columns);

}  // namespace sluice
