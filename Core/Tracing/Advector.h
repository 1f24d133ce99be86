// Moves particles through a paged field, one interval at a time. Every analysis runs on it.
#pragma once

#include <memory>
#include <vector>

#include "Core/Tracing/Loans.h"
#include "Core/Tracing/Sweep.h"

namespace sluice {

// What a paged source asks of its tracers.
struct PagingPlan {
  HintedPages* hints = nullptr;  // Null if nothing is to be prefetched.
  int prefetch_depth = 0;        // See Scout.
  int store_ranks = 0;           // So many of the last ranks move no particles.
};

// For one rank and one job. The job, the pager and the domain must outlive it.
class Advector {
 public:
  Advector(Job& job, Pager& pager, const Domain& domain, const PagingPlan& plan);

  [[nodiscard]] Job& job() const { return job_; }
  [[nodiscard]] Pager& pager() const { return pager_; }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Loans& loans() { return loans_; }
  [[nodiscard]] int store_ranks() const { return store_ranks_; }
  [[nodiscard]] bool OnlyServes() const {
    return job_.ranks().rank() >= job_.ranks().size() - store_ranks_;
  }
  [[nodiscard]] bool has_float_velocity() const { return domain_.form().layout(0).is_float; }

  // Since it was made, for borrowed particles too. Seconds are the mean over the threads that
  // worked.
  [[nodiscard]] int64_t steps() const;
  [[nodiscard]] const WorkSeconds& seconds() const { return seconds_; }

  // A particle at a point in the world; stopped already if that is plainly outside the domain.
  [[nodiscard]] Particle Release(const Vec3& point, double time, int direction) const;
  // Where it is in the world, not wrapped.
  [[nodiscard]] Vec3 PlaceOf(const Particle& particle) const;

  // Inside Job::Together. Moves each particle that is released and has not stopped until it stops
  // or the interval ends. Segments in `log`, which may be null, carry places in `particles`.
  // Other ranks may borrow some, and then have those segments.
  void Cross(const Interval& interval, const TraceOptions& options, std::span<Particle> particles,
             CurveLog* log);
  // The same for particles that all move and that the caller has sorted in space. It is for
  // crowds that keep the source busy by themselves, and prefetches nothing.
  void CrossInOrder(const Interval& interval, const TraceOptions& options,
                    std::span<Particle> particles);
  // The same for another rank's particles. Segments in `log` carry the lender's numbers.
  void CrossBorrowed(const Interval& interval, Loan& loan, CurveLog* log);

 private:
  struct Crossing {
    const StepRules& rules;
    std::span<Particle> particles;
    std::span<const int64_t> order;
    CurveLog* log = nullptr;
    Scout* scout = nullptr;
  };

  void RunAndLend(const Crossing& crossing, const TraceOptions& options);
  void LendAll(std::span<const int64_t> order);
  void Run(const Crossing& crossing);
  [[nodiscard]] std::vector<int64_t> MovingInMortonOrder(const StepRules& rules,
                                                         std::span<const Particle> particles) const;

  Job& job_;
  Pager& pager_;
  const Domain& domain_;
  int store_ranks_;
  std::optional<Scout> scout_;
  Loans loans_;
  std::vector<std::unique_ptr<Batch>> batches_;
  WorkSeconds seconds_;
};

// Runs `work`, and settles the pager if it throws, while other ranks are still being served.
void UsingPager(Job& job, Pager& pager, const std::function<void()>& work);

}  // namespace sluice
