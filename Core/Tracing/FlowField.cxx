#include "Core/Tracing/FlowField.h"

#include <unordered_map>

#include "Core/Domain/HeightRange.h"
#include "Core/Domain/Periods.h"
#include "Core/Tracing/Sampler.h"

namespace sluice {

FlowField::FlowField(Job& job, Pager& pager, FlowArrays arrays, Supply supply,
                     const Conventions& conventions, uint32_t step)
    : arrays_(std::move(arrays)),
      supply_(std::move(supply)),
      origin_(supply_.origin != nullptr ? *supply_.origin : pager.source()),
      first_step_(step),
      counted_from_(pager.source().counts()),
      domain_(pager, origin_, {arrays_.velocity, conventions, step}),
      advector_(job, pager, domain_, supply_.plan) {
  pager.TakePeakBytes();
  pager.TakePrefetchCounts();
}

void FlowField::Visit(const Interval& interval, const std::function<void()>& work, bool must_lend) {
  if (supply_.prepare) supply_.prepare(interval);
  has_visited_ = true;
  const auto serve = [&] {
    if (supply_.serve) supply_.serve();
    advector_.loans().Serve();
  };
  const auto help = [&] {
    if (advector_.OnlyServes()) return;
    advector_.loans().Borrow([&](Loan& loan) { MoveBorrowed(interval, loan); });
  };
  job().Together(work, serve, supply_.lends || must_lend ? help : std::function<void()>());
  // By recency alone, the next interval would evict as many pages that it needs as spent ones.
  if (!interval.IsSteady() && !interval.until) advector_.pager().Demote(interval.steps[0]);
}

void FlowField::Locate(double time, std::span<Particle> particles) {
  const auto is_unknown = [](const Particle& particle) {
    return particle.reason == StopReason::kNone && particle.location.zone == Location::kUnknown;
  };
  if (!AnyRank(job().ranks(), std::ranges::any_of(particles, is_unknown))) return;
  const Interval now = FrozenAt(catalog().times, ClampTime(catalog().times, time));
  Visit(now, [&] { advector_.Cross(now, {.only_locates = true}, particles, nullptr); });
}

Bounds FlowField::MeasureBounds() {
  if (supply_.prepare && has_visited_) supply_.prepare({.steps = {first_step_, first_step_}});
  Bounds bounds = domain_.bounds();
  if (const Mesh* mesh = domain_.mesh()) {
    job().Together([&] { bounds = WithoutLongitudeJump(*mesh, origin_, first_step_, bounds); },
                   supply_.serve);
  }
  if (!domain_.heights()) return bounds;
  Bounds mine;
  job().Together([&] { mine = MeasureHeights(job(), origin_, domain_, first_step_); },
                 supply_.serve);
  Bounds all;
  for (const Bounds& theirs : AllGatherValue(job().ranks(), mine)) all.Include(theirs);
  if (!(all.low[2] < all.high[2])) throw Error("VerticalCoordinate has no range of heights.");
  bounds.low[2] = all.low[2];
  bounds.high[2] = all.high[2];
  return bounds;
}

void FlowField::MoveBorrowed(const Interval& interval, Loan& loan) {
  if (!loan.terms.log) return advector_.CrossBorrowed(interval, loan, nullptr);
  loan.terms.log->threads = job().team().size();
  std::unique_ptr<CurveLog>& log = guest_logs_[loan.lender];
  if (!log) log = std::make_unique<CurveLog>(*loan.terms.log);
  advector_.CrossBorrowed(interval, loan, log.get());
  if (arrays_.samples.empty()) return;

  std::unordered_map<int64_t, const Particle*> by_number;
  for (size_t at = 0; at < loan.numbers.size(); ++at)
    by_number[loan.numbers[at]] = &loan.particles[at];
  std::vector<Probe> probes;
  for (Segment* segment : log->TakeUnsampled()) {
    probes.push_back(ProbeOf(*segment, *by_number.at(segment->particle)));
  }
  SampleAlong(advector_, interval, arrays_.samples, probes);
}

TraceStatistics FlowField::Finish() {
  Pager& pager = advector_.pager();
  if (supply_.finish) supply_.finish();
  const int64_t hint_bytes = supply_.plan.hints != nullptr ? supply_.plan.hints->bytes() : 0;
  const TraceStatistics mine{advector_.steps(),
                             pager.source().counts() - counted_from_,
                             pager.TakePrefetchCounts(),
                             advector_.loans().borrowed(),
                             pager.TakePeakBytes() + hint_bytes,
                             advector_.seconds().integrating,
                             advector_.seconds().waiting};
  TraceStatistics all;
  for (const TraceStatistics& rank : AllGatherValue(job().ranks(), mine)) {
    all.steps += rank.steps;
    all.reads.AddRank(rank.reads);
    all.prefetched.pages += rank.prefetched.pages;
    all.prefetched.used += rank.prefetched.used;
    all.borrowed_particles += rank.borrowed_particles;
    all.peak_cache_bytes = std::max(all.peak_cache_bytes, rank.peak_cache_bytes);
    all.integration_seconds = std::max(all.integration_seconds, rank.integration_seconds);
    all.wait_seconds = std::max(all.wait_seconds, rank.wait_seconds);
  }
  return all;
}

}  // namespace sluice
