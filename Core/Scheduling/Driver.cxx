#include "Core/Scheduling/Driver.h"

#include <cassert>

namespace sluice {
namespace {

void AdvanceGroup(FlowField& field, const Journey& journey, const Interval& interval,
                  const ParticleGroup& group) {
  Observations wanted;
  for (Observer* observer : journey.observers) observer->Begin(group, wanted);
  const StepRules rules(field.geometry().TermsAt(interval.time_steps), journey.options, interval,
                        wanted.region);
  field.advector().AdvanceInterval(rules, group, wanted.log);
  for (Observer* observer : journey.observers) observer->End(interval, group);
}

void StealOnce(FlowField& field, const Journey& journey, const Interval& interval) {
  if (field.advector().OnlyServes()) return;
  WorkStealing& stealing = field.advector().stealing();
  StolenWork* work = stealing.Steal();
  if (work == nullptr) return;
  AdvanceGroup(field, journey, interval, {.particles = work->particles, .stolen = work});
  stealing.Return();
}

}  // namespace

ParticleSet::Work ParticleList::WorkIn(const Interval& interval) const {
  Work work = Work::kNoneEver;
  for (const Particle& particle : particles_) {
    if (particle.reason != StopReason::kNone) continue;
    if (interval.AgeAtEnd(particle) > particle.age) return Work::kSome;
    work = Work::kNoneYet;
  }
  return work;
}

void Drive(FlowField& field, ParticleSet& particles, const Journey& journey) {
  Job& job = field.job();
  for (int64_t at = 0; at < std::ssize(journey.intervals); ++at) {
    const Interval& interval = journey.intervals[at];
    const auto work = std::ranges::max(AllGatherValue(job.ranks(), particles.WorkIn(interval)));
    if (work == ParticleSet::Work::kNoneEver) break;
    if (work == ParticleSet::Work::kNoneYet) continue;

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
        AdvanceGroup(field, journey, interval, particles.Group(group));
      }
    };
    const auto steal = [&] { StealOnce(field, journey, interval); };
    field.Together(interval, advance_own, journey.steals_work ? steal : std::function<void()>());
    // By recency alone, the next interval would evict as many pages that it needs as spent ones.
    if (!interval.IsSteady() && !interval.until) field.pager().Demote(interval.time_steps[0]);
  }
}

}  // namespace sluice
