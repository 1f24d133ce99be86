#include <gmock/gmock.h>

#include "Testing/Support/FormulaSource.h"
#include "Testing/Support/Tracer.h"

namespace sluice {
namespace {

std::shared_ptr<FormulaSource> Source(const Formula& formula,
                                      const FormulaSource::Shape& shape = {}) {
  return std::make_shared<FormulaSource>(formula, shape);
}

Vec3 Spin(const Vec3& p, double /*t*/) { return {0.5 - p[1], p[0] - 0.5, 0}; }

void ExpectIdentical(const Traced& a, const Traced& b) {
  EXPECT_TRUE(a.offsets == b.offsets && a.points == b.points && a.times == b.times);
  EXPECT_TRUE(
      std::ranges::equal(a.particles, b.particles, [](const Particle& p, const Particle& q) {
        return p.position == q.position && p.age == q.age && p.steps == q.steps &&
               p.reason == q.reason;
      }));
}

TEST(Tracing, ResultsDoNotDependOnBudgetBlockletsOrThreads) {
  const auto leaking = [](const Vec3& p, double t) {
    Vec3 v = Swirl(p, t);
    v[0] += 0.2;
    return p[0] < 0.1 && p[1] < 0.2 ? Vec3{NAN, 0, 0} : v;
  };
  const std::vector<Vec3> seeds = ScatteredSeeds(150);
  for (const Integrator integrator : {Integrator::kRk2, Integrator::kRk4, Integrator::kRk45}) {
    const TraceOptions options{.integrator = integrator, .max_length = 0.7, .record_every = 3};
    const std::vector<double> times{0, 0.3, 0.4, 1.5};
    const Traced reference = Trace(Source(leaking, {20, 19, times}), seeds, options);
    for (const int64_t blocklet : {1, 3, 8}) {
      const int64_t page_set =
          2 * PageCache::Charge((blocklet + 1) * (blocklet + 1) * (blocklet + 1) * 24 + 16);
      for (const auto& [sites, threads] : {std::pair{1, 1}, {1, 3}, {7, 2}, {10000, 4}}) {
        SCOPED_TRACE(Text("blocklet ", blocklet, ", sites ", sites, ", threads ", threads));
        const Traced traced = Trace(Source(leaking, {20, blocklet, times}), seeds, options,
                                    sites * page_set, threads);
        ExpectIdentical(traced, reference);
        EXPECT_LE(traced.statistics.peak_cache_bytes, sites * page_set);
      }
    }
  }
}

TEST(Tracing, BlockletsThatShareWindowSlotsGiveTheSameResult) {
  const std::vector<Vec3> seeds = ScatteredSeeds(2000);
  const TraceOptions options{.duration = 0.3, .record_every = 0};
  ExpectIdentical(Trace(Source(Swirl, {65, 1}), seeds, options),
                  Trace(Source(Swirl, {65, 16}), seeds, options));
}

TEST(Tracing, WithAmpleMemoryEachPageIsReadOnce) {
  const Traced traced =
      Trace(Source(Swirl, {.times = {0, 1, 2}}), ScatteredSeeds(3000), {}, 64 * kMiB, 2);
  EXPECT_EQ(traced.statistics.reads.origin_reads, 3 * 4 * 4 * 4);
}

TEST(Tracing, ACurvedPathEndsWhereItMeetsTheBoundary) {
  const double radius = 0.6;
  const Vec3 seed{0.5 + radius * std::cos(0.8), 0.5 + radius * std::sin(0.8), 0.5};
  const double angle = std::asin(0.5 / radius);
  for (const double step : {0.0, 0.1}) {
    const Particle end = Trace(Source(Spin), {seed}, {.step_size = step}).particles[0];
    EXPECT_EQ(end.reason, StopReason::kLeftDomain);
    EXPECT_EQ(end.position[1], 1);
    EXPECT_NEAR(end.position[0], 0.5 + radius * std::cos(angle), 1e-6);
    EXPECT_NEAR(end.age, angle - 0.8, 1e-6);
  }
}

TEST(Tracing, ACurveIsCutAtItsLength) {
  const Traced traced = Trace(Source(Spin), {{0.8, 0.5, 0.5}}, {.max_length = 1.234});
  double length = 0;
  for (size_t at = 1; at < traced.points.size(); ++at) {
    length += Distance(traced.points[at - 1], traced.points[at]);
  }
  EXPECT_EQ(traced.particles[0].reason, StopReason::kLengthReached);
  EXPECT_NEAR(length, 1.234, 1e-12);
}

TEST(Tracing, AnAutomaticStepDoesNotLeapFromASlowCellThroughFastOnes) {
  // u is 0.001 up to x = 0.5, then rises linearly to 1 across one cell, and stays there.
  const auto jump = [](const Vec3& p, double) { return Vec3{p[0] <= 0.5 ? 1e-3 : 1, 0, 0}; };
  const Particle end = Trace(Source(jump), {{0.47, 0.5, 0.5}}, {}).particles[0];
  EXPECT_EQ(end.reason, StopReason::kLeftDomain);
  EXPECT_NEAR(end.age, 30 + std::log(1000) / (16 * 0.999) + 7.0 / 16, 0.1);
}

TEST(Tracing, AParticleStopsJustShortOfMissingData) {
  const auto hole = [](const Vec3& p, double) { return Vec3{p[0] > 0.76 ? NAN : 1, 0, 0}; };
  const Traced traced = Trace(Source(hole), {{0.11, 0.5, 0.5}, {0.9, 0.5, 0.5}}, {});
  EXPECT_EQ(traced.particles[0].reason, StopReason::kMissingData);
  EXPECT_NEAR(traced.particles[0].position[0], 12.5 / 16, 1e-4);
  EXPECT_EQ(traced.particles[1].reason, StopReason::kMissingData);
  EXPECT_EQ(traced.particles[1].steps, 0);
}

TEST(Tracing, WithNoLimitAClosedOrbitEndsAndOneThatCreepsOnGetsAWarning) {
  std::string warning;
  Job job(SingleProcess(), 1, {.warning = [&](const std::string& text) { warning = text; }});
  Pager pager(Source(Spin), kMiB);
  const Traced traced = Trace(job, pager, {{0.8, 0.5, 0.5}, {0.5, 0.5, 0.5}}, {.record_every = 0});
  EXPECT_EQ(traced.particles[0].reason, StopReason::kStepLimit);
  EXPECT_THAT(traced.particles[0].steps, testing::AllOf(testing::Ge(2000), testing::Le(10'000)));
  EXPECT_EQ(traced.particles[1].reason, StopReason::kStagnated);
  EXPECT_EQ(warning, "");
  const Traced slow = Trace(job, pager, {{0.8, 0.5, 0.5}}, {.step_size = 1e-8, .record_every = 0});
  EXPECT_EQ(slow.particles[0].steps, kStepsWithoutLimit);
  EXPECT_THAT(warning, testing::HasSubstr("MaximumSteps"));
}

TEST(Tracing, AfterAFailedReadThePagerServesTheNextJob) {
  const auto source = Source(Swirl);
  const std::vector<Vec3> seeds = ScatteredSeeds(500);
  Job job(SingleProcess(), 3);
  Pager pager(source, 40000);
  source->fail_after_pages = 50;
  EXPECT_THAT([&] { Trace(job, pager, seeds, {.duration = 1}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("on fire")));
  source->fail_after_pages = INT64_MAX;
  ExpectIdentical(Trace(job, pager, seeds, {.duration = 1}), Trace(source, seeds, {.duration = 1}));
}

TEST(Tracing, AnAbortEndsWorkThatWouldNeverFinish) {
  int calls = 0;
  Job job(SingleProcess(), 3, {.progress = [&](double) { return ++calls < 3; }});
  Pager pager(Source(Swirl), kMiB);
  EXPECT_THROW(Trace(job, pager, ScatteredSeeds(200),
                     {.step_size = 1e-9, .duration = 1e6, .record_every = 0}),
               Aborted);
}

}  // namespace
}  // namespace sluice
