#include "Core/Analyses/CurveObservers.h"

#include <unordered_map>

#include "Core/Analyses/Vorticity.h"

namespace sluice {

CurveLog* CurveObserver::LogFor(const ParticleGroup& group) {
  if (group.stolen == nullptr || own_log_ == nullptr) return own_log_;
  std::unique_ptr<CurveLog>& log = curves_.logs[group.stolen->victim];
  CurveLog::Shape shape = own_log_->shape();
  shape.particles = group.stolen->victims_particles;
  if (!log) log = std::make_unique<CurveLog>(shape);
  return log.get();
}

void CurveObserver::Begin(const ParticleGroup& group, Observations& wanted) {
  wanted.log = LogFor(group);
  unstopped_.clear();
  if (group.stolen != nullptr || curves_.sample_width == 0) return;
  for (int64_t at = 0; at < std::ssize(group.particles); ++at) {
    if (group.particles[at].reason == StopReason::kNone) unstopped_.push_back(at);
  }
}

void CurveObserver::End(const Interval& interval, const ParticleGroup& group) {
  if (curves_.sample_width == 0) return;
  std::vector<Probe> probes;
  for (const int64_t at : unstopped_) {
    const Particle& particle = group.particles[at];
    if (particle.reason == StopReason::kNone) continue;
    probes.push_back({&particle, &particle.position, &particle.age, 1,
                      &curves_.end_samples[at * curves_.sample_width]});
  }
  const size_t ends = probes.size();
  std::unordered_map<int64_t, size_t> stolen_places;
  for (size_t at = 0; group.stolen != nullptr && at < group.particles.size(); ++at)
    stolen_places[group.stolen->numbers[at]] = at;
  CurveLog* log = LogFor(group);
  for (Segment* segment : log != nullptr ? log->TakeUnsampled() : std::vector<Segment*>()) {
    const size_t at =
        group.stolen != nullptr ? stolen_places.at(segment->particle) : segment->particle;
    probes.push_back(ProbeOf(*segment, group.particles[at]));
  }
  const std::optional<Vec3>& offsets = curves_.vorticity_offsets;
  SampleAlong(field_, interval, probes, offsets ? 3 : 0);
  if (offsets)
    SampleVorticity(field_, interval, *offsets, std::span(probes).subspan(ends),
                    curves_.sample_width);
}

}  // namespace sluice
