#include "Core/Tracing/StepRules.h"

#include <cmath>

#include "Core/Paging/VelocityFrame.h"

namespace sluice {
namespace {

// A step that ends at most this many cells past a limit is cut along its chord. That close to the
// end of the step, the chord and the true curve are far closer still.
constexpr double kLandingCells = 1e-4;
// A particle stops this many cells short of missing data.
constexpr double kApproachCells = 1e-3;

double OrInfinity(double limit) { return limit > 0 ? limit : kInfinity; }

bool IsFinite(const Sample& v) { return std::isfinite(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

Vec3 Chord(const Lanes& lanes, int lane) {
  Vec3 chord{};
  for (int axis = 0; axis < 3; ++axis) {
    chord[axis] = lanes.end[axis][lane] - lanes.position[axis][lane];
  }
  return chord;
}

template <class Vector>
double InCells(const Lanes& lanes, int lane, const Vector& v) {
  double cells = 0;
  for (int axis = 0; axis < 3; ++axis) {
    cells = std::max(cells, std::abs(v[axis]) * lanes.cells_per_length[axis][lane]);
  }
  return cells;
}

StopReason Retry(Lanes& lanes, int lane, double factor) {
  lanes.step_limit[lane] = lanes.step[lane] * factor;
  return StopReason::kNone;
}

}  // namespace

bool NeedsSafetyLimit(const TraceOptions& options, const Interval& interval) {
  return interval.IsSteady() && !interval.until && options.duration == 0 && options.max_steps == 0;
}

StepRules::StepRules(const Catalog& catalog, uint32_t velocity, const Lattice& lattice,
                     const TraceOptions& options, const Interval& interval)
    : interval_(interval), duration_(OrInfinity(options.duration)) {
  const VelocityFrame frame(catalog, velocity);
  const bool endless = NeedsSafetyLimit(options, interval);
  const double terminal = options.terminal_speed;
  setup_ = {
      .lattice = &lattice,
      .blocklet_cells = catalog.tiling().cells(),
      .cell_strides = frame.CellStrides(),
      .corner_strides = frame.CornerStrides(),
      .is_float = frame.is_float(),
      .is_blended = interval.IsBlended(),
      .frozen_weight = interval.frozen_weight,
      .weight_per_age = interval.WeightPerAge(),
      .integrator = options.integrator,
      .step_size = options.step_size,
      .tolerance_cells =
          options.integrator == Integrator::kRk45 ? options.tolerance_cells : kInfinity,
      .max_steps =
          OrInfinity(static_cast<double>(endless ? kStepsWithoutLimit : options.max_steps)),
      .max_length = OrInfinity(options.max_length),
      // A particle at rest in a field that never changes has nothing else to wait for.
      .terminal_speed_squared = terminal > 0 || endless ? terminal * terminal : -1,
      .record_every = static_cast<double>(options.record_every),
      .destination = options.destination,
  };
}

double StepRules::LastAge(const Particle& particle) const {
  const double age = interval_.AgeAtEnd(particle);
  if (interval_.IsSteady()) return std::min(duration_, age);
  return duration_ <= age + interval_.Rounding() ? duration_ : age;
}

StopReason StepRules::Halted(const Lanes& lanes, int lane) {
  return IsFinite(lanes.velocity[0][lane]) ? StopReason::kStagnated : StopReason::kMissingData;
}

StopReason StepRules::Finished(const Lanes& lanes, int lane) const {
  if (lanes.age[lane] >= duration_) return StopReason::kDurationReached;
  if (interval_.is_last && lanes.age[lane] >= lanes.age_at_end[lane]) {
    return StopReason::kNoMoreTimeSteps;
  }
  return lanes.steps[lane] >= setup_.max_steps ? StopReason::kStepLimit : StopReason::kNone;
}

StopReason StepRules::Rejected(Lanes& lanes, int lane) const {
  const Tableau& method = TableauOf(setup_.integrator);
  const double step = lanes.step[lane];
  for (int stage = 1; stage < method.stages; ++stage) {
    if (IsFinite(lanes.velocity[stage][lane])) continue;
    const bool is_close = step * InCells(lanes, lane, lanes.velocity[0][lane]) < kApproachCells;
    return is_close ? StopReason::kMissingData : Retry(lanes, lane, 0.5);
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
  for (int index = 0; index < 3; ++index) {
    const Axis& axis = setup_.lattice->axis(index);
    const double end = lanes.end[index][lane];
    if (end >= axis.low - axis.slack && end <= axis.high + axis.slack) continue;
    const double face = end < axis.low ? axis.low : axis.high;
    const double fraction = std::max((face - lanes.position[index][lane]) / chord[index], 0.0);
    if (fraction < first.fraction) first = {fraction, StopReason::kLeftDomain, index, face};
  }
  if (setup_.max_length == kInfinity) return first;
  const double length = std::hypot(chord[0], chord[1], chord[2]);
  const double fraction = std::min((setup_.max_length - lanes.length[lane]) / length, 1.0);
  return fraction < first.fraction ? Crossing{fraction, StopReason::kLengthReached} : first;
}

// Each try aims just past the limit. One that falls short is an ordinary step, and leaves a much
// shorter way for the next.
StopReason StepRules::Land(Lanes& lanes, int lane) const {
  const Vec3 chord = Chord(lanes, lane);
  const double cells = InCells(lanes, lane, chord);
  const Crossing crossing = FirstCrossing(lanes, lane);
  if (!std::isfinite(cells)) return Retry(lanes, lane, 0.5);
  if (crossing.reason == StopReason::kNone) return StopReason::kStepFailed;
  if ((1 - crossing.fraction) * cells > kLandingCells) {
    return Retry(lanes, lane, crossing.fraction + 0.5 * kLandingCells / cells);
  }
  if (crossing.fraction == 0) return crossing.reason;

  for (int index = 0; index < 3; ++index) {
    const Axis& axis = setup_.lattice->axis(index);
    double& position = lanes.position[index][lane];
    position = index == crossing.axis
                   ? crossing.face
                   : std::clamp(position + crossing.fraction * chord[index], axis.low, axis.high);
  }
  if (crossing.reason == StopReason::kReachedDestination && !setup_.lattice->frame().turned()) {
    // Rounding must not leave it a hair outside.
    for (int axis = 0; axis < 3; ++axis) {
      double& position = lanes.position[axis][lane];
      position =
          std::clamp(position, setup_.destination->low[axis], setup_.destination->high[axis]);
    }
  }
  lanes.age[lane] += crossing.fraction * lanes.step[lane];
  lanes.steps[lane] += 1;
  return crossing.reason;
}

}  // namespace sluice
