#include "Core/Analyses/CurveAssembly.h"

namespace sluice {
namespace {

// Adding zero turns the -0 at the start of a backward curve into 0.
void CopyTimes(const double* ages, int points, double direction, double* out) {
  for (int point = 0; point < points; ++point) out[point] = direction * ages[point] + 0.0;
}

// A turned frame always has velocities in doubles.
void TurnToWorld(const GridFrame& frame, Segment& segment) {
  auto* velocities = static_cast<Vec3*>(segment.Velocities());
  for (int point = 0; point < segment.points; ++point) {
    segment.Positions()[point] = frame.PointToWorld(segment.Positions()[point]);
    velocities[point] = frame.VectorToWorld(velocities[point]);
  }
}

}  // namespace

CurveIndex IndexCurves(const TracedCurves& curves) {
  CurveIndex index;
  for (int64_t at = 0; at < std::ssize(curves.particles); ++at) {
    if (curves.particles[at].points < 2) continue;
    index.particles.push_back(at);
    index.offsets.push_back(index.offsets.back() + curves.particles[at].points);
  }
  return index;
}

void AssembleCurves(Job& job, const GridFrame& frame, TracedCurves& curves, const CurveIndex& index,
                    const CurveBuffers& out) {
  if (!curves.log) return;
  std::vector<int64_t> starts(curves.particles.size(), -1);
  for (size_t curve = 0; curve < index.particles.size(); ++curve) {
    starts[index.particles[curve]] = index.offsets[curve];
  }
  const size_t velocity_bytes =
      curves.log->shape().float_velocity ? 3 * sizeof(float) : sizeof(Vec3);

  const auto place = [&](Segment& segment) {
    if (starts[segment.particle] < 0) return;
    const int64_t at = starts[segment.particle] + segment.first_point;
    if (frame.turned()) TurnToWorld(frame, segment);
    std::copy_n(segment.Positions(), segment.points, out.positions + at);
    CopyTimes(segment.Ages(), segment.points, curves.particles[segment.particle].direction,
              out.times + at);
    std::memcpy(static_cast<std::byte*>(out.velocities) + at * velocity_bytes, segment.Velocities(),
                segment.points * velocity_bytes);
    const double* samples = segment.Samples();
    for (int point = 0; point < segment.points && !out.samples.empty(); ++point) {
      for (const SampleColumn& column : out.samples) samples = column.Take(samples, at + point);
    }
  };
  job.team().ForEach(
      CurveLog::kShelves, [&](int64_t shelf) { curves.log->Drain(static_cast<int>(shelf), place); },
      [&] { job.Poll(); });
}

}  // namespace sluice
