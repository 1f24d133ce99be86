#include "Core/Scheduling/Driver.h"

#include <cassert>

namespace sluice {
namespace {

// A part of an interval, in which no drift has a time step.
struct Leg {
  Interval interval;
  double drift_time = 0;      // In its middle.
  std::optional<double> end;  // Unless it is the interval's last.
};

Leg LegFrom(const FlowField& field, const Interval& interval, double start) {
  const int direction = interval.direction;
  if (direction == 0) return {interval, interval.from};
  const double last =
      interval.until.value_or(interval.IsSteady() ? direction * kInfinity : interval.to);
  double end = last;
  for (const Drift& drift : field.drifts()) {
    const std::optional<double> next = drift.NextTime(start, direction);
    if (next && direction * (end - *next) > 0) end = *next;
  }
  Leg leg{interval, start + (end - start) / 2};
  if (end == last) return leg;
  leg.interval.until = end;
  leg.interval.is_last = false;
  if (interval.pause && direction * (*interval.pause - end) < 0) return leg;
  leg.interval.pause.reset();
  leg.end = end;
  return leg;
}

// What particles with physics need in one leg.
struct LegPhysics {
  LegPhysics(const FlowField& field, const TraceOptions& options, const Leg& leg)
      : terms(options.physics, field.geometry().space(), field.geometry().basis(),
              field.geometry().place().is_flat,
              field.geometry().conventions().SecondsPerTimeUnit()) {
    // An automatic step may cross this many times fewer of the field's cells than of a drift's.
    constexpr double kDriftCells = 0.4;
    for (const Drift& drift : field.drifts()) {
      const std::optional<DriftTerms> present = drift.TermsAt(leg.drift_time);
      if (!present) continue;
      sides.drifts.push_back(*present);
      sides.drifts.back().setup.step_size = options.step_size;
      if (leg.interval.direction == 0) sides.drifts.back().weight_per_time = 0;
      const FieldPlace& place = present->geometry->place();
      const Vec3 sizes = present->geometry->ResolutionOver(place.bounds).cell_size;
      for (int axis = 0; axis < 3; ++axis) {
        if (place.is_flat[axis] || !(sizes[axis] > 0)) continue;
        const double cells = kDriftCells * (axis < 2 ? present->length_ratio : 1) / sizes[axis];
        terms.drift_cells_per_move[axis] = std::max(terms.drift_cells_per_move[axis], cells);
      }
    }
    if (const std::optional<uint32_t> array = field.arrays().diffusivity) {
      const ArrayInfo info = field.catalog().AtOneLevel(field.catalog().arrays[*array]);
      if (info.components != 1 && info.components != 3) {
        throw Error("DiffusivityArray: the ", Describe(info), " has ", info.components,
                    " components; a diffusivity has 1 or 3.");
      }
      sides.diffusivity = field.geometry().SamplePages(*array, leg.interval.time_steps);
      sides.is_isotropic = info.components == 1;
      terms.is_stepwise = info.centering == Centering::kCells;
    }
  }

  PhysicsTerms terms;
  SideFields sides;
};

void AdvanceGroup(FlowField& field, const Journey& journey, const Leg& leg,
                  const ParticleGroup& group) {
  Observations wanted;
  for (Observer* observer : journey.observers) observer->Begin(group, wanted);
  std::optional<LegPhysics> physics;
  if (journey.options.physics.IsOn()) physics.emplace(field, journey.options, leg);
  assert(group.bodies.size() == (physics ? group.particles.size() : 0));
  StepWatcher* watcher = wanted.watcher;
  const StepRules rules(field.TermsAt(leg.interval), journey.options, leg.interval,
                        {wanted.region, physics ? &physics->terms : nullptr, watcher != nullptr,
                         watcher != nullptr && watcher->EnoughPoints() > 0});
  field.advector().AdvanceInterval({KernelTask::kAdvance, rules, group.particles, group.bodies,
                                    physics ? &physics->sides : nullptr, wanted.log, watcher},
                                   group);
  for (Observer* observer : journey.observers) observer->End(leg.interval, group);
}

void StealOnce(FlowField& field, const Journey& journey, const Leg& leg) {
  if (field.advector().OnlyServes()) return;
  WorkStealing& stealing = field.advector().stealing();
  StolenWork* work = stealing.Steal();
  if (work == nullptr) return;
  AdvanceGroup(field, journey, leg,
               {.particles = work->particles, .bodies = work->bodies, .stolen = work});
  stealing.Return();
}

// Collective. Crosses one leg of interval number `at`. Returns false if every particle on every
// rank had already stopped.
bool CrossLeg(FlowField& field, ParticleSet& particles, const Journey& journey, int64_t at,
              const Leg& leg) {
  Job& job = field.job();
  const Interval& interval = leg.interval;
  const auto work = MaxOverRanks(job.ranks(), particles.WorkIn(interval));
  if (work != ParticleSet::Work::kSome) return work == ParticleSet::Work::kNoneYet;

  const auto progress_at = [&](int64_t group, int64_t groups) {
    return std::lerp(journey.progress.first, journey.progress.second,
                     static_cast<double>(at * groups + group) /
                         static_cast<double>(groups * std::ssize(journey.intervals)));
  };
  const auto advance_own = [&] {
    assert(journey.steals_work || !field.advector().OnlyServes() ||
           particles.WorkIn(interval) != ParticleSet::Work::kSome);
    const int64_t groups = particles.Divide(interval);
    for (int64_t group = 0; group < groups; ++group) {
      job.BeginStage(progress_at(group, groups), progress_at(group + 1, groups));
      AdvanceGroup(field, journey, leg, particles.Group(group));
    }
  };
  const auto steal = [&] { StealOnce(field, journey, leg); };
  field.advector().stealing().Begin();
  field.PrepareDrifts(leg.drift_time);
  field.Together(interval, advance_own, journey.steals_work ? steal : std::function<void()>());
  // By recency alone, the next interval would evict as many pages that it needs as spent ones.
  if (!interval.IsSteady() && !interval.until && !interval.pause) field.Forget(interval);
  return true;
}

}  // namespace

ParticleSet::Work ParticleList::WorkIn(const Interval& interval) const {
  Work work = Work::kNoneEver;
  for (const Particle& particle : particles_) {
    if (particle.reason != StopReason::kNone) continue;
    if (std::min(interval.AgeAtEnd(particle), interval.AgeAtPause(particle)) > particle.age)
      return Work::kSome;
    work = Work::kNoneYet;
  }
  return work;
}

void Drive(FlowField& field, ParticleSet& particles, const Journey& journey) {
  for (int64_t at = 0; at < std::ssize(journey.intervals); ++at) {
    const Interval& interval = journey.intervals[at];
    for (std::optional<double> start = interval.from; start;) {
      const Leg leg = LegFrom(field, interval, *start);
      if (!CrossLeg(field, particles, journey, at, leg)) return;
      start = leg.end;
    }
  }
}

}  // namespace sluice
