#include "Core/Scheduling/Advector.h"

#include <numeric>

#include "Core/Base/RadixSort.h"

namespace sluice {

Advector::Advector(Job& job, Pager& pager, const Geometry& geometry, const PagingPlan& plan)
    : job_(job),
      pager_(pager),
      geometry_(geometry),
      store_ranks_(plan.store_ranks),
      stealing_(job),
      batches_(job.team().size()) {
  if (plan.hints != nullptr) prefetcher_.emplace(pager, *plan.hints, geometry, plan.prefetch_depth);
}

int64_t Advector::steps() const {
  int64_t steps = 0;
  for (const auto& batch : batches_) steps += batch ? batch->steps() : 0;
  return steps;
}

// In this order, neighbours share pages and cache lines, and their reads can be joined.
template <class IsChosen>
std::vector<int64_t> Advector::InPageOrder(std::span<const Particle> particles,
                                           const IsChosen& is_chosen) const {
  constexpr int64_t kLeftOut = -1;
  std::vector<std::pair<uint64_t, int64_t>> keyed(particles.size(), {0, kLeftOut});
  job_.team().ForEachSmall(std::ssize(particles), [&](int64_t at) {
    const Particle& particle = particles[at];
    if (particle.reason == StopReason::kNone && is_chosen(particle))
      keyed[at] = {geometry_.OrderOf(particle.position), at};
  });
  std::erase_if(keyed, [](const auto& entry) { return entry.second == kLeftOut; });
  RadixSort(keyed, [](const auto& entry) { return entry.first; });
  std::vector<int64_t> order;
  order.reserve(keyed.size());
  for (const auto& [page, at] : keyed) order.push_back(at);
  return order;
}

void Advector::AdvanceInterval(const BatchWork& work, const ParticleGroup& group) {
  const StepRules& rules = work.rules;
  Prefetcher* prefetcher = nullptr;
  std::vector<int64_t> order;
  if (group.is_sorted_crowd || group.stolen != nullptr) {
    order.resize(group.particles.size());
    std::iota(order.begin(), order.end(), 0);
  } else {
    order = InPageOrder(group.particles, [&](const Particle& one) { return rules.HasWork(one); });
    if (prefetcher_) prefetcher = &*prefetcher_;
    if (prefetcher_) prefetcher_->Begin(rules, group.particles, std::ssize(order));
  }
  if (group.stolen != nullptr) {
    if (work.log != nullptr) work.log->FileUnder(group.stolen->numbers);
    return RunOnThreads(work, order, nullptr);
  }
  WorkStealing::Offer offer(stealing_, group.particles, group.bodies);
  OnlyServes() ? GiveAllAway(order) : RunOnThreads(work, order, prefetcher);
  for (Stopwatch waited;; job_.Idle(waited)) {
    job_.Poll();
    const std::vector<int64_t> recalled = OnlyServes() ? std::vector<int64_t>() : offer.Recall();
    if (recalled.empty() && offer.AreAllBack()) break;
    if (!recalled.empty()) RunOnThreads(work, recalled, prefetcher);
  }
}

void Advector::Sample(const StepRules& rules, const ParticleGroup& group,
                      const std::function<bool(const Particle&)>& is_chosen, CurveLog* log) {
  const std::vector<int64_t> order = InPageOrder(group.particles, is_chosen);
  if (order.empty()) return;
  RunOnThreads({KernelTask::kSample, rules, group.particles, group.bodies, nullptr, log}, order,
               nullptr);
}

void Advector::GiveAllAway(std::span<const int64_t> order) {
  const int64_t tracers = job_.ranks().size() - store_ranks_;
  const int64_t share = (std::ssize(order) + tracers - 1) / tracers;
  const WorkStealing::Surplus surplus(stealing_, [&](int64_t most) {
    const auto given = order.first(std::min({most, share, std::ssize(order)}));
    order = order.subspan(given.size());
    return std::vector(given.begin(), given.end());
  });
  for (const Stopwatch waited; !order.empty(); job_.Idle(waited)) job_.Poll();
}

void Advector::RunOnThreads(const BatchWork& work, std::span<const int64_t> order,
                            Prefetcher* prefetcher) {
  if (order.empty()) return;
  const int64_t members =
      std::clamp<int64_t>(std::ssize(order) / (kLanes / 2), 1, job_.team().size());
  std::vector<WorkSeconds> seconds(members);
  const std::vector<Channel> channels = (work.sides != nullptr ? *work.sides : SideFields())
                                            .Channels(pager_, work.rules.setup().pages);
  Sweep sweep(job_, channels, order, prefetcher);
  const WorkStealing::Surplus surplus(stealing_,
                                      [&](int64_t most) { return sweep.WithdrawSurplus(most); });
  const auto take_part = [&](int member) {
    if (!batches_[member]) batches_[member] = std::make_unique<Batch>(pager_, geometry_, member);
    batches_[member]->Begin(work);
    seconds[member] = sweep.Work(member, *batches_[member]);
  };
  job_.team().Run(members, take_part, [&] { sweep.Poll(); });
  for (const WorkSeconds& member : seconds) {
    seconds_.integrating += member.integrating / static_cast<double>(members);
    seconds_.waiting += member.waiting / static_cast<double>(members);
  }
}

}  // namespace sluice
