#include "Filters/CurveThinning.h"

#include <vtkNew.h>
#include <vtkPointData.h>

#include "Core/Base/Memory.h"
#include "Core/Pipeline/PolyDataParts.h"

namespace sluice {
namespace {

// A place that is `share` of the way from a point to the next.
struct Pick {
  int64_t point = 0;
  double share = 0;
  double time = 0;
};

void PickAtIntervals(const double* times, int64_t begin, int64_t end, double interval,
                     std::vector<Pick>& picks) {
  const double last = std::abs(times[end - 1]);
  const double direction = std::copysign(1.0, times[end - 1]);
  const double rounding = std::min(1e-11 * last, 1e-3 * interval);
  for (int64_t count = 0, at = begin;; ++count) {
    const double age = static_cast<double>(count) * interval;
    if (count > 0 && age >= last - rounding)
      return picks.push_back({end - 1, 0, direction * (age <= last + rounding ? age : last)});
    while (at + 2 < end && std::abs(times[at + 1]) <= age + rounding) ++at;
    const double since = age - std::abs(times[at]);
    picks.push_back({at, since > rounding ? since / std::abs(times[at + 1] - times[at]) : 0,
                     direction * age + 0.0});
  }
}

class StepCurve {
 public:
  StepCurve(const Space& space, const PhysicsOptions& physics, vtkPolyData* curves)
      : space_(space),
        points_(DataOf<Vec3>(curves->GetPoints()->GetData())),
        times_(DataOf<double>(curves->GetPointData()->GetArray("IntegrationTime"))),
        velocities_(physics.is_inertial ? curves->GetPointData()->GetArray("ParticleVelocity")
                                        : curves->GetPointData()->GetVectors()),
        has_tangents_(physics.is_inertial ? !physics.Diffuses() : !physics.IsOn()) {}

  [[nodiscard]] Vec3 At(const Pick& pick) const {
    const Vec3& from = points_[pick.point];
    if (pick.share == 0) return from;
    const Vec3& to = points_[pick.point + 1];
    const double span = times_[pick.point + 1] - times_[pick.point];
    const Chart chart = space_.is_globe ? Chart(from) : Chart();
    const bool is_polar = space_.is_globe && std::abs(from[1]) > kPolarLatitude;
    const auto move_at = [&](int64_t point) {
      Vec3 move = span * RateAt(point);
      if (is_polar) return chart.Carry(points_[point], move);
      if (space_.is_globe) move[0] /= CosOfLatitude(points_[point][1]);
      return move;
    };
    const Vec3 chord = is_polar ? chart.OffsetOf(to) : to - from;
    const Vec3 offset =
        pick.share * chord + Bulge(chord, move_at(pick.point), move_at(pick.point + 1), pick.share);
    return is_polar ? chart.PointAt(offset) : from + offset;
  }

 private:
  [[nodiscard]] Vec3 RateAt(int64_t point) const {
    Vec3 velocity{};
    velocities_->GetTuple(point, velocity.data());
    velocity = Scaled(space_.velocity_scale, velocity);
    return space_.map != nullptr
               ? space_.map->At(points_[point][0], points_[point][1]).ToMap(velocity)
               : velocity;
  }

  // Where a particle also drifts or settles, only the change of the fluid's velocity bends its
  // path. A step that a wall has turned is taken as straight.
  [[nodiscard]] Vec3 Bulge(const Vec3& chord, const Vec3& first, const Vec3& last,
                           double share) const {
    Vec3 bulge{};
    for (int axis = 0; axis < 3; ++axis) {
      const double bend = (first[axis] - last[axis]) / 2;
      const double twist = (first[axis] + last[axis]) / 2 - chord[axis];
      const double sizes = std::abs(first[axis]) + std::abs(last[axis]);
      const bool fits = has_tangents_ && std::abs(twist) <= sizes / 8;
      if (chord[axis] != 0 && std::isfinite(sizes))
        bulge[axis] = share * (1 - share) * (bend + (fits ? (1 - 2 * share) * twist : 0));
    }
    return Norm(bulge) <= Norm(chord) / 8 ? bulge : Vec3{};
  }

  const Space& space_;
  const Vec3* points_;
  const double* times_;
  vtkDataArray* velocities_;
  bool has_tangents_;
};

void CheckRoomForPicks(const double* times, std::span<const int64_t> offsets, double interval,
                       vtkPointData* arrays) {
  double bytes = sizeof(Pick) + sizeof(Vec3) + 2 * sizeof(vtkIdType);
  for (int at = 0; at < arrays->GetNumberOfArrays(); ++at)
    bytes += 8.0 * arrays->GetArray(at)->GetNumberOfComponents();
  double count = 0;
  for (const int64_t end : offsets.subspan(1)) count += std::abs(times[end - 1]) / interval;
  if (count * bytes > static_cast<double>(FreeMemoryBytes()))
    throw Error("Raise RecordInterval: at ", interval, ", the curves would have ", Rounded(count),
                " points, and not fit in this process's memory.");
}

}  // namespace

void ThinCurves(const FlowField& field, const TraceOptions& options, std::vector<int64_t>& offsets,
                vtkPolyData* curves) {
  if (options.record_interval == 0 && (!options.has_vorticity || options.record_every <= 1)) return;
  vtkPointData* from = curves->GetPointData();
  const auto* times = DataOf<double>(from->GetArray("IntegrationTime"));
  if (options.record_interval > 0) CheckRoomForPicks(times, offsets, options.record_interval, from);
  std::vector<Pick> picks;
  for (int64_t begin = 0; int64_t & end : std::span(offsets).subspan(1)) {
    if (options.record_interval > 0) {
      PickAtIntervals(times, begin, end, options.record_interval, picks);
    } else {
      for (int64_t at = begin; at < end - 1; at += options.record_every)
        picks.push_back({at, 0, times[at]});
      picks.push_back({end - 1, 0, times[end - 1]});
    }
    begin = std::exchange(end, std::ssize(picks));
  }

  const StepCurve path(field.geometry().space(), options.physics, curves);
  vtkNew<vtkPolyData> thinned;
  Vec3* points = AddPoints(thinned, std::ssize(picks));
  vtkPointData* to = thinned->GetPointData();
  to->InterpolateAllocate(from, std::ssize(picks));
  for (int64_t at = 0; at < std::ssize(picks); ++at) {
    const Pick& pick = picks[at];
    points[at] = path.At(pick);
    pick.share == 0 ? to->CopyData(from, pick.point, at)
                    : to->InterpolateEdge(from, at, pick.point, pick.point + 1, pick.share);
  }
  std::ranges::transform(picks, DataOf<double>(to->GetArray("IntegrationTime")), &Pick::time);
  thinned->SetLines(ConsecutiveCells(field.job().team(), offsets));
  curves->ShallowCopy(thinned);
}

}  // namespace sluice
