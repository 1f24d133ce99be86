#include "Core/Analyses/Animation.h"

#include "Core/Scheduling/ArraySampling.h"

namespace sluice {
namespace {

// Keeps the items at the places for which `is_kept` is true.
template <class T>
void KeepWhere(std::vector<T>& items, const std::vector<bool>& is_kept) {
  size_t count = 0;
  for (size_t at = 0; at < items.size(); ++at) {
    if (is_kept[at]) items[count++] = items[at];
  }
  items.resize(count);
}

}  // namespace

Animation::Animation(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                     const TraceOptions& options, double trail_length)
    : WatchedParticles(field, std::move(seeds), releases, options,
                       2 * sizeof(Particle) + sizeof(Body)),
      trail_length_(trail_length),
      reached_(releases.times[0]) {
  is_watching_ = trail_length > 0 && options.record_every > 0;
  steals_work_ = !is_watching_;
  if (is_watching_) trails_.resize(seeded_.particles.size());
}

void Animation::See(const StepRun& run) {
  std::vector<TrailPoint>& trail = trails_[run.place];
  for (int at = run.first_step == 0 ? 0 : 1; at <= run.steps; ++at) {
    if ((run.first_step + at) % options_.record_every == 0)
      trail.push_back({run.trail.positions[at], run.trail.ages[at]});
  }
  const auto past_tail =
      std::ranges::upper_bound(trail, AgeOfTail(run.particle), {}, &TrailPoint::age);
  const int64_t spent = past_tail - trail.begin() - 1;
  if (2 * spent > std::ssize(trail)) trail.erase(trail.begin(), trail.begin() + spent);
}

// A particle that has travelled for its whole duration is still shown at the moment it ends.
bool Animation::IsInFlight(const Particle& particle) const {
  const double age = particle.direction * (reached_ - particle.release_time);
  if (particle.reason == StopReason::kNone) return age >= 0;
  return particle.reason == StopReason::kDurationReached && age <= particle.age * (1 + 1e-12);
}

Animation::Frame Animation::Show(FlowField& field, std::span<const Interval> intervals,
                                 double now) {
  std::vector<Interval> ahead = IntervalsUntil(intervals, now);
  std::erase_if(ahead, [&](const Interval& interval) {
    return !interval.IsSteady() && interval.direction * (interval.to - reached_) <= 0;
  });
  std::vector<Interval> last_leg;
  if (!ahead.empty() && ahead.back().until) {
    last_leg.push_back(ahead.back());
    ahead.back().pause = std::exchange(ahead.back().until, std::nullopt);
  }
  reached_ = now;
  Advance(field, ahead);

  Frame frame;
  field.job().Together([&] {
    for (int64_t at = 0; at < std::ssize(seeded_.particles); ++at) {
      if (IsInFlight(seeded_.particles[at])) {
        frame.places.push_back(at);
        frame.particles.push_back(seeded_.particles[at]);
        if (!seeded_.bodies.empty()) frame.bodies.push_back(seeded_.bodies[at]);
      } else if (is_watching_) {
        trails_[at] = {};
      }
    }
  });
  ParticleList copies(frame.particles, frame.bodies);
  Drive(field, copies, {.intervals = last_leg, .options = options_, .progress = {1, 1}});
  Sample(field, frame);
  field.job().Together([&] {
    for (size_t at = 0; is_watching_ && at < frame.places.size(); ++at)
      frame.trails.push_back(TrailOf(frame.places[at], frame.particles[at]));
  });
  return frame;
}

// Drops the particles that have stopped, and the seeds that turn out to be in no cell. Then samples
// the arrays at the others.
void Animation::Sample(FlowField& field, Frame& frame) const {
  const auto is_new = [](const Particle& particle) { return particle.age == 0; };
  const int width = SampleWidth(field.catalog(), field.arrays().samples);
  const Interval now = field.timeline().FrozenAt(reached_);
  const auto sample = [&] {
    if (std::ranges::any_of(frame.particles, is_new)) {
      field.advector().Sample({field.TermsAt(now), {}, now}, {frame.particles, frame.bodies},
                              is_new, nullptr);
    }
    std::vector<bool> is_shown;
    for (const Particle& particle : frame.particles) is_shown.push_back(IsInFlight(particle));
    KeepWhere(frame.places, is_shown);
    KeepWhere(frame.particles, is_shown);
    KeepWhere(frame.bodies, is_shown);
    if (width == 0) return;
    frame.samples.resize(frame.particles.size() * width);
    std::vector<Probe> probes;
    for (const Particle& particle : frame.particles)
      probes.push_back(
          {&particle, &particle.position, &particle.age, 1, &frame.samples[probes.size() * width]});
    SampleAlong(field, now, probes);
  };
  field.Together(now, sample);
}

std::vector<Animation::TrailPoint> Animation::TrailOf(int64_t place, const Particle& head) const {
  const std::vector<TrailPoint>& kept = trails_[place];
  const double tail = AgeOfTail(head);
  auto first = std::ranges::upper_bound(kept, tail, {}, &TrailPoint::age);
  std::vector<TrailPoint> trail(first == kept.begin() ? first : first - 1, kept.end());
  if (kept.empty()) trail.push_back({seeded_.particles[place].position, 0});
  if (head.age > trail.back().age) trail.push_back({head.position, head.age});
  if (trail.size() < 2) return {};
  if (tail > trail[0].age) {
    const double share = (tail - trail[0].age) / (trail[1].age - trail[0].age);
    trail[0] = {trail[0].position + share * (trail[1].position - trail[0].position), tail};
  }
  return trail;
}

}  // namespace sluice
