// The field that an analysis traces, whether it is paged from a file or cut from data in memory.
#pragma once

#include "Core/Scheduling/Advector.h"
#include "Core/Scheduling/Drift.h"

namespace sluice {

// The names and meanings are those of the field data that users see.
struct TraceStatistics {
  int64_t steps = 0;
  SourceCounts reads;
  PrefetchCounts prefetched;
  int64_t stolen_particles = 0;
  int64_t peak_cache_bytes = 0;
  double integration_seconds = 0;
  double wait_seconds = 0;
};

struct FlowArrays {
  uint32_t velocity = 0;
  std::vector<uint32_t> samples;
  Interpolation interpolation = Interpolation::kAuto;
  std::optional<uint32_t> diffusivity{};
  bool is_cubic_in_time = false;
};

// What a source has to do around the tracing.
class SourceHooks {
 public:
  virtual ~SourceHooks() = default;

  // Collective. Makes these time steps ready to be paged, in place of any others.
  virtual void Prepare(std::span<const uint32_t> time_steps) = 0;
  // Answers other ranks' requests for pages.
  virtual void Serve() = 0;
  // Collective, once no more pages are needed.
  virtual void Finish() = 0;
};

// All of these must outlive the field.
struct FlowSource {
  Pager& pager;
  PageSource& origin;  // Has the pager's pages, for the pipeline's thread to read.
  SourceHooks& hooks;
  PagingPlan plan{};
  double time_period = 0;
};

class FlowField {
 public:
  // Inside Job::Together, with `time_step` ready to be paged; a grid that moves is measured there.
  // Throws Error if the grid or the velocity cannot be traced.
  FlowField(Job& job, const FlowSource& source, FlowArrays arrays,
            const Conventions& conventions = {}, uint32_t time_step = 0);

  [[nodiscard]] Job& job() const { return job_; }
  [[nodiscard]] Pager& pager() const { return source_.pager; }
  [[nodiscard]] Advector& advector() { return advector_; }
  [[nodiscard]] const Geometry& geometry() const { return *geometry_; }
  [[nodiscard]] const Catalog& catalog() const { return geometry_->catalog(); }
  [[nodiscard]] Timeline timeline() const { return {catalog().times, source_.time_period}; }
  [[nodiscard]] const FlowArrays& arrays() const { return arrays_; }

  // What the kernel needs to sample the velocity in an interval.
  [[nodiscard]] FieldTerms TermsAt(const Interval& interval) const;
  // After the particles have crossed it: lets the time step that they no longer need go first.
  void Forget(const Interval& interval) const;

  // Before any tracing. Its field has a job of its own, on the same ranks.
  void AddDrift(Drift drift) { drifts_.push_back(std::move(drift)); }
  [[nodiscard]] std::span<const Drift> drifts() const { return drifts_; }

  // A particle at a point in the world; stopped already if that is plainly outside the field.
  [[nodiscard]] Particle Release(const Vec3& point, double time, int direction) const;
  // Where it is in the world, not wrapped.
  [[nodiscard]] Vec3 PlaceOf(const Particle& particle) const;

  // The rest are collective.

  // Job::Together, with the interval's time steps ready to be paged, and other ranks being served.
  template <class Work>
  void Together(const Interval& interval, const Work& work,
                const std::function<void()>& help = {}) {
    Prepare(interval);
    const auto settled = [&](const auto& inner) {
      return [&] {
        try {
          inner();
        } catch (...) {
          SettleAfterFailure();
          throw;
        }
      };
    };
    job_.Together(
        settled(work), [&] { Serve(); }, help ? settled(help) : std::function<void()>());
  }

  // Makes the drifts' time steps around `time` ready to be paged.
  void PrepareDrifts(double time);

  // Finds the cells of the seeds among the particles that have not been looked for yet, as the
  // field is at `time`.
  void Locate(double time, std::span<Particle> particles);
  // The geometry's true bounds, at the time step that the field was made with.
  Bounds MeasureBounds();
  Bounds MeasureBoundsInWorld();

  // Ends the tracing. Counts are summed over the ranks; the peak and the times are the largest
  // rank's.
  TraceStatistics Finish();

 private:
  [[nodiscard]] OuterSteps OuterStepsOf(const Interval& interval) const;
  void Prepare(const Interval& interval);
  void Serve();
  void SettleAfterFailure();
  // This rank's.
  TraceStatistics TakeReads();

  Job& job_;
  FlowSource source_;
  FlowArrays arrays_;
  uint32_t first_time_step_;
  bool has_moved_on_ = false;  // That time step may no longer be ready.
  SourceCounts counted_from_;
  std::unique_ptr<const Geometry> geometry_;
  Advector advector_;
  std::vector<Drift> drifts_;
};

}  // namespace sluice
