#include "Core/Analyses/CurveAssembly.h"

namespace sluice {
namespace {

// Adding zero turns the -0 at the start of a backward curve into 0.
void CopyTimes(const double* ages, int points, double direction, double* out) {
  for (int point = 0; point < points; ++point) out[point] = direction * ages[point] + 0.0;
}

// A turned image always has velocities in doubles.
void TurnToWorld(const GridBasis& basis, Segment& segment) {
  auto* velocities = static_cast<Vec3*>(segment.Velocities());
  for (int point = 0; point < segment.points; ++point) {
    segment.Positions()[point] = basis.PointToWorld(segment.Positions()[point]);
    velocities[point] = basis.VectorToWorld(velocities[point]);
  }
}

// Where a particle's curve goes, if it is output here.
struct Destination {
  int64_t start = -1;
  double direction = 1;
};

void AssembleLog(Job& job, const GridBasis& basis, CurveLog& log,
                 std::span<const Destination> destinations, const CurveBuffers& out) {
  const size_t velocity_bytes = log.shape().float_velocity ? 3 * sizeof(float) : sizeof(Vec3);
  const auto place = [&](Segment& segment) {
    const auto [start, direction] = destinations[segment.particle];
    if (start < 0) return;
    const int64_t at = start + segment.first_point;
    if (basis.turned()) TurnToWorld(basis, segment);
    std::copy_n(segment.Positions(), segment.points, out.positions + at);
    CopyTimes(segment.Ages(), segment.points, direction, out.times + at);
    std::memcpy(static_cast<std::byte*>(out.velocities) + at * velocity_bytes, segment.Velocities(),
                segment.points * velocity_bytes);
    for (int point = 0; point < segment.points && segment.has_own_velocities; ++point)
      out.own_velocities[at + point] = basis.VectorToWorld(segment.OwnVelocities()[point]);
    const double* samples = segment.Samples();
    for (int point = 0; point < segment.points && !out.samples.empty(); ++point) {
      for (const SampleColumn& column : out.samples) samples = column.Take(samples, at + point);
    }
  };
  job.team().ForEach(
      CurveLog::kShelves, [&](int64_t shelf) { log.Drain(static_cast<int>(shelf), place); },
      [&] { job.Poll(); });
}

}  // namespace

std::vector<int64_t> CurveOffsets(const TracedCurves& traced) {
  std::vector<int64_t> offsets{0};
  for (const Curve& curve : traced.curves) offsets.push_back(offsets.back() + curve.points);
  return offsets;
}

void AssembleCurves(Job& job, const GridBasis& basis, TracedCurves& traced,
                    std::span<const int64_t> offsets, const CurveBuffers& out) {
  for (const auto& [home, log] : traced.logs) {
    std::vector<Destination> destinations(log->shape().particles);
    for (size_t at = 0; at < traced.curves.size(); ++at) {
      const Curve& curve = traced.curves[at];
      if (curve.home == home) destinations[curve.particle] = {offsets[at], 1.0 * curve.direction};
    }
    AssembleLog(job, basis, *log, destinations, out);
  }
}

}  // namespace sluice
