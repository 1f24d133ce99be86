// Pages computed from a formula, on the unit cube.
#pragma once

#include <atomic>
#include <cmath>

#include "Core/Base/Error.h"
#include "Core/Paging/PageSource.h"
#include "Core/Sources/BoxLayout.h"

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

class FormulaSource final : public InBoxes<PageSource> {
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
      ForEachIndex(catalog_.tiling(0).Page(Centering::kPoints, keys[at].page),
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

}  // namespace sluice
