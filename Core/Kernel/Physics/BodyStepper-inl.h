// The steps of particles with physics: drift, settling, inertia, diffusion and walls.
#if defined(SLUICE_KERNEL_BODY_STEPPER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_BODY_STEPPER_INL_H
#undef SLUICE_KERNEL_BODY_STEPPER_INL_H
#else
#define SLUICE_KERNEL_BODY_STEPPER_INL_H
#endif

#include "Core/Kernel/Physics/Inertial-inl.h"
#include "Core/Kernel/Physics/RandomWalk-inl.h"
#include "Core/Kernel/Physics/Surroundings.h"
#include "Core/Kernel/Physics/Walls.h"
#include "Core/Kernel/StepParts-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// The motion makes a step's advance from the stages' *flow*: the fluid's velocity, with drift and
// settling. Diffusion adds a jump. Whether a step is too long is judged by the advance alone, so
// the jumps that are taken are as random as those that are drawn.
//
// As in the plain Stepper, each iteration computes all that it can anew for every lane. A lane that
// is *retrying* keeps its moves from an earlier one; see Attempt.
template <Motion ParticleMotion>
class BodyStepper : StepParts<AnySampler&> {
 public:
  BodyStepper(const KernelWork& work, AnySampler& sampler)
      : StepParts(work, sampler),
        motion_(work),
        walls_(work),
        work_(work),
        method_(TableauOf(setup_.integrator)),
        terms_(*setup_.physics),
        options_(terms_.options),
        bodies_(*work.bodies) {
    if (options_.Diffuses()) walk_.emplace(work);
    if (!is_automatic_) lanes_.reach.fill(0);
    ForEachLane(lanes_.occupied, [&](int lane) {
      if (bodies_.attempts[lane].phase != Phase::kFresh) retrying_ |= Bit(lane);
      if (At(bodies_.contact, lane) != Vec3{}) sliding_ |= Bit(lane);
    });
  }

  // Returns whether every lane can go on.
  bool Step(KernelReport& report) {
    const LaneMask resumed = lanes_.AllResumed();
    LaneMask moving = Start(lanes_.occupied & ~resumed, report);
    report.halted = moving & (ChooseStep() | lanes_.stopped);
    moving &= ~report.halted;
    if (trails_ != nullptr) Record(moving);
    if ((moving | resumed) == 0) return false;
    if (walk_) walk_->Jump((moving | resumed) & ~retrying_);
    if (sampler_.LooksAhead()) LookAhead(moving);
    for (int stage = 1; stage < method_.stages; ++stage)
      moving = LaterStage(stage, moving | lanes_.resumed[stage], report);
    moving |= lanes_.resumed[method_.stages];
    const LaneMask too_long = FindMoves(moving & ~retrying_);
    const LaneMask waiting = Reconsider(moving & retrying_, report);
    moving &= ~waiting;
    const LaneMask finite = FindEnds();
    lanes_.met_missing_data = lanes_.blocked = 0;
    if (setup_.checks_steps) moving = Check(method_.stages, moving, finite, report);
    report.missed[method_.stages] |= waiting;
    lanes_.resumed = {};
    Commit(moving, finite, too_long, report);
    return moving == lanes_.occupied && (report.rejected | report.finished) == 0;
  }

 private:
  using Phase = Attempt::Phase;

  // The diffusivity needs the start's cell. A lane that has waited for its page takes that first,
  // so that every page it is given moves it on.
  LaneMask Start(LaneMask wanted, KernelReport& report) {
    for (size_t at = 0; at < end_; at += Width())
      Put(Get(lanes_.position, at), sampler_.position, at);
    PlaceInTime(0);
    const LaneMask going = wanted & ~lanes_.stopped;
    LaneMask missed = SampleDrift(0, going, report);
    missed |= SampleDiffusivity(going & ~missed, report);
    if (space_.sea) KeepBelow(space_.sea->top_level, sampler_.position);
    missed |= sampler_.Evaluate(0, wanted & ~missed, report);
    Collect(0, wanted & ~missed);
    Measure(wanted & ~missed);
    ForEachLane(options_.has_diffusivity_array ? going & ~missed : 0, [&](int lane) {
      bodies_.attempts[lane].is_located =
          lanes_.location[lane].IsInCell() && !std::isnan(lanes_.velocity[0][lane][0]);
    });
    report.missed[0] = missed | SampleDiffusivity(going & ~missed, report);
    return wanted & ~report.missed[0];
  }

  // Prefetches the cells in which the next step will end, if it jumps no farther.
  void LookAhead(LaneMask moving) {
    const LaneVectors& slopes = motion_.SlopesAtStart(slopes_[0]);
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Vectors jumped = Get(lanes_.position, at) + Get(bodies_.jump, at);
      Put(Plus(jumped, All(2) * SignedStep(at), Get(slopes, at)), sampler_.position, at);
    }
    sampler_.Prefetch(moving);
  }

  LaneMask LaterStage(int stage, LaneMask present, KernelReport& report) {
    const LaneMask probing = stage == 1 ? InPhase(present, Phase::kProbing) : 0;
    Place(stage, probing);
    PlaceInTime(method_.times[stage]);
    // A wall that moves is at a probe only when the step meets it.
    ForEachLane(setup_.is_blended ? probing : 0, [&](int lane) {
      sampler_.time_weight[lane] += (bodies_.attempts[lane].wall.fraction - method_.times[stage]) *
                                    lanes_.step[lane] * setup_.weight_per_age;
    });
    LaneMask missed = SampleDrift(stage, present & ~retrying_, report);
    if (space_.sea) KeepBelow(space_.sea->top_level, sampler_.position);
    const LaneMask wanted = ((present & ~retrying_) | probing) & ~missed;
    missed |= sampler_.Evaluate(stage, wanted, report);
    Collect(stage, wanted & ~missed);
    report.missed[stage] = missed;
    return present & ~missed;
  }

  [[nodiscard]] LaneMask InPhase(LaneMask lanes, Phase phase) const {
    LaneMask found = 0;
    ForEachLane(lanes & retrying_, [&](int lane) {
      if (bodies_.attempts[lane].phase == phase) found |= Bit(lane);
    });
    return found;
  }

  // Calls use(at, the sum of the first `stages` slopes with these weights). Most stages take a
  // single slope, and get a loop that need not look at the others.
  template <class Use>
  HWY_INLINE void Combine(const Tableau::Row& weights, int stages, const Use& use) const {
    const int first = std::ranges::find_if(weights, std::identity()) - weights.begin();
    const Values weight = All(weights[first]);
    const LaneVectors& slopes = slopes_[first];
    if (first == stages - 1) {
      for (size_t at = 0, end = end_; at < end; at += Width()) use(at, weight * Get(slopes, at));
      return;
    }
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      Vectors sum = weight * Get(slopes, at);
      for (int stage = first + 1; stage < stages; ++stage)
        sum = Plus(sum, All(weights[stage]), Get(slopes_[stage], at));
      use(at, sum);
    }
  }

  void Place(int stage, LaneMask probing) {
    const Lanes& lanes = lanes_;
    LaneVectors& points = sampler_.position;
    const auto step = [&](size_t at)
                          HWY_ATTR { return Get(lanes.step, at) * Get(lanes.direction, at); };
    if (!ParticleMotion::kBends && (sliding_ | retrying_) == 0 && !space_.is_globe) {
      return Combine(method_.mix[stage], stage, [&](size_t at, const Vectors& slope) HWY_ATTR {
        Put(Get(lanes.position, at) + step(at) * slope, points, at);
      });
    }
    Combine(method_.mix[stage], stage,
            [&](size_t at, const Vectors& slope) HWY_ATTR { Put(step(at) * slope, points, at); });
    motion_.Bend(method_, stage, slopes_[0], points);
    ForEachLane(sliding_,
                [&](int lane) { Set(points, lane, walls_.AlongContact(lane, At(points, lane))); });
    ForEachLane(retrying_, [&](int lane) {
      Set(points, lane, (probing & Bit(lane)) != 0 ? walls_.MoveToWall(lane) : Vec3{});
    });
    if (space_.is_globe) return charts_->Leave(points);
    for (size_t at = 0, end = end_; at < end; at += Width())
      Put(Get(lanes.position, at) + Get(points, at), points, at);
  }

  LaneMask SampleDrift(int stage, LaneMask wanted, KernelReport& report) {
    if (!options_.has_drift) return 0;
    alignas(64) LaneValues times;
    for (size_t at = 0; at < end_; at += Width()) {
      Values age = Get(lanes_.age, at);
      if (stage > 0) age = hn::MulAdd(All(method_.times[stage]), Get(lanes_.step, at), age);
      Put(hn::MulAdd(Get(lanes_.direction, at), age, Get(bodies_.release_time, at)), times, at);
    }
    return work_.surroundings->SampleDrift(stage, sampler_.position, times, wanted, report);
  }

  LaneMask SampleDiffusivity(LaneMask wanted, KernelReport& report) {
    LaneMask missed = 0;
    ForEachLane(options_.has_diffusivity_array ? wanted : 0, [&](int lane) {
      Attempt& attempt = bodies_.attempts[lane];
      if (!attempt.is_located || attempt.has_diffusivity) return;
      Vec3 gradient{};
      const std::optional<Vec3> value = work_.surroundings->DiffusivityAt(
          {At(lanes_.position, lane), lanes_.location[lane], sampler_.time_weight[lane]}, lane,
          terms_.is_stepwise ? nullptr : &gradient, report);
      attempt.has_diffusivity = value.has_value();
      if (!value) missed |= Bit(lane);
      Set(bodies_.diffusivity, lane, value.value_or(Vec3{}));
      Set(bodies_.gradient, lane, gradient);
    });
    return missed;
  }

  // Makes a stage's slopes. One that has landed on missing data goes on as the stage before it, and
  // it is left to the step's chord to find the shore.
  void Collect(int stage, LaneMask sampled) {
    const LaneMask lacking = Unpack(stage) & sampled;
    if (stage > 0 && lacking != 0) {
      ForEachLane(lacking, [&](int lane) {
        lanes_.velocity[stage][lane] = lanes_.velocity[stage - 1][lane];
      });
      Unpack(stage);
    }
    if (stage == 0) {
      sampler_.KeepScale(extra_);
      motion_.Begin(sampled, flow_);
    } else if (is_automatic_) {
      NoteReach(stage);
    }
    if (space_.map != nullptr) ApplyMapScale(stage, slopes_[stage]);
    if (space_.is_globe) ChartSlopes(stage, slopes_[stage]);
  }

  // Returns the lanes whose samples are NaN.
  LaneMask Unpack(int stage) {
    const Vectors down = All(terms_.down);
    const Vectors scale = All(space_.velocity_scale);
    const bool has_drift = options_.has_drift;
    const bool settles = options_.Settles();
    const bool is_automatic = is_automatic_;
    const Lanes& lanes = lanes_;
    Values sum = All(0);
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      Vectors flow;
      Values extra;
      hn::LoadInterleaved4(Across(), lanes.velocity[stage][at].data(), flow.x, flow.y, flow.z,
                           extra);
      sum = sum + (flow.x + flow.y + flow.z);
      Put(extra, extra_, at);
      if (is_automatic) Put(Scaled(scale, flow), fluid_, at);
      if (has_drift) flow = flow + Get(bodies_.drift[stage], at);
      if (settles) flow = Plus(flow, Get(bodies_.settling_velocity, at), down);
      if (stage == 0) Put(flow, flow_, at);
      Put(Scaled(scale, flow), slopes_[stage], at);
    }
    if (hn::AllFalse(Across(), hn::IsNaN(sum))) return 0;
    LaneMask lacking = 0;
    ForEachLane(lanes.occupied, [&](int lane) {
      if (std::isnan(sluice::Dot(FirstThree(lanes.velocity[stage][lane]), {1, 1, 1})))
        lacking |= Bit(lane);
    });
    return lacking;
  }

  void NoteReach(int stage) {
    alignas(64) LaneValues rates;
    sampler_.CellsPerTime(fluid_, extra_, rates);
    for (size_t at = 0; at < end_; at += Width()) {
      Values rate = Get(rates, at);
      if (options_.has_drift) {
        const Vectors change = Get(bodies_.drift[stage], at) - Get(bodies_.drift[0], at);
        const Vectors cells = Scaled(Get(bodies_.cells_per_move, at), All(space_.velocity_scale));
        rate = rate + LargestSize(Scaled(cells, change));
      }
      const Values earlier = stage == 1 ? All(0) : Get(lanes_.reach, at);
      Put(hn::Max(earlier, rate * Get(lanes_.step, at)), lanes_.reach, at);
    }
  }

  // The cells in a move of 1 along each axis, where the sampler is.
  void MeasureAxes(LaneMask lanes, LaneVectors& cells_per_move) {
    alignas(64) LaneValues cells;
    for (int axis = 0; axis < 3; ++axis) {
      cells.fill(0);
      for (size_t at = 0; at < end_; at += Width()) Put(All(kIdentity[axis]), offsets_, at);
      if (!terms_.is_flat[axis]) sampler_.InCells(offsets_, cells);
      for (size_t at = 0; at < end_; at += Width())
        PutIf(MaskOf(lanes, at), Get(cells, at), cells_per_move[axis], at);
    }
  }

  // Keeps what only the start's cell can tell, as a lane that waits for a page will have left it.
  void Measure(LaneMask starting) {
    if (options_.has_diffusivity_array || (is_automatic_ && (walk_ || options_.has_drift)))
      MeasureAxes(starting, bodies_.cells_per_move);
    if (!is_automatic_) return;
    alignas(64) LaneValues rates;
    alignas(64) LaneValues own{};
    sampler_.PeakRate(rates);
    if (options_.has_drift || options_.Settles()) {
      for (size_t at = 0; at < end_; at += Width())
        Put(Scaled(All(space_.velocity_scale), Get(flow_, at)) - Get(fluid_, at), offsets_, at);
      sampler_.InCells(offsets_, own);
    }
    for (size_t at = 0; at < end_; at += Width()) {
      Values rate = Get(rates, at) + Get(own, at);
      if (space_.map != nullptr) rate = rate * Get(map_factor_, at);
      if (options_.has_drift) rate = hn::Max(rate, Get(bodies_.drift_rate, at));
      Put(hn::Max(rate, LargestSize(Scaled(All(terms_.drift_cells_per_move), Get(slopes_[0], at)))),
          rates, at);
    }
    motion_.AddRates(sampler_, setup_.step_cells, rates);
    for (size_t at = 0; at < end_; at += Width())
      PutIf(MaskOf(starting, at), Get(rates, at), bodies_.rate, at);
  }

  // Returns the lanes that cannot take a step.
  LaneMask ChooseStep() {
    LaneMask able = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      Values usual = All(setup_.step_size);
      if (is_automatic_) usual = All(setup_.step_cells) / Get(bodies_.rate, at);
      Put(usual, usual_, at);
      if (is_automatic_ && walk_) usual = hn::Min(usual, walk_->LongestStep(at));
      const Values speed_squared = Dot(Get(flow_, at), Get(flow_, at));
      Mask moves = motion_.KeepsMoving(speed_squared, at);
      if (walk_) moves = hn::Or(moves, walk_->KeepsMoving(at));
      able |= BitsOf(hn::And(moves, SetStep(usual, speed_squared, at)), at);
    }
    return ~able;
  }

  // Returns the lanes whose motion needs a shorter step, of their `next_limit`.
  LaneMask FindMoves(LaneMask fresh) {
    alignas(64) LaneVectors mean;
    Combine(method_.weights, method_.stages,
            [&](size_t at, const Vectors& slope) HWY_ATTR { Put(slope, mean, at); });
    if (ParticleMotion::kBends) {
      Combine(method_.end_weights, method_.stages,
              [&](size_t at, const Vectors& slope) HWY_ATTR { Put(slope, offsets_, at); });
    }
    ForEachLane(is_automatic_ ? retrying_ : 0, [&](int lane) { lanes_.reach[lane] = 0; });
    if (ParticleMotion::kBends || is_automatic_ || setup_.follows_error) {
      for (size_t at = 0; at < end_; at += Width())
        PutIf(MaskOf(fresh, at), All(kInfinity), bodies_.next_limit, at);
    }
    const LaneMask too_long = motion_.Advance({slopes_[0], mean, offsets_}, fresh, moves_);
    ForEachLane(retrying_, [&](int lane) { Set(moves_, lane, At(bodies_.advance, lane)); });
    bodies_.advance = moves_;
    return too_long;
  }

  // Returns the lanes that lack a page.
  LaneMask Reconsider(LaneMask lanes, KernelReport& report) {
    ForEachLane(InPhase(lanes, Phase::kProbing), [&](int lane) { walls_.TurnOrLeave(lane); });
    const LaneMask weighing = InPhase(lanes, Phase::kWeighing);
    if (weighing == 0) return 0;
    PlaceInTime(0);
    LaneMask missed = 0;
    ForEachLane(weighing, [&](int lane) {
      Attempt& attempt = bodies_.attempts[lane];
      const std::optional<Vec3> there = work_.surroundings->DiffusivityAt(
          {attempt.end, attempt.end_location, sampler_.time_weight[lane]}, lane, nullptr, report);
      if (!there) {
        missed |= Bit(lane);
        return;
      }
      attempt.phase = Phase::kTurned;
      attempt.is_weighed = true;
      if (!AcceptsJump(work_, lane, *there, walk_->NoiseOf(lane))) Set(bodies_.jump, lane, {});
    });
    return missed;
  }

  // Returns the lanes whose moves are finite.
  LaneMask FindEnds() {
    LaneMask finite = 0;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Vectors move = Get(bodies_.advance, at) + Get(bodies_.jump, at);
      const Values squared = Dot(move, move);
      Put(move, moves_, at);
      Put(space_.is_globe ? move : Get(lanes_.position, at) + move, lanes_.end, at);
      if (setup_.measures_length) Put(hn::Sqrt(squared), lanes_.chord, at);
      finite |= BitsOf(squared < All(kInfinity), at);
    }
    if (!space_.IsEuclidean() || space_.sea) PlaceEnds();
    return finite;
  }

  // Lowers the limits on the next tries. Returns the steps that are too long for the flow.
  LaneMask LimitSteps() {
    alignas(64) LaneValues errors;
    if (setup_.follows_error) {
      Combine(method_.error_weights, method_.stages,
              [&](size_t at, const Vectors& slope) HWY_ATTR { Put(slope, offsets_, at); });
      sampler_.InCells(offsets_, errors);
    }
    LaneMask too_long = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      Values excess = control_.OfReach(at);
      if (setup_.follows_error) {
        const Values cells = Get(lanes_.step, at) * Get(errors, at);
        const StepSigns signs{Get(slopes_[0], at), Get(slopes_[method_.latest_stage], at),
                              Get(offsets_, at),   cells,
                              Get(usual_, at),     All(0),
                              MaskOf(0, at)};
        excess =
            is_automatic_ ? control_.OfAutomaticStep(method_, signs, at) : control_.OfError(cells);
      }
      PutIf(MaskOf(~retrying_, at),
            hn::Min(control_.NextLimit(excess, at), Get(bodies_.next_limit, at)),
            bodies_.next_limit, at);
      too_long |= BitsOf(StepControl::IsTooLong(excess), at);
    }
    return too_long & ~retrying_;
  }

  [[nodiscard]] LaneMask FindObstructedSteps() const {
    LaneMask obstructed = lanes_.met_missing_data | lanes_.blocked;
    for (size_t at = 0; at < end_; at += Width()) {
      obstructed |= BitsOf(hn::Not(EndsWithinWalls(at)), at);
      if (walls_.watches_surface()) {
        obstructed |=
            BitsOf(Get(lanes_.end[2], at) < Get(lanes_.position[2], at) + Get(moves_[2], at), at);
      }
    }
    return obstructed;
  }

  // Returns the lanes whose attempts go on, and adds those that start afresh to `shortened`.
  LaneMask MeetWalls(LaneMask lanes, LaneMask& shortened) {
    if (lanes == 0) return 0;
    alignas(64) LaneVectors cells_per_move{};
    MeasureAxes(lanes, cells_per_move);
    LaneMask going_on = 0;
    ForEachLane(lanes, [&](int lane) {
      const Walls::Verdict verdict = walls_.Meet(lane, At(cells_per_move, lane));
      if (verdict == Walls::Verdict::kTryAgain) going_on |= Bit(lane);
      if (verdict == Walls::Verdict::kShorten) shortened |= Bit(lane);
    });
    return going_on;
  }

  void Commit(LaneMask moving, LaneMask finite, LaneMask too_long, KernelReport& report) {
    LaneMask sound = 0;
    for (size_t at = 0; at < end_; at += Width())
      sound |= moving & finite & BitsOf(NewAge(at) > Get(lanes_.age, at), at);
    if (is_automatic_ || setup_.follows_error) too_long |= LimitSteps();
    LaneMask shortened = sound & too_long;
    ForEachLane(shortened, [&](int lane) {
      lanes_.step_limit[lane] = bodies_.next_limit[lane];
      bodies_.drag[lane] = 0;
    });
    const LaneMask obstructed = sound & ~too_long & FindObstructedSteps();
    lanes_.met_missing_data &= sound;
    const LaneMask turned = MeetWalls(obstructed, shortened);
    const LaneMask clear = sound & ~too_long & ~obstructed;
    LaneMask weighing = 0;
    ForEachLane(terms_.is_stepwise ? clear : 0, [&](int lane) {
      if (!bodies_.attempts[lane].is_weighed) weighing |= Bit(lane);
    });
    const LaneMask accepted = Accept(clear & ~weighing, report);
    report.rejected = moving & ~(accepted | turned | weighing | shortened);
    sampler_.Conclude(accepted, moving & ~accepted);
    if ((report.rejected | report.finished) != 0) MeasureSteps();
    ForEachLane(weighing, [&](int lane) {
      Attempt& attempt = bodies_.attempts[lane];
      attempt.phase = Phase::kWeighing;
      attempt.end = At(lanes_.end, lane);
      attempt.end_location = lanes_.end_location[lane];
    });
    EndAttempts(moving & ~(turned | weighing), accepted);
    retrying_ |= turned | weighing;
  }

  LaneMask Accept(LaneMask clear, KernelReport& report) {
    LaneMask accepted = 0;
    for (size_t at = 0; at < end_; at += Width()) {
      Values length = Get(lanes_.length, at);
      const Mask good = hn::And(MaskOf(clear, at), MeetsNoLimit(at, length));
      if (space_.is_sea) Put(Get(lanes_.end[2], at) - Get(lanes_.position[2], at), moves_[2], at);
      motion_.Accept(good, at);
      accepted |= Count(good, length, Get(bodies_.next_limit, at), at, report);
    }
    return accepted;
  }

  // For StepRules. A diffusing particle that meets missing data stops where it is.
  void MeasureSteps() {
    sampler_.InCells(moves_, lanes_.cells);
    for (size_t at = 0; at < end_; at += Width())
      Put(walk_ ? All(0) : Get(lanes_.cells, at) / Get(lanes_.step, at), lanes_.start_rate, at);
  }

  void EndAttempts(LaneMask ended, LaneMask accepted) {
    ForEachLane(accepted & (retrying_ | sliding_), [&](int lane) {
      const Vec3& contact = bodies_.attempts[lane].contact;
      Set(bodies_.contact, lane, contact);
      sliding_ = contact != Vec3{} ? sliding_ | Bit(lane) : sliding_ & ~Bit(lane);
    });
    const bool all_have_state = options_.has_drift || options_.has_diffusivity_array;
    ForEachLane(all_have_state ? ended : ended & retrying_,
                [&](int lane) { bodies_.attempts[lane] = {}; });
    retrying_ &= ~ended;
  }

  ParticleMotion motion_;
  alignas(64) std::array<LaneVectors, kMaxStages> slopes_;
  alignas(64) LaneVectors flow_;     // At the start, in the unit that is stored.
  alignas(64) LaneVectors fluid_;    // The slopes of the fluid alone, at the last stage.
  alignas(64) LaneValues extra_;     // Of that stage's samples.
  alignas(64) LaneVectors offsets_;  // For any use within one call.
  alignas(64) LaneVectors moves_;
  std::optional<RandomWalk> walk_;
  Walls walls_;
  const KernelWork& work_;
  const Tableau& method_;
  const PhysicsTerms& terms_;
  const PhysicsOptions& options_;
  BodyLanes& bodies_;
  LaneMask retrying_ = 0;
  LaneMask sliding_ = 0;  // They have a contact.
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
