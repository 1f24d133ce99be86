#include <gtest/gtest.h>
#include <hwy/targets.h>
// RapidCheck needs GoogleTest first.
#include <rapidcheck/gtest.h>

#include "Core/Geometry/Curvilinear/Hexahedron.h"
#include "Core/Sources/InMemory/InMemorySource.h"
#include "Testing/Support/FormulaSource.h"
#include "Testing/Support/Tracer.h"

namespace sluice {
namespace {

Vec3 AnyVector(double reach) {
  const auto any = [&] {
    return reach * *rc::gen::resize(100, rc::gen::inRange(-1000, 1001)) / 1000;
  };
  return {any(), any(), any()};
}

RC_GTEST_PROP(CurvilinearProperty, InvertingACellFindsThePoint,
              (bool is_left_handed, bool is_thin)) {
  const Vec3 size{is_left_handed ? -1.0 : 1.0, is_thin ? 1e-6 : 1, 3};
  const Matrix3 turn{{{0.6, -0.8, 0}, {0.48, 0.36, -0.8}, {0.64, 0.48, 0.6}}};
  std::array<Vec3, 8> corners{};
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 square{1.0 * (corner & 1), 1.0 * (corner >> 1 & 1), 1.0 * (corner >> 2)};
    corners[corner] = Multiply(turn, Scaled(size, square + AnyVector(0.15)));
  }
  const Trilinear shape = FromCorners(corners);
  const Vec3 local = AnyVector(0.5);
  const CellPlace place = Invert(shape, ValueAt(shape, local) - shape[0]);
  RC_ASSERT(place.has_converged);
  RC_ASSERT(Norm(place.local - local) < 1e-8);
  RC_ASSERT(Largest({place.Excess(0), place.Excess(1), place.Excess(2)}) <= 0);
}

RC_GTEST_PROP(CurvilinearProperty, AChartCarriesEastAndNorthOverThePoles, ()) {
  const Vec3 origin = Scaled(AnyVector(1), {400, 89.9, 0});
  const Vec3 offset = AnyVector(3);
  const Vec3 way = 1e-6 * AnyVector(1);
  const Chart chart(origin);
  const Vec3 point = chart.PointAt(offset);
  RC_ASSERT(Norm(ArcBetween(point, chart.PointAt(offset + chart.Carry(point, way))) - way) < 1e-9);
}

// A spiral about the middle of a warped cube, which any cell interpolates exactly.
TEST(CurvilinearKernel, FollowsALinearFlowWithEveryInstructionSet) {
  const Grid grid{.kind = GridKind::kCurvilinear, .points = {12, 11, 10}};
  std::vector<Vec3> points;
  std::vector<Vec3> velocities;
  ForEachIndex(grid.PointBox(), [&](const Index3& at) {
    const Vec3 even = Grid{.spacing = {1.0 / 11, 0.1, 1.0 / 9}}.PointAt(at);
    const Vec3& p = points.emplace_back(even + 0.1 * Swirl(even, 0));
    velocities.push_back({0.5 - p[1], p[0] - 0.5, 0.01});
  });
  const auto bytes = [](const std::vector<Vec3>& values) {
    return std::as_bytes(std::span(values)).data();
  };
  Job job(SingleProcess(), 2);
  const ArrayInfo coordinates{"", Centering::kPoints, ScalarType::kFloat64, 3};
  const ArrayInfo velocity{"Velocity", Centering::kPoints, ScalarType::kFloat64, 3};
  const auto source = std::make_shared<InMemorySource>(
      job.ranks(), Catalog{{{grid}}, {1, 3, 2}, {velocity, coordinates}});
  source->Hold(job, 0, {{0, grid.PointBox(), grid.PointBox(), {bytes(velocities), bytes(points)}}},
               {0, 1}, 0);

  std::vector<Vec3> seeds = ScatteredSeeds(70);
  for (Vec3& seed : seeds) seed = 0.6 * seed + Vec3{0.2, 0.2, 0.2};
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Pager pager(source, 8000);
    const Traced traced = Trace(job, pager, seeds, {.duration = 2 * std::numbers::pi});
    for (size_t at = 0; at < seeds.size(); ++at) {
      const Vec3 wanted = seeds[at] + Vec3{0, 0, 0.02 * std::numbers::pi};
      EXPECT_LT(Distance(traced.particles[at].position, wanted), 1e-5) << hwy::TargetName(target);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace sluice
