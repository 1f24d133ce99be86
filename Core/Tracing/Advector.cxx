#include "Core/Tracing/Advector.h"

#include <numeric>

#include "Core/Base/RadixSort.h"

namespace sluice {
namespace {

std::vector<int64_t> InOrder(size_t count) {
  std::vector<int64_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

Advector::Advector(Job& job, Pager& pager, const Domain& domain, const PagingPlan& plan)
    : job_(job),
      pager_(pager),
      domain_(domain),
      store_ranks_(plan.store_ranks),
      loans_(job),
      batches_(job.team().size()) {
  if (plan.hints != nullptr) scout_.emplace(pager, *plan.hints, domain, plan.prefetch_depth);
}

int64_t Advector::steps() const {
  int64_t steps = 0;
  for (const auto& batch : batches_) steps += batch ? batch->steps() : 0;
  return steps;
}

Particle Advector::Release(const Vec3& point, double time, int direction) const {
  Particle particle{
      .position = point, .release_time = time, .direction = static_cast<int8_t>(direction)};
  particle.location = domain_.Admit(particle.position);
  if (particle.location.zone == Location::kOutside) particle.reason = StopReason::kSeedOutside;
  return particle;
}

Vec3 Advector::PlaceOf(const Particle& particle) const {
  if (particle.reason == StopReason::kSeedOutside) return particle.position;
  return domain_.frame().PointToWorld(particle.position);
}

void Advector::Cross(const Interval& interval, const TraceOptions& options,
                     std::span<Particle> particles, CurveLog* log) {
  const StepRules rules(domain_, options, interval);
  const std::vector<int64_t> order = MovingInMortonOrder(rules, particles);
  if (scout_) scout_->Begin(rules, particles, std::ssize(order));
  RunAndLend({rules, particles, order, log, scout_ ? &*scout_ : nullptr}, options);
}

void Advector::CrossInOrder(const Interval& interval, const TraceOptions& options,
                            std::span<Particle> particles) {
  RunAndLend({StepRules(domain_, options, interval), particles, InOrder(particles.size())},
             options);
}

void Advector::CrossBorrowed(const Interval& interval, Loan& loan, CurveLog* log) {
  const StepRules rules(domain_, loan.terms.options, interval);
  const std::vector<int64_t> order = InOrder(loan.particles.size());
  const Crossing crossing{rules, loan.particles, order, log};
  if (log != nullptr) log->FileUnder(loan.numbers);
  UsingPager(job_, pager_, [&] { Run(crossing); });
}

void Advector::RunAndLend(const Crossing& crossing, const TraceOptions& options) {
  LoanTerms terms{options, std::nullopt};
  if (crossing.log != nullptr) terms.log = crossing.log->shape();
  UsingPager(job_, pager_, [&] {
    Loans::Offer offer(loans_, terms, crossing.particles);
    OnlyServes() ? LendAll(crossing.order) : Run(crossing);
    for (Stopwatch waited;; job_.Idle(waited)) {
      job_.Poll();
      const std::vector<int64_t> recalled = OnlyServes() ? std::vector<int64_t>() : offer.Recall();
      if (recalled.empty() && offer.IsRepaid()) break;
      if (!recalled.empty())
        Run({crossing.rules, crossing.particles, recalled, crossing.log, crossing.scout});
    }
  });
}

void Advector::LendAll(std::span<const int64_t> order) {
  const int64_t tracers = job_.ranks().size() - store_ranks_;
  const int64_t share = (std::ssize(order) + tracers - 1) / tracers;
  const Loans::Surplus surplus(loans_, [&](int64_t most) {
    const auto lent = order.first(std::min({most, share, std::ssize(order)}));
    order = order.subspan(lent.size());
    return std::vector(lent.begin(), lent.end());
  });
  for (const Stopwatch waited; !order.empty(); job_.Idle(waited)) job_.Poll();
}

void Advector::Run(const Crossing& crossing) {
  const int64_t members =
      std::clamp<int64_t>(std::ssize(crossing.order) / (kLanes / 2), 1, job_.team().size());
  std::vector<WorkSeconds> seconds(members);
  Sweep sweep(job_, pager_, crossing.rules.setup().site, crossing.order, crossing.scout);
  const Loans::Surplus surplus(loans_, [&](int64_t most) { return sweep.WithdrawSurplus(most); });
  const auto work = [&](int member) {
    if (!batches_[member]) batches_[member] = std::make_unique<Batch>(pager_, domain_, member);
    batches_[member]->Begin(crossing.rules, crossing.particles, crossing.log);
    seconds[member] = sweep.Work(member, *batches_[member]);
  };
  job_.team().Run(members, work, [&] { sweep.Poll(); });
  for (const WorkSeconds& member : seconds) {
    seconds_.integrating += member.integrating / static_cast<double>(members);
    seconds_.waiting += member.waiting / static_cast<double>(members);
  }
}

// Neighbours then share pages and cache lines, and their reads can be joined.
std::vector<int64_t> Advector::MovingInMortonOrder(const StepRules& rules,
                                                   std::span<const Particle> particles) const {
  constexpr int64_t kAtRest = -1;
  std::vector<std::pair<uint64_t, int64_t>> keyed(particles.size(), {0, kAtRest});
  job_.team().ForEachSmall(std::ssize(particles), [&](int64_t at) {
    const Particle& particle = particles[at];
    if (particle.reason == StopReason::kNone && rules.HasWork(particle))
      keyed[at] = {domain_.OrderOf(particle.position), at};
  });
  std::erase_if(keyed, [](const auto& entry) { return entry.second == kAtRest; });
  RadixSort(keyed, [](const auto& entry) { return entry.first; });
  std::vector<int64_t> order;
  order.reserve(keyed.size());
  for (const auto& [blocklet, at] : keyed) order.push_back(at);
  return order;
}

void UsingPager(Job& job, Pager& pager, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    job.Alarm();
    pager.Settle([&] { job.Serve(); });
    throw;
  }
}

}  // namespace sluice
