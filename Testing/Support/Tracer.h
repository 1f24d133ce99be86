// Traces a page source from Core alone.
#pragma once

#include <cmath>

#include "Core/Analyses/CurveAssembly.h"

namespace sluice {

struct Traced {
  std::vector<Particle> particles;
  std::vector<int64_t> offsets;
  std::vector<Vec3> points;
  std::vector<double> times;
  TraceStatistics statistics;
};

// For a source that has all its time steps, on one process.
class ReadySource final : public SourceHooks {
 public:
  explicit ReadySource(Pager& pager) : pager_(pager) {}
  void Prepare(std::span<const uint32_t> /*time_steps*/) override {}
  void Serve() override {}
  void Finish() override {
    pager_.Settle([] {});
  }

 private:
  Pager& pager_;
};

// Pathlines from the first time.
inline Traced Trace(Job& job, Pager& pager, const std::vector<Vec3>& points,
                    const TraceOptions& options, const PagingPlan& plan = {}) {
  ReadySource hooks(pager);
  FlowField field(job, {pager, pager.source(), hooks, plan}, {});
  std::vector<Seed> seeds;
  for (const Vec3& point : points) seeds.push_back({point, std::ssize(seeds)});
  const std::vector<double>& times = field.catalog().times;
  const double start = StartTime(times, 0, 1);
  TracedCurves curves =
      TraceCurves(field, seeds, {{start}, {1}}, IntervalsFrom(times, start, 1), options);
  const std::vector<int64_t> offsets = CurveOffsets(curves);
  const size_t count = offsets.back();
  Traced traced{curves.particles, offsets, std::vector<Vec3>(count), std::vector<double>(count),
                field.Finish()};
  std::vector<Vec3> velocities(count);
  AssembleCurves(job, field.geometry().basis(), curves, offsets,
                 {traced.points.data(), traced.times.data(), velocities.data(), {}});
  return traced;
}

inline Traced Trace(const std::shared_ptr<PageSource>& source, const std::vector<Vec3>& points,
                    const TraceOptions& options, int64_t budget_bytes = 64 * kMiB,
                    int threads = 1) {
  Job job(SingleProcess(), threads);
  Pager pager(source, budget_bytes);
  return Trace(job, pager, points, options);
}

inline std::vector<Vec3> ScatteredSeeds(int count) {
  std::vector<Vec3> seeds(count);
  uint64_t state = 0;
  for (Vec3& seed : seeds) {
    for (double& x : seed) x = static_cast<double>(Mix(++state) >> 11) * 0x1p-53;
  }
  return seeds;
}

inline double Distance(const Vec3& a, const Vec3& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

}  // namespace sluice
