#include "Core/Scheduling/FlowField.h"

namespace sluice {

FlowField::FlowField(Job& job, const FlowSource& source, FlowArrays arrays,
                     const Conventions& conventions, uint32_t time_step)
    : job_(job),
      source_(source),
      arrays_(std::move(arrays)),
      first_time_step_(time_step),
      counted_from_(pager().source().counts()),
      geometry_(MakeGeometry(pager(), source.origin,
                             {arrays_.velocity, conventions, time_step, arrays_.interpolation,
                              arrays_.is_cubic_in_time})),
      advector_(job, pager(), *geometry_, source.plan) {
  pager().TakePeakBytes();
  pager().TakePrefetchCounts();
}

Particle FlowField::Release(const Vec3& point, double time, int direction) const {
  Particle particle{
      .position = point, .release_time = time, .direction = static_cast<int8_t>(direction)};
  particle.location = geometry_->Admit(particle.position);
  if (particle.location.zone == Location::kOutside) particle.reason = StopReason::kSeedOutside;
  return particle;
}

Vec3 FlowField::PlaceOf(const Particle& particle) const {
  if (particle.reason == StopReason::kSeedOutside) return particle.position;
  return geometry_->basis().PointToWorld(particle.position);
}

OuterSteps FlowField::OuterStepsOf(const Interval& interval) const {
  return arrays_.is_cubic_in_time ? timeline().StepsAround(interval) : OuterSteps();
}

FieldTerms FlowField::TermsAt(const Interval& interval) const {
  FieldTerms terms = geometry_->TermsAt(interval.time_steps);
  const OuterSteps outer = OuterStepsOf(interval);
  terms.pages.outer_count = outer.count;
  terms.pages.outer_steps = outer.steps;
  terms.outer_places = outer.places;
  return terms;
}

void FlowField::Forget(const Interval& interval) const {
  const OuterSteps outer = OuterStepsOf(interval);
  if (outer.count == 0) pager().Demote(interval.time_steps[0]);
  for (int at = 0; at < outer.count; ++at) {
    if (outer.places[at] < 0) pager().Demote(outer.steps[at]);
  }
}

void FlowField::Prepare(const Interval& interval) {
  const OuterSteps outer = OuterStepsOf(interval);
  std::vector<uint32_t> time_steps(interval.time_steps.begin(), interval.time_steps.end());
  std::copy_n(outer.steps.begin(), outer.count, std::back_inserter(time_steps));
  source_.hooks.Prepare(time_steps);
  has_moved_on_ = true;
}

void FlowField::PrepareDrifts(double time) {
  for (const Drift& drift : drifts_) {
    if (const auto around = drift.At(time)) drift.field().Prepare(*around);
  }
}

void FlowField::Serve() {
  for (const Drift& drift : drifts_) drift.field().source_.hooks.Serve();
  source_.hooks.Serve();
  advector_.stealing().Serve();
}

// Reads may be waiting for other ranks, and other ranks for this one, so both go on being served.
void FlowField::SettleAfterFailure() {
  job_.Alarm();
  pager().Settle([&] { job_.Serve(); });
  for (const Drift& drift : drifts_) drift.field().pager().Settle([&] { job_.Serve(); });
}

void FlowField::Locate(double time, std::span<Particle> particles) {
  const auto is_unknown = [](const Particle& particle) {
    return particle.reason == StopReason::kNone && particle.location.zone == Location::kUnknown;
  };
  if (!AnyRank(job_.ranks(), std::ranges::any_of(particles, is_unknown))) return;
  const Interval now =
      timeline().FrozenAt(timeline().repeats() ? time : ClampTime(catalog().times, time));
  Together(now, [&] {
    advector_.Sample({TermsAt(now), {}, now}, {particles}, is_unknown, nullptr);
  });
}

Bounds FlowField::MeasureBounds() {
  if (has_moved_on_) source_.hooks.Prepare({&first_time_step_, 1});
  return geometry_->MeasureBounds(job_, source_.origin, first_time_step_, [&] { Serve(); });
}

Bounds FlowField::MeasureBoundsInWorld() {
  const Bounds in_grid = MeasureBounds();
  Bounds bounds;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 point = in_grid.low;
    for (int axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1) != 0) point[axis] = in_grid.high[axis];
    }
    bounds.Include(geometry().basis().PointToWorld(point));
  }
  return bounds;
}

TraceStatistics FlowField::TakeReads() {
  source_.hooks.Finish();
  const int64_t hint_bytes = source_.plan.hints != nullptr ? source_.plan.hints->bytes() : 0;
  return {.reads = pager().source().counts() - counted_from_,
          .prefetched = pager().TakePrefetchCounts(),
          .peak_cache_bytes = pager().TakePeakBytes() + hint_bytes};
}

TraceStatistics FlowField::Finish() {
  TraceStatistics mine = TakeReads();
  std::vector<const Pager*> counted{&pager()};
  for (const Drift& drift : drifts_) {
    if (std::ranges::count(counted, &drift.field().pager()) > 0) continue;
    counted.push_back(&drift.field().pager());
    const TraceStatistics more = drift.field().TakeReads();
    mine.reads.AddRank(more.reads);
    mine.peak_cache_bytes += more.peak_cache_bytes;
  }
  mine.steps = advector_.steps();
  mine.stolen_particles = advector_.stealing().stolen_particles();
  mine.integration_seconds = advector_.seconds().integrating;
  mine.wait_seconds = advector_.seconds().waiting;
  return ReduceValue(job().ranks(), mine, [](TraceStatistics& all, const TraceStatistics& rank) {
    all.steps += rank.steps;
    all.reads.AddRank(rank.reads);
    all.prefetched.pages += rank.prefetched.pages;
    all.prefetched.used += rank.prefetched.used;
    all.stolen_particles += rank.stolen_particles;
    all.peak_cache_bytes = std::max(all.peak_cache_bytes, rank.peak_cache_bytes);
    all.integration_seconds = std::max(all.integration_seconds, rank.integration_seconds);
    all.wait_seconds = std::max(all.wait_seconds, rank.wait_seconds);
  });
}

}  // namespace sluice
