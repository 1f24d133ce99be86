#include "Core/Kernel/StepRules.h"

#include <cmath>

namespace sluice {
namespace {

// A step that ends at most this many cells past a limit is cut along its chord. That close to the
// end of the step, the chord and the true curve are far closer still.
constexpr double kLandingCells = 1e-4;
// A particle stops this many cells short of missing data.
constexpr double kApproachCells = 1e-3;
// A wall that a particle slides along is taken as flat throughout a step.
constexpr double kMostCellsWithPhysics = 0.5;
// A stage may always reach this many cells, so that short steps are seldom rejected.
constexpr double kLeastOverreach = 0.5;
// In radians. With the first a curve looks smooth, and with the second a step is still accurate.
constexpr double kMostSmoothTurn = 0.1;
constexpr double kMostStableTurn = 0.4;

double OrInfinity(double limit) { return limit > 0 ? limit : kInfinity; }

bool IsFinite(const Sample& v) { return std::isfinite(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

Vec3 Chord(const Lanes& lanes, int lane) { return At(lanes.end, lane) - At(lanes.position, lane); }

StopReason Retry(Lanes& lanes, int lane, double factor) {
  lanes.step_limit[lane] = lanes.step[lane] * factor;
  return StopReason::kNone;
}

}  // namespace

bool IsEndless(const TraceOptions& options, const Interval& interval) {
  return interval.IsSteady() && !interval.until && options.duration == 0 &&
         options.max_steps == 0 && options.max_length == 0;
}

StepRules::StepRules(const FieldTerms& field, const TraceOptions& options, const Interval& interval,
                     const StepExtras& extras)
    : setup_{field},
      interval_(interval),
      review_terms_{interval.IsSteady(), IsEndless(options, interval), options.physics.Diffuses(),
                    extras.is_stopped_by_watcher},
      duration_(OrInfinity(options.duration)),
      steps_per_review_(extras.is_stopped_by_watcher ? kStepsPerReview / 20 : kStepsPerReview) {
  setup_.is_blended = interval.IsBlended();
  setup_.frozen_weight = interval.frozen_weight;
  setup_.weight_per_age = interval.WeightPerAge();
  setup_.weight_per_time = 1 / (interval.to - interval.from);
  setup_.integrator = options.integrator;
  setup_.step_size = options.step_size;
  setup_.most_cells = std::min(field.most_cells, TableauOf(options.integrator).most_cells);
  if (options.physics.IsOn())
    setup_.most_cells = std::min(setup_.most_cells, kMostCellsWithPhysics);
  setup_.step_cells =
      options.physics.Diffuses() ? kShortStepCells : kStepSafety * setup_.most_cells;
  setup_.most_cells = std::max(setup_.most_cells, kLeastOverreach);
  setup_.follows_error = options.FollowsError();
  const bool strides = options.is_flow_map && options.integrator == Integrator::kRk4 &&
                       options.step_size == 0 && !options.physics.IsOn() &&
                       field.most_stride_cells > 0;
  if (!strides) setup_.most_stride_cells = 0;
  setup_.most_turn = strides ? kMostStableTurn : kMostSmoothTurn;
  if (setup_.follows_error) setup_.tolerance_cells = options.tolerance_cells;
  setup_.max_steps = OrInfinity(static_cast<double>(options.max_steps));
  setup_.max_length = OrInfinity(options.max_length);
  setup_.measures_length = options.max_length > 0 || review_terms_.is_endless;
  // A particle at rest in a field that never changes has nothing else to wait for.
  const bool has_no_last_age = interval.IsSteady() && !interval.until && options.duration == 0;
  if (options.terminal_speed > 0 || has_no_last_age)
    setup_.terminal_speed_squared = options.terminal_speed * options.terminal_speed;
  const bool records_all = extras.is_watched || options.has_vorticity;
  setup_.record_every = records_all ? 1 : static_cast<double>(options.record_every);
  if (!records_all && options.record_interval > 0) {
    setup_.record_every = 0x1p50;
    setup_.record_rate = 1 / options.record_interval;
  }
  setup_.region = extras.region;
  setup_.pauses = interval.pause.has_value();
  setup_.physics = extras.physics;
}

StopReason StepRules::Halted(const Lanes& lanes, int lane, KernelTask task) const {
  if (lanes.location[lane].zone == Location::kOutside)
    return lanes.steps[lane] > 0 ? StopReason::kLeftDomain : StopReason::kSeedOutside;
  if (!IsFinite(lanes.velocity[0][lane])) return StopReason::kMissingData;
  const bool waits = setup_.pauses && lanes.age[lane] + lanes.step[lane] > lanes.pause_age[lane];
  return task == KernelTask::kSample || waits ? StopReason::kNone : StopReason::kStagnated;
}

StopReason StepRules::Rejected(Lanes& lanes, int lane) const {
  const Tableau& method = TableauOf(setup_.integrator);
  const double step = lanes.step[lane];
  bool met_missing_data = (lanes.met_missing_data & Bit(lane)) != 0;
  for (int stage = 1; stage < method.stages && setup_.physics == nullptr; ++stage)
    met_missing_data |= !IsFinite(lanes.velocity[stage][lane]);
  if (met_missing_data) {
    return step * lanes.start_rate[lane] < kApproachCells ? StopReason::kMissingData
                                                          : Retry(lanes, lane, 0.5);
  }
  if (!(lanes.age[lane] + step > lanes.age[lane])) return StopReason::kStepFailed;
  return Land(lanes, lane);
}

StepRules::Crossing StepRules::FirstCrossing(const Lanes& lanes, int lane) const {
  const Vec3 chord = Chord(lanes, lane);
  Crossing first;
  if (setup_.region && lanes.entry[lane] <= 1) {
    first = {lanes.entry[lane], setup_.region->reason};
  }
  if ((lanes.blocked & Bit(lane)) != 0 && lanes.barriers[lane].fraction < first.fraction) {
    first = {lanes.barriers[lane].fraction, lanes.barriers[lane].reason, -1, 0, true};
  }
  for (int index = 0; index < 3; ++index) {
    const double end = lanes.end[index][lane];
    if (end >= setup_.outer_walls.low[index] && end <= setup_.outer_walls.high[index]) continue;
    const double face = std::clamp(end, setup_.walls.low[index], setup_.walls.high[index]);
    const double fraction = std::max((face - lanes.position[index][lane]) / chord[index], 0.0);
    if (fraction < first.fraction) first = {fraction, StopReason::kLeftDomain, index, face};
  }
  if (setup_.max_length == kInfinity) return first;
  const double fraction =
      std::min((setup_.max_length - lanes.length[lane]) / lanes.chord[lane], 1.0);
  return fraction < first.fraction ? Crossing{fraction, StopReason::kLengthReached} : first;
}

// Each try aims just past the limit. One that falls short is an ordinary step, and leaves a much
// shorter way for the next.
StopReason StepRules::Land(Lanes& lanes, int lane) const {
  const Crossing crossing = FirstCrossing(lanes, lane);
  const double cells =
      std::max(lanes.cells[lane], crossing.is_estimate ? lanes.barriers[lane].cells : 0);
  if (!std::isfinite(cells)) return Retry(lanes, lane, 0.5);
  if (crossing.reason == StopReason::kNone) return StopReason::kStepFailed;
  // A shorter try of a jump would be another jump.
  if ((1 - crossing.fraction) * cells > kLandingCells && !review_terms_.diffuses) {
    // An estimate that is far too short must not make the particle crawl.
    const double factor = crossing.fraction + 0.5 * kLandingCells / cells;
    return Retry(lanes, lane, crossing.is_estimate ? std::max(factor, 0.1) : factor);
  }
  if (crossing.fraction > 0) MoveTo(crossing, lanes, lane);
  return crossing.reason;
}

void StepRules::MoveTo(const Crossing& crossing, Lanes& lanes, int lane) const {
  Vec3 position = At(lanes.position, lane) + crossing.fraction * Chord(lanes, lane);
  for (int axis = 0; axis < 3; ++axis) {
    position[axis] = std::clamp(position[axis], setup_.walls.low[axis], setup_.walls.high[axis]);
  }
  if (crossing.axis >= 0) position[crossing.axis] = crossing.face;
  if (setup_.region && crossing.reason == setup_.region->reason && !setup_.basis->turned()) {
    // Rounding must not leave it a hair outside.
    const Vec3 away = position - setup_.region->box.Centre();
    const Vec3 periods = away - setup_.space->Nearest(away);
    for (int axis = 0; axis < 3; ++axis) {
      position[axis] = std::clamp(position[axis], setup_.region->box.low[axis] + periods[axis],
                                  setup_.region->box.high[axis] + periods[axis]);
    }
  }
  Set(lanes.position, lane, position);
  if (lanes.end_location[lane].zone != Location::kUnknown)
    lanes.location[lane] = lanes.end_location[lane];
  lanes.age[lane] += crossing.fraction * lanes.step[lane];
  lanes.steps[lane] += 1;
}

}  // namespace sluice
