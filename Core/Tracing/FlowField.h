// The field that an analysis traces, whether it is paged from a file or cut from data in memory.
#pragma once

#include "Core/Tracing/Advector.h"

namespace sluice {

// The names and meanings are those of the field data that users see.
struct TraceStatistics {
  int64_t steps = 0;
  SourceCounts reads;
  PrefetchCounts prefetched;
  int64_t borrowed_particles = 0;
  int64_t peak_cache_bytes = 0;
  double integration_seconds = 0;
  double wait_seconds = 0;
};

struct FlowArrays {
  uint32_t velocity = 0;
  std::vector<uint32_t> samples;
};

// All calls but the constructor are collective.
class FlowField {
 public:
  // How the pager's source gets its steps and answers other ranks, and what it has to do once no
  // more pages are needed. Any may be empty.
  struct Supply {
    std::function<void(const Interval&)> prepare;
    std::function<void()> serve;
    std::function<void()> finish;
    PagingPlan plan;
    PageSource* origin = nullptr;  // For the pipeline's thread to read, if not the pager's source.
    bool lends = true;             // Whether idle ranks may borrow particles.
  };

  // Inside Job::Together, with `step` ready to be paged; a grid that moves is measured there.
  // Throws Error if the grid or the velocity cannot be traced.
  FlowField(Job& job, Pager& pager, FlowArrays arrays, Supply supply,
            const Conventions& conventions = {}, uint32_t step = 0);

  [[nodiscard]] Job& job() const { return advector_.job(); }
  [[nodiscard]] Advector& advector() { return advector_; }
  [[nodiscard]] const Advector& advector() const { return advector_; }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] const Catalog& catalog() const { return domain_.catalog(); }
  [[nodiscard]] const FlowArrays& arrays() const { return arrays_; }

  // Runs `work` inside Job::Together, with the interval's steps ready to be paged. A rank that is
  // done then helps the others with their particles, if the supply allows it or `must_lend` is set
  // on all ranks. It must be if a rank that only serves pages has particles.
  void Visit(const Interval& interval, const std::function<void()>& work, bool must_lend = false);

  // Looks for those of the particles that have not been looked for yet, as the field is at `time`.
  // One that has moved has been.
  void Locate(double time, std::span<Particle> particles);
  // The domain's bounds at the step that it was made with, with a layered grid's heights.
  Bounds MeasureBounds();

  // The points that this rank has recorded for other ranks' particles, by those ranks.
  std::map<int, std::unique_ptr<CurveLog>> TakeGuestLogs() {
    return std::exchange(guest_logs_, {});
  }

  // Ends the tracing. Counts are summed over the ranks; the peak and the times are the largest
  // rank's.
  TraceStatistics Finish();

 private:
  void MoveBorrowed(const Interval& interval, Loan& loan);

  FlowArrays arrays_;
  Supply supply_;
  PageSource& origin_;
  uint32_t first_step_;
  bool has_visited_ = false;
  SourceCounts counted_from_;
  Domain domain_;
  Advector advector_;
  std::map<int, std::unique_ptr<CurveLog>> guest_logs_;
};

}  // namespace sluice
