// The vector kernels against plain scalar code, for each instruction set this processor has.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "Core/Kernel/Physics/Threefry.h"
#include "Testing/Support/FormulaSource.h"
#include "Testing/Support/Tracer.h"

namespace sluice {
namespace {

TEST(KernelThreefry, GivesWhatItsAuthorsLibraryDoes) {
  EXPECT_EQ(Threefry<20>({}, {}), (FourWords{0x9c6ca96a, 0xe17eae66, 0xfc10ecd4, 0x5256a7d8}));
  EXPECT_EQ(Threefry<13>({1, 2, 3, 4}, {5, 6, 7, 8}),
            (FourWords{0x47a57b56, 0x757b0e2b, 0xc58076b7, 0x9c563c9b}));
}

Vec3 Plus(const Vec3& a, double scale, const Vec3& b) { return a + scale * b; }

Vec3 Interpolated(const FormulaSource& source, const Vec3& point, uint32_t step) {
  const auto cells = static_cast<double>(source.catalog().grid(0).Cells(0));
  Vec3 sum{};
  ForEachIndex({{}, {2, 2, 2}}, [&](Index3 corner) {
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double cell = std::clamp(std::floor(point[axis] * cells), 0.0, cells - 1);
      const double within = point[axis] * cells - cell;
      weight *= corner[axis] == 1 ? within : 1 - within;
      corner[axis] += static_cast<int64_t>(cell);
    }
    sum = Plus(sum, weight, source.At(corner, step));
  });
  return sum;
}

// Through the first unit of time.
Vec3 ScalarRk4(const FormulaSource& source, Vec3 p, int steps) {
  const auto velocity = [&](const Vec3& at, double t) {
    if (source.catalog().times.empty()) return Interpolated(source, at, 0);
    return Plus(Plus({}, 1 - t, Interpolated(source, at, 0)), t, Interpolated(source, at, 1));
  };
  const double h = 1.0 / steps;
  for (int step = 0; step < steps; ++step) {
    const double t = step * h;
    const Vec3 k1 = velocity(p, t);
    const Vec3 k2 = velocity(Plus(p, h / 2, k1), t + h / 2);
    const Vec3 k3 = velocity(Plus(p, h / 2, k2), t + h / 2);
    const Vec3 k4 = velocity(Plus(p, h, k3), t + h);
    p = Plus(Plus(Plus(Plus(p, h / 6, k1), h / 3, k2), h / 3, k3), h / 6, k4);
  }
  return p;
}

class Kernel : public testing::TestWithParam<int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(Kernel, MatchesScalarCodeForSteadyAndUnsteadyFloatsAndDoubles) {
  const std::vector<Vec3> seeds = ScatteredSeeds(45);
  for (const ScalarType type : {ScalarType::kFloat32, ScalarType::kFloat64}) {
    for (const std::vector<double>& times : {std::vector<double>(), {0, 1}}) {
      const auto source =
          std::make_shared<FormulaSource>(Swirl, FormulaSource::Shape{14, 3, times, type});
      const Traced traced = Trace(source, seeds, {.step_size = 1.0 / 20, .duration = 1});
      for (size_t at = 0; at < seeds.size(); ++at) {
        EXPECT_LT(Distance(traced.particles[at].position, ScalarRk4(*source, seeds[at], 20)),
                  1e-13);
        EXPECT_EQ(traced.particles[at].steps, 20);
      }
    }
  }
}

// A linear field is interpolated exactly, so all of the error is the integrator's.
TEST_P(Kernel, EachIntegratorConvergesAtItsOrder) {
  const auto spin = [](const Vec3& p, double t) {
    return Vec3{-(1 + t) * (p[1] - 0.5), (1 + t) * (p[0] - 0.5), 0};
  };
  const auto source = std::make_shared<FormulaSource>(spin, FormulaSource::Shape{.times = {0, 1}});
  const Vec3 exact{0.5 + 0.3 * std::cos(1.5), 0.5 + 0.3 * std::sin(1.5), 0.5};
  for (const auto& [integrator, order] :
       {std::pair{Integrator::kRk2, 2}, {Integrator::kRk4, 4}, {Integrator::kRk45, 5}}) {
    const auto error = [&, method = integrator](double step) {
      const TraceOptions options{.integrator = method, .step_size = step, .tolerance_cells = 1};
      return Distance(Trace(source, {{0.8, 0.5, 0.5}}, options).particles[0].position, exact);
    };
    EXPECT_NEAR(std::log2(error(1.0 / 16) / error(1.0 / 32)), order, 0.15);
  }
}

TEST_P(Kernel, Rk45FollowsItsTolerance) {
  const auto source = std::make_shared<FormulaSource>(Swirl, FormulaSource::Shape{.times = {0, 1}});
  const Vec3 seed{0.3, 0.2, 0.7};
  const Vec3 exact = ScalarRk4(*source, seed, 20000);
  int64_t fewer_steps = 0;
  for (const double tolerance : {1e-4, 1e-7, 1e-10}) {
    const Particle end =
        Trace(source, {seed}, {.integrator = Integrator::kRk45, .tolerance_cells = tolerance})
            .particles[0];
    EXPECT_LT(Distance(end.position, exact) * 16, 10 * tolerance * static_cast<double>(end.steps));
    EXPECT_GT(end.steps, std::exchange(fewer_steps, end.steps));
  }
}

INSTANTIATE_TEST_SUITE_P(KernelTargets, Kernel,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

}  // namespace
}  // namespace sluice
