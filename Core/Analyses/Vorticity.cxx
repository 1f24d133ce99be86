#include "Core/Analyses/Vorticity.h"

namespace sluice {
namespace {

// A point itself, and then the places before and after it on each axis.
constexpr size_t kStencil = 7;

class Stencils {
 public:
  Stencils(FlowField& field, const Interval& interval, const Vec3& offsets)
      : field_(field),
        geometry_(field.geometry()),
        offsets_(offsets),
        rules_(field.TermsAt(interval), {}, interval) {}

  void Add(const Probe& probe, int64_t point, double* out) {
    constexpr size_t kMostWaiting = 1 << 13;
    for (size_t at = 0; at < kStencil; ++at) {
      Vec3 place = probe.positions[point];
      const size_t axis = (std::max<size_t>(at, 1) - 1) / 2;
      if (at > 0) place[axis] += at % 2 == 0 ? offsets_[axis] : -offsets_[axis];
      Particle& added = particles_.emplace_back(
          field_.Release(geometry_.basis().PointToWorld(place), probe.particle->release_time,
                         probe.particle->direction));
      added.age = probe.ages[point];
      if (at > 0 && offsets_[axis] == 0) added.reason = StopReason::kSeedOutside;
    }
    outs_.push_back(out);
    if (outs_.size() == kMostWaiting) Flush();
  }

  void Flush() {
    if (outs_.empty()) return;
    CurveLog log({std::ssize(particles_), field_.job().team().size(), false});
    field_.advector().Sample(
        rules_, {particles_}, [](const Particle&) { return true; }, &log);
    velocities_.assign(particles_.size(), {kNaN, kNaN, kNaN});
    log.ForEach([&](Segment& segment) {
      if (particles_[segment.particle].reason == StopReason::kNone)
        velocities_[segment.particle] = *static_cast<Vec3*>(segment.Velocities());
    });
    for (size_t at = 0; at < outs_.size(); ++at)
      std::ranges::copy(CurlAt(at * kStencil), outs_[at]);
    particles_.clear();
    outs_.clear();
  }

 private:
  // Beside a wall or a mask, differences are one-sided.
  [[nodiscard]] Vec3 CurlAt(size_t centre) const {
    const Space& space = geometry_.space();
    const auto or_centre = [&](size_t at) { return std::isnan(velocities_[at][0]) ? centre : at; };
    Vec3 curl{};
    for (size_t axis = 0; axis < 3; ++axis) {
      const size_t before = or_centre(centre + 1 + 2 * axis);
      const size_t after = or_centre(centre + 2 + 2 * axis);
      const Vec3 span = space.Between(particles_[before].position, particles_[after].position);
      const Vec3 change = velocities_[after] - velocities_[before];
      if (std::abs(span[axis]) > 0 && std::isfinite(Norm(change)))
        curl = curl + (1 / Dot(span, span)) * Cross(span, change);
    }
    // East and north themselves turn along a circle of latitude.
    const double latitude = particles_[centre].position[1] * kRadiansPerDegree;
    if (space.is_globe && std::isfinite(velocities_[centre][0]))
      curl[2] +=
          velocities_[centre][0] * std::tan(latitude) * kRadiansPerDegree / space.length_per_degree;
    const auto axis = [&](const Vec3& unit) { return geometry_.basis().VectorToWorld(unit); };
    const double handedness =
        Dot(axis({1, 0, 0}), Cross(axis({0, 1, 0}), axis({0, 0, 1}))) < 0 ? -1 : 1;
    return handedness / geometry_.conventions().MetersPerLengthUnit() *
           geometry_.basis().VectorToWorld(curl);
  }

  FlowField& field_;
  const Geometry& geometry_;
  Vec3 offsets_;
  StepRules rules_;
  std::vector<Particle> particles_;
  std::vector<Vec3> velocities_;
  std::vector<double*> outs_;
};

}  // namespace

Vec3 VorticityOffsets(FlowField& field) {
  constexpr double kCells = 1e-3;
  const Geometry& geometry = field.geometry();
  Vec3 offsets = kCells * geometry.ResolutionOver(field.MeasureBounds()).cell_size;
  for (int axis = 0; axis < 3; ++axis) {
    if (geometry.place().is_flat[axis] || !(offsets[axis] > 0)) offsets[axis] = 0;
  }
  return offsets;
}

void SampleVorticity(FlowField& field, const Interval& interval, const Vec3& offsets,
                     std::span<const Probe> probes, int width) {
  Stencils stencils(field, interval, offsets);
  for (const Probe& probe : probes) {
    for (int64_t point = 0; point < probe.points; ++point)
      stencils.Add(probe, point, probe.samples + (point + 1) * width - 3);
  }
  stencils.Flush();
}

}  // namespace sluice
