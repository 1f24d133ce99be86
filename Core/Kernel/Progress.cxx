#include "Core/Kernel/Progress.h"

namespace sluice {
namespace {

// An automatic step this short, in cells, means a speed of 10^-4 of the fastest in the cell.
constexpr double kCrawlCells = 2e-5;
// A step this short changes a position by no more than rounding.
constexpr double kRestCells = 1e-14;
constexpr double kHopelessSteps = 1e6;
// The user chose a fixed step, so it is given much longer.
constexpr double kHopelessFixedSteps = 1e12;

// A path with no limit has shown all that it will once it is this many times as long as its
// greatest distance from the seed: some 16 turns of a circle. A path that leads somewhere never is.
constexpr double kLengthsOfReach = 50;
// But it is given this many steps first, or a fifth as many if they are automatic and long.
constexpr double kLeastStepsOfEndlessPath = 10'000;
// A step of this many cells is not creeping.
constexpr double kBriskCells = 0.05;

double StepsToFirstLimit(const KernelSetup& setup, const Lanes& lanes, int lane) {
  const double steps = std::min((lanes.age_at_end[lane] - lanes.age[lane]) / lanes.step[lane],
                                setup.max_steps - lanes.steps[lane]);
  if (setup.max_length == kInfinity) return steps;
  return std::min(steps, (setup.max_length - lanes.length[lane]) / lanes.chord[lane]);
}

// A particle has stagnated if the flow has brought it to rest. It has failed if it is its steps
// that are too short, as beside a huge value that is not known to be a fill.
StopReason ReviewAdvance(const KernelSetup& setup, const ReviewTerms& terms, const Lanes& lanes,
                         int lane, const Particle& particle) {
  const bool is_automatic = setup.step_size == 0;
  const double cells = lanes.cells[lane];
  if (!(cells < (is_automatic ? kCrawlCells : kRestCells))) return StopReason::kNone;
  const bool has_time_limit = lanes.age_at_end[lane] < kInfinity;
  const bool rests_for_good = terms.is_steady && !has_time_limit && cells < kRestCells;
  if (!rests_for_good && StepsToFirstLimit(setup, lanes, lane) <=
                             (is_automatic ? kHopelessSteps : kHopelessFixedSteps)) {
    return StopReason::kNone;
  }
  bool has_stagnated = terms.is_steady;
  if (is_automatic) {
    has_stagnated &= lanes.age[lane] <= kHopelessSteps * lanes.step[lane] &&
                     (!has_time_limit || cells < kRestCells);
  } else {
    const Vec3 velocity = Scaled(setup.space->velocity_scale, FirstThree(lanes.velocity[0][lane]));
    has_stagnated &=
        2 * Norm(velocity) * lanes.age[lane] < Norm(At(lanes.position, lane) - particle.seed);
  }
  return has_stagnated ? StopReason::kStagnated : StopReason::kStepFailed;
}

bool HasShownItsCourse(const KernelSetup& setup, const ReviewTerms& terms, const Lanes& lanes,
                       int lane, Particle& particle) {
  const Space& space = *setup.space;
  const Vec3 nearest = particle.seed + space.Nearest(At(lanes.position, lane) - particle.seed);
  particle.farthest = std::max(particle.farthest, space.Distance(particle.seed, nearest));
  const double lives = terms.counts_events ? static_cast<double>(1 + particle.points) : 1;
  const double steps = lanes.steps[lane] / lives;
  const double length = lanes.length[lane] / lives;
  const double worth =
      setup.step_size == 0 && !terms.diffuses ? lanes.cells[lane] / kShortStepCells : 1;
  if (steps * std::clamp(worth, 1.0, 5.0) < kLeastStepsOfEndlessPath) return false;
  // A random walk is always long for its reach, but needs that reach squared to find a way out.
  const double reach_in_steps = particle.farthest * steps / length;
  if (terms.diffuses && steps < std::min<double>(kStepsWithoutLimit,
                                                 kLengthsOfReach * reach_in_steps * reach_in_steps))
    return false;
  return length > kLengthsOfReach * particle.farthest ||
         (steps >= kStepsWithoutLimit &&
          (lanes.cells[lane] < kBriskCells || particle.farthest == 0));
}

}  // namespace

StopReason ReviewProgress(const KernelSetup& setup, const ReviewTerms& terms, const Lanes& lanes,
                          int lane, Particle& particle) {
  const StopReason reason = ReviewAdvance(setup, terms, lanes, lane, particle);
  if (reason != StopReason::kNone || !terms.is_endless) return reason;
  return HasShownItsCourse(setup, terms, lanes, lane, particle) ? StopReason::kStepLimit
                                                                : StopReason::kNone;
}

}  // namespace sluice
