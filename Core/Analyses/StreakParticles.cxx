#include "Core/Analyses/StreakParticles.h"

#include "Core/Grid/Times.h"
#include "Core/Scheduling/Driver.h"

namespace sluice {
namespace {

struct Outcome {
  StreakMemory::Entry remembered;
  Vec3 position;
  Location location;
  bool is_moving;
};

}  // namespace

StreakParticles::StreakParticles(FlowField& field, const SeedCurves& curves,
                                 const StreakTimes& times, const TraceOptions& options,
                                 StreakMemory earlier)
    : field_(field), curves_(curves), times_(times), options_(options) {
  if (earlier.LeadsTo(times)) earlier_ = std::move(earlier);
  options_.CheckCanCross(std::abs(times.now - times.start));
  options_.duration = 0;  // Particles that would be too old are never released.
  options_.record_every = 0;
  for (Interval interval :
       field.timeline().IntervalsFrom(times.start, times.direction, times.now)) {
    interval.is_last = false;
    if (!interval.IsSteady() && times.direction * (times.now - interval.to) >= 0) {
      whole_intervals_.push_back(interval);
      memory_.time = interval.to;
      continue;
    }
    interval.until = times.now;
    if (interval.IsSteady() || times.now != interval.from) last_leg_.push_back(interval);
    break;
  }
}

double StreakParticles::ReleaseTimeOf(const Birth& birth) const {
  // A live field has forgotten the time step that it may have been snapped to.
  const auto known = earlier_.particles.find(birth);
  if (known != earlier_.particles.end()) return known->second.particle.release_time;
  const double time = times_.start + times_.direction * birth.release * times_.release_interval;
  const Timeline timeline = field_.timeline();
  return timeline.repeats() ? SnapToStoredTime(timeline.TimesAround(time, time), time)
                            : SnapToStoredTime(field_.catalog().times, time);
}

std::vector<std::optional<Vec3>> StreakParticles::Trace(std::span<const Birth> births) {
  Job& job = field_.job();
  const auto [first, last] =
      ShareOf(std::ssize(births), job.ranks(), field_.advector().store_ranks());
  std::vector<Particle> particles;
  std::vector<Body> bodies;
  job.Together([&, first = first, last = last] {
    for (int64_t at = first; at < last; ++at) {
      const StreakMemory::Entry entry = Recall(births[at]);
      particles.push_back(entry.particle);
      if (options_.physics.IsOn()) bodies.push_back(entry.body);
    }
  });
  ParticleList list(particles, bodies);
  const auto whole = static_cast<double>(whole_intervals_.size());
  const double share = whole / std::max(whole + static_cast<double>(last_leg_.size()), 1.0);
  Drive(field_, list, {.intervals = whole_intervals_, .options = options_, .progress = {0, share}});
  std::vector<Outcome> outcomes;
  for (size_t at = 0; at < particles.size(); ++at)
    outcomes.push_back({{particles[at], bodies.empty() ? Body() : bodies[at]}, {}, {}, false});
  Drive(field_, list, {.intervals = last_leg_, .options = options_, .progress = {share, 1}});
  field_.Locate(times_.now, particles);
  for (size_t at = 0; at < particles.size(); ++at) {
    tally_.Add(particles[at], field_.PlaceOf(particles[at]));
    outcomes[at].position = particles[at].position;
    outcomes[at].location = particles[at].location;
    outcomes[at].is_moving = particles[at].reason == StopReason::kNone;
  }

  std::vector<std::optional<Vec3>> positions;
  const std::vector<Bytes> all = job.ranks().AllGather(std::as_bytes(std::span(outcomes)));
  job.Together([&] {
    for (const Bytes& theirs : all) {
      for (const Outcome& outcome : ToVector<Outcome>(theirs)) {
        if (memory_.time) memory_.particles.emplace(births[positions.size()], outcome.remembered);
        locations_.push_back(outcome.location);
        positions.push_back(outcome.is_moving ? std::optional(outcome.position) : std::nullopt);
      }
    }
  });
  return positions;
}

StreakMemory::Entry StreakParticles::Recall(const Birth& birth) const {
  const auto known = earlier_.particles.find(birth);
  if (known != earlier_.particles.end()) return known->second;
  Particle particle =
      field_.Release(curves_.PointAt(birth.parameter), ReleaseTimeOf(birth), times_.direction);
  particle.id = static_cast<int64_t>(BirthHash()(birth));
  return {particle, BodyOf(options_.physics)};
}

}  // namespace sluice
