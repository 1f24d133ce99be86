// Pages computed from a formula, on the unit cube.
#pragma once

#include <atomic>
#include <cmath>

#include "Core/Analyses/CurveAssembly.h"

namespace sluice {

using Formula = std::function<Vec3(const Vec3& point, double time)>;

// Turns, and has a little of everything; no particle leaves the cube.
inline Vec3 Swirl(const Vec3& p, double t) {
  const double pi = std::acos(-1.0);
  const double gain = 1 + 0.5 * std::sin(3 * t);
  const auto s = [&](int axis) { return std::sin(pi * p[axis]); };
  const auto c = [&](int axis) { return std::cos(pi * p[axis]); };
  return {gain * s(0) * c(1) * c(2), -0.4 * c(0) * s(1) * c(2), -0.6 * gain * c(0) * c(1) * s(2)};
}

class FormulaSource final : public PageSource {
 public:
  struct Shape {
    int64_t points = 17;
    int64_t blocklet = 4;
    std::vector<double> times;
    ScalarType type = ScalarType::kFloat64;
  };

  FormulaSource(Formula formula, const Shape& shape) : formula_(std::move(formula)) {
    const double spacing = 1 / static_cast<double>(shape.points - 1);
    catalog_ = {{{{.points = {shape.points, shape.points, shape.points},
                   .spacing = {spacing, spacing, spacing}}}},
                {shape.blocklet, shape.blocklet, shape.blocklet},
                {{"Velocity", Centering::kPoints, shape.type, 3}},
                shape.times};
  }

  std::atomic<int64_t> fail_after_pages = INT64_MAX;

  [[nodiscard]] Vec3 At(const Index3& index, uint32_t step) const {
    Vec3 point{};
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = static_cast<double>(index[axis]) * catalog_.grid(0).spacing[axis];
    }
    Vec3 value = formula_(point, catalog_.times.empty() ? 0 : catalog_.times[step]);
    if (IsFloat()) std::ranges::transform(value, value.begin(), ToFloat);
    return value;
  }

  [[nodiscard]] const Catalog& catalog() const override { return catalog_; }
  [[nodiscard]] SourceCounts counts() const override { return {.origin_reads = pages_}; }
  [[nodiscard]] int UsefulReaders() const override { return 3; }

  void Read(std::span<const Key> keys, const Deliver& deliver) override {
    for (size_t at = 0; at < keys.size(); ++at) {
      if (++pages_ > fail_after_pages) throw Error("The disk is on fire.");
      Bytes page;
      ForEachIndex(catalog_.tiling(0).Page(Centering::kPoints, keys[at].blocklet),
                   [&](const Index3& index) {
                     for (const double value : At(index, keys[at].step)) {
                       IsFloat() ? AppendValue(page, ToFloat(value)) : AppendValue(page, value);
                     }
                   });
      deliver(at, page);
    }
  }

 private:
  static float ToFloat(double value) { return static_cast<float>(value); }
  [[nodiscard]] bool IsFloat() const { return catalog_.arrays[0].type == ScalarType::kFloat32; }

  Formula formula_;
  Catalog catalog_;
  std::atomic<int64_t> pages_ = 0;
};

struct Traced {
  std::vector<Particle> particles;
  std::vector<int64_t> offsets;
  std::vector<Vec3> points;
  std::vector<double> times;
  TraceStatistics statistics;
};

// Pathlines from the first time.
inline Traced Trace(Job& job, Pager& pager, const std::vector<Vec3>& points,
                    const TraceOptions& options, const PagingPlan& plan = {}) {
  FlowField field(job, pager, {}, {.finish = [&] { pager.Settle([] {}); }, .plan = plan});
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
  AssembleCurves(job, field.domain().frame(), curves, offsets,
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
