#include "Core/Tracing/StepRules.h"

#include <cmath>

namespace sluice {
namespace {

// A step that ends at most this many cells past a limit is cut along its chord. That close to the
// end of the step, the chord and the true curve are far closer still.
constexpr double kLandingCells = 1e-4;
// A particle stops this many cells short of missing data.
constexpr double kApproachCells = 1e-3;

double OrInfinity(double limit) { return limit > 0 ? limit : kInfinity; }

bool IsFinite(const Sample& v) { return std::isfinite(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

Vec3 Chord(const Lanes& lanes, int lane) { return At(lanes.end, lane) - At(lanes.position, lane); }

// The outer walls are finite, so that a step to infinity is outside them.
void SetWalls(const Lattice* lattice, KernelSetup& setup) {
  constexpr double kFar = std::numeric_limits<double>::max();
  setup.walls = setup.outer_walls = {{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};
  for (int axis = 0; lattice != nullptr && axis < 3; ++axis) {
    const Bounds walls = lattice->Walls();
    if (std::isinf(walls.low[axis])) continue;
    setup.walls.low[axis] = walls.low[axis];
    setup.walls.high[axis] = walls.high[axis];
    setup.outer_walls.low[axis] = walls.low[axis] - lattice->axis(axis).slack;
    setup.outer_walls.high[axis] = walls.high[axis] + lattice->axis(axis).slack;
  }
}

bool GridMoves(const Site& site) {
  const auto step = &ZoneOutline::points_step;
  return site.points &&
         !std::ranges::equal(site.facts[0]->outlines, site.facts[1]->outlines, {}, step, step);
}

StopReason Retry(Lanes& lanes, int lane, double factor) {
  lanes.step_limit[lane] = lanes.step[lane] * factor;
  return StopReason::kNone;
}

}  // namespace

bool IsEndless(const TraceOptions& options, const Interval& interval) {
  return interval.IsSteady() && !interval.until && options.duration == 0 &&
         options.max_steps == 0 && options.max_length == 0;
}

StepRules::StepRules(const Domain& domain, const TraceOptions& options, const Interval& interval)
    : interval_(interval),
      review_terms_{interval.IsSteady(), IsEndless(options, interval)},
      duration_(OrInfinity(options.duration)),
      only_locates_(options.only_locates),
      closes_curves_(options.closes_curves) {
  const bool has_no_last_age = interval.IsSteady() && !interval.until && options.duration == 0;
  const double terminal = options.terminal_speed;
  const auto may_be_masked = [&](uint32_t step) { return domain.form().MayBeMasked(step); };
  const auto may_hide_cells = [&](uint32_t step) { return domain.form().MayHideCells(step); };
  setup_ = {
      .domain = &domain,
      .site = domain.VelocitySite(interval.steps),
      .blocklet_cells = domain.tiling(0).cells(),
      .is_layered = domain.heights().has_value(),
      .checks_steps =
          domain.mesh() != nullptr || std::ranges::any_of(interval.steps, may_be_masked),
      .hides_cells = std::ranges::any_of(interval.steps, may_hide_cells),
      .is_blended = interval.IsBlended(),
      .frozen_weight = interval.frozen_weight,
      .weight_per_age = interval.WeightPerAge(),
      .weight_per_time = 1 / (interval.to - interval.from),
      .integrator = options.integrator,
      .step_size = options.step_size,
      .tolerance_cells =
          options.integrator == Integrator::kRk45 ? options.tolerance_cells : kInfinity,
      .max_steps = OrInfinity(static_cast<double>(options.max_steps)),
      .max_length = OrInfinity(options.max_length),
      .measures_length = options.max_length > 0 || review_terms_.is_endless,
      // A particle at rest in a field that never changes has nothing else to wait for.
      .terminal_speed_squared = terminal > 0 || has_no_last_age ? terminal * terminal : -1,
      .record_every = static_cast<double>(options.record_every),
      .destination = options.destination,
  };
  setup_.grid_moves = GridMoves(setup_.site);
  SetWalls(domain.lattice(), setup_);
}

bool StepRules::HasWork(const Particle& particle) const {
  if (closes_curves_) return particle.age > 0;
  return only_locates_ ? particle.location.zone == Location::kUnknown
                       : LastAge(particle) > particle.age;
}

double StepRules::LastAge(const Particle& particle) const {
  const double age = interval_.AgeAtEnd(particle);
  if (interval_.IsSteady()) return std::min(duration_, age);
  return duration_ <= age + interval_.Rounding() ? duration_ : age;
}

double StepRules::NextReview(double steps) const {
  // A limit this near needs no help to end the path.
  if (setup_.max_steps <= kStepsWithoutLimit) return setup_.max_steps;
  return std::min(setup_.max_steps, (std::floor(steps / kStepsPerReview) + 1) * kStepsPerReview);
}

StopReason StepRules::Halted(const Lanes& lanes, int lane) const {
  if (lanes.location[lane].zone == Location::kOutside) return StopReason::kSeedOutside;
  if (!IsFinite(lanes.velocity[0][lane])) return StopReason::kMissingData;
  return only_locates_ ? StopReason::kNone : StopReason::kStagnated;
}

StopReason StepRules::Finished(const Lanes& lanes, int lane, Particle& particle) const {
  if (lanes.age[lane] >= duration_) return StopReason::kDurationReached;
  if (interval_.is_last && lanes.age[lane] >= lanes.age_at_end[lane]) {
    return StopReason::kNoMoreTimeSteps;
  }
  if (lanes.steps[lane] >= setup_.max_steps) return StopReason::kStepLimit;
  if (lanes.age[lane] >= lanes.age_at_end[lane]) return StopReason::kNone;
  return ReviewProgress(setup_, review_terms_, lanes, lane, particle);
}

StopReason StepRules::Rejected(Lanes& lanes, int lane) const {
  const Tableau& method = TableauOf(setup_.integrator);
  const double step = lanes.step[lane];
  bool is_spoiled = (lanes.spoiled & Bit(lane)) != 0;
  for (int stage = 1; stage < method.stages; ++stage)
    is_spoiled |= !IsFinite(lanes.velocity[stage][lane]);
  if (is_spoiled) {
    return step * lanes.start_rate[lane] < kApproachCells ? StopReason::kMissingData
                                                          : Retry(lanes, lane, 0.5);
  }
  if (!(lanes.age[lane] + step > lanes.age[lane])) return StopReason::kStepFailed;

  const double overreach = lanes.reach[lane] / CellsPerStep(method);
  if (lanes.reach[lane] > kOverreach * CellsPerStep(method)) {
    return Retry(lanes, lane, std::max(1 / overreach, 0.25));
  }
  if (method.adaptive && lanes.error[lane] > setup_.tolerance_cells) {
    const double ratio = setup_.tolerance_cells / lanes.error[lane];
    return Retry(lanes, lane, std::max(kStepSafety * std::sqrt(std::sqrt(ratio)), 0.1));
  }
  return Land(lanes, lane);
}

StepRules::Crossing StepRules::FirstCrossing(const Lanes& lanes, int lane) const {
  const Vec3 chord = Chord(lanes, lane);
  Crossing first;
  if (setup_.destination && lanes.entry[lane] <= 1) {
    first = {lanes.entry[lane], StopReason::kReachedDestination};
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
  if ((1 - crossing.fraction) * cells > kLandingCells) {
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
  if (crossing.reason == StopReason::kReachedDestination && !setup_.domain->frame().turned()) {
    // Rounding must not leave it a hair outside.
    const Vec3 away = position - setup_.destination->Centre();
    const Vec3 periods = away - setup_.domain->space().Nearest(away);
    for (int axis = 0; axis < 3; ++axis) {
      position[axis] = std::clamp(position[axis], setup_.destination->low[axis] + periods[axis],
                                  setup_.destination->high[axis] + periods[axis]);
    }
  }
  Set(lanes.position, lane, position);
  if (setup_.domain->mesh() != nullptr) lanes.location[lane] = lanes.walks[lane].cell;
  lanes.age[lane] += crossing.fraction * lanes.step[lane];
  lanes.steps[lane] += 1;
}

}  // namespace sluice
