#include "Core/Tracing/Advector.h"

#include <numeric>

#include "Core/Paging/VelocityFrame.h"

namespace sluice {
namespace {

int64_t TotalSteps(std::span<const Particle> particles) {
  int64_t steps = 0;
  for (const Particle& particle : particles) steps += particle.steps;
  return steps;
}

}  // namespace

Advector::Advector(Job& job, Pager& pager, uint32_t velocity)
    : job_(job),
      pager_(pager),
      velocity_(velocity),
      lattice_(pager.source().catalog().grid),
      has_float_velocity_(VelocityFrame(pager.source().catalog(), velocity).is_float()),
      batches_(job.team().size()) {}

Particle Advector::Release(const Vec3& point, double time, int direction) const {
  Particle particle{.position = lattice_.frame().PointToFrame(point),
                    .release_time = time,
                    .direction = static_cast<int8_t>(direction)};
  if (!lattice_.Admit(particle.position)) {
    particle.position = point;
    particle.reason = StopReason::kSeedOutside;
  }
  return particle;
}

Vec3 Advector::PlaceOf(const Particle& particle) const {
  if (particle.reason == StopReason::kSeedOutside) return particle.position;
  return lattice_.frame().PointToWorld(particle.position);
}

void Advector::Cross(const Interval& interval, const TraceOptions& options,
                     std::span<Particle> particles, CurveLog* log) {
  const StepRules rules(pager_.source().catalog(), velocity_, lattice_, options, interval);
  Run(rules, particles, MovingInMortonOrder(rules, particles), log);
}

void Advector::CrossInOrder(const Interval& interval, const TraceOptions& options,
                            std::span<Particle> particles) {
  std::vector<int64_t> order(particles.size());
  std::iota(order.begin(), order.end(), 0);
  Run({pager_.source().catalog(), velocity_, lattice_, options, interval}, particles, order,
      nullptr);
}

void Advector::Run(const StepRules& rules, std::span<Particle> particles,
                   std::span<const int64_t> order, CurveLog* log) {
  const Site site = rules.interval().SiteOf(velocity_, PageForm::kVelocity);
  const int64_t members =
      std::clamp<int64_t>(std::ssize(order) / (kLanes / 2), 1, job_.team().size());
  std::vector<WorkSeconds> seconds(members);

  steps_ -= TotalSteps(particles);
  UsingPager(job_, pager_, [&] {
    Sweep sweep(job_, pager_, site, order);
    const auto work = [&](int member) {
      if (!batches_[member]) batches_[member] = std::make_unique<Batch>(pager_, member);
      batches_[member]->Begin(rules, site, particles, log);
      seconds[member] = sweep.Work(member, *batches_[member]);
    };
    job_.team().Run(members, work, [&] { sweep.Poll(); });
  });
  steps_ += TotalSteps(particles);
  for (const WorkSeconds& member : seconds) {
    seconds_.integrating += member.integrating / static_cast<double>(members);
    seconds_.waiting += member.waiting / static_cast<double>(members);
  }
}

// Neighbours then share pages and cache lines, and their reads can be joined.
std::vector<int64_t> Advector::MovingInMortonOrder(const StepRules& rules,
                                                   std::span<const Particle> particles) const {
  const Tiling tiling = pager_.source().catalog().tiling();
  std::vector<std::pair<uint64_t, int64_t>> keyed;
  for (int64_t at = 0; at < std::ssize(particles); ++at) {
    const Particle& particle = particles[at];
    if (particle.reason != StopReason::kNone || rules.LastAge(particle) <= particle.age) continue;
    keyed.emplace_back(tiling.OwnerOf(lattice_.CellOf(particle.position)), at);
  }
  std::ranges::sort(keyed);
  std::vector<int64_t> order;
  order.reserve(keyed.size());
  for (const auto& [blocklet, at] : keyed) order.push_back(at);
  return order;
}

void UsingPager(Job& job, Pager& pager, const std::function<void()>& work) {
  const auto serve = [&] { job.Serve(); };
  try {
    work();
  } catch (...) {
    pager.Settle(serve);
    throw;
  }
  pager.Settle(serve);
}

}  // namespace sluice
