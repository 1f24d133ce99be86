// Particles that lag behind the fluid: drag, gravity and buoyancy.
#if defined(SLUICE_KERNEL_INERTIAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_INERTIAL_INL_H
#undef SLUICE_KERNEL_INERTIAL_INL_H
#else
#define SLUICE_KERNEL_INERTIAL_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include "Core/Kernel/Motion-inl.h"
#include "Core/Kernel/Physics/BodyLanes.h"
#include "Core/Kernel/Physics/PhysicsTerms.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// dv/dt = rate (u - v) + g is solved exactly for a rate that is constant over the step, and a fluid
// velocity u that is the parabola through the stages' samples: exponential time differencing, after
// Cox and Matthews (2002). It is stable at any rate, and as the rate grows it becomes the plain
// Runge-Kutta step. A rate that depends on the slip is taken at the step's mean slip.
//
// Inside, velocities are slopes: moves for a unit of time.
class Inertial {
 public:
  static constexpr bool kBends = true;

  explicit Inertial(const KernelWork& work)
      : massless_(work),
        lanes_(work.lanes),
        bodies_(*work.bodies),
        terms_(*work.setup.physics),
        space_(*work.setup.space),
        end_(std::bit_width(work.lanes.occupied)),
        is_linear_(terms_.options.drag == DragLaw::kStokes) {}

  [[nodiscard]] HWY_INLINE Mask KeepsMoving(Values speed_squared, size_t at) const {
    const Vectors own = Get(bodies_.velocity, at);
    const Vectors pull = Get(gravity_, at);
    return hn::Or(massless_.KeepsMoving(hn::Max(speed_squared, Dot(own, own)), at),
                  Dot(pull, pull) > All(0));
  }

  HWY_INLINE void Accept(Mask accepted, size_t at) {
    massless_.Accept(accepted, at);
    PutIf(accepted, Get(bodies_.end_velocity, at), bodies_.velocity, at);
    PutIf(accepted, Get(bodies_.end_drag, at), bodies_.drag, at);
  }

  void Begin(LaneMask starting, const LaneVectors& flow) {
    LaneMask unknown = 0;
    for (size_t at = 0; at < end_; at += Width())
      unknown |= BitsOf(Get(bodies_.drag, at) == All(0), at);
    ForEachLane(starting & unknown, [&](int lane) { StartAfresh(lane, At(flow, lane)); });
    const Vectors scale = All(space_.velocity_scale);
    const Vectors pull = All(terms_.seconds * Scaled(space_.velocity_scale, terms_.gravity));
    for (size_t at = 0; at < end_; at += Width()) {
      Put(Scaled(scale, Get(bodies_.velocity, at)), slope_, at);
      Put(Get(bodies_.weight, at) * pull, gravity_, at);
      Put(Get(bodies_.drag, at) * StokesRate(at), rate_, at);
    }
    ForEachLane(space_.map != nullptr ? lanes_.occupied : 0, [&](int lane) {
      for (LaneVectors* vectors : {&slope_, &gravity_})
        Set(*vectors, lane, StretchAt(lane).ToMap(At(*vectors, lane)));
    });
    share_ = 0;
  }

  [[nodiscard]] const LaneVectors& SlopesAtStart(const LaneVectors& /*first*/) const {
    return slope_;
  }

  // Gravity adds at most the terminal speed, and at most what a fall through the step would give.
  void AddRates(AnySampler& sampler, double cells_per_step, LaneValues& rates) const {
    alignas(64) LaneValues own;
    alignas(64) LaneValues pull{};
    sampler.InCells(slope_, own);
    if (terms_.gravity != Vec3{}) sampler.InCells(gravity_, pull);
    for (size_t at = 0; at < end_; at += Width()) {
      const Values fall = hn::Min(Get(pull, at) / Get(rate_, at),
                                  hn::Sqrt(Get(pull, at) * All(cells_per_step / 2)));
      Put(hn::Max(hn::Max(Get(rates, at), Get(own, at)), fall), rates, at);
    }
  }

  // The fluid's velocity is taken to change steadily, from the first slope through the stage's mix.
  void Bend(const Tableau& method, int stage, const LaneVectors& first, LaneVectors& offsets) {
    const double share = method.times[stage];
    double moment = 0;
    for (int earlier = 0; earlier < stage; ++earlier)
      moment += method.mix[stage][earlier] * method.times[earlier];
    const Values lean = All(moment > 0 ? share * share / moment : 0);
    KeepWeights(share);
    for (size_t at = 0; at < end_; at += Width()) {
      const Values time = All(share) * Get(lanes_.step, at);
      const Values second = Get(weights_[2], at);
      const Values lag = lean * hn::NegMulAdd(All(0.5), second, Get(weights_[3], at));
      const Vectors mixed = Get(offsets, at);
      const Vectors change = Plus(mixed, hn::Neg(time), Get(first, at));
      const Vectors carried = (time * Get(rate_, at)) * Plus(second * mixed, lag, change);
      const Vectors coasted = Plus(carried, time * Get(weights_[1], at), Get(slope_, at));
      Put(Plus(coasted, time * time * second, Get(gravity_, at)), offsets, at);
    }
  }

  LaneMask Advance(const StepFlow& flow, LaneMask fresh, LaneVectors& moves) {
    KeepWeights(1);
    alignas(64) LaneValues drags = bodies_.drag;
    const LaneMask too_long = is_linear_ ? 0 : FindDrags(flow, fresh, drags);
    const Vectors per_scale = PerScale();
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Mask is_fresh = MaskOf(fresh, at);
      const Parabola fluid = Fit(flow, at);
      Put(Get(lanes_.step, at) * MeanSlope(fluid, at), moves, at);
      PutIf(is_fresh, Scaled(per_scale, EndSlope(fluid, at)), bodies_.end_velocity, at);
      PutIf(is_fresh, Get(drags, at), bodies_.end_drag, at);
    }
    ForEachLane(space_.map != nullptr ? fresh : 0, [&](int lane) {
      Set(bodies_.end_velocity, lane, StretchAt(lane).ToGround(At(bodies_.end_velocity, lane)));
    });
    return too_long & fresh;
  }

 private:
  // The drag may differ by this share from that of the step before.
  static constexpr double kMostChange = 0.04;
  // Schiller and Naumann's factor on Stokes' drag, and Newton's constant coefficient above it.
  static constexpr double kFactor = 0.15;
  static constexpr double kPower = 0.687;
  static constexpr double kNewtonPerReynolds = 0.44 / 24;

  // The functions phi_k(-z) = sum of (-z)^n / (n + k)!, for k from 0 to 4.
  using Weights = std::array<Values, 5>;
  // In the share of the step that has passed.
  using Parabola = std::array<Vectors, 3>;

  static HWY_INLINE Weights WeightsOf(Values z) {
    static constexpr auto kPerFactorial = [] {
      std::array<double, 15> terms{1};
      for (size_t n = 1; n < terms.size(); ++n) terms[n] = terms[n - 1] / static_cast<double>(n);
      return terms;
    }();
    // Each recurrence would lose digits in the other's range.
    const Mask is_small = z < All(0.5);
    Weights small{};
    if (!hn::AllFalse(Across(), is_small)) {
      Values sum = All(kPerFactorial.back());
      for (int n = kPerFactorial.size() - 2; n >= 0; --n) {
        sum = hn::NegMulAdd(z, sum, All(kPerFactorial[n]));
        if (n < 5) small[n] = sum;
      }
      if (hn::AllTrue(Across(), is_small)) return small;
    }
    const Values per_z = All(1) / z;
    Values large = hn::Exp(Across(), hn::Neg(hn::Min(z, All(700))));
    for (int k = 0; k < 5; ++k) {
      small[k] = hn::IfThenElse(is_small, small[k], large);
      large = (All(kPerFactorial[k]) - large) * per_z;
    }
    return small;
  }

  HWY_INLINE void KeepWeights(double share) {
    if (std::exchange(share_, share) == share) return;
    for (size_t at = 0; at < end_; at += Width()) {
      const Weights weights = WeightsOf(All(share) * Get(lanes_.step, at) * Get(rate_, at));
      for (size_t k = 0; k < weights.size(); ++k) Put(weights[k], weights_[k], at);
    }
  }

  static HWY_INLINE Parabola Fit(const StepFlow& flow, size_t at) {
    const Vectors first = Get(flow.first, at);
    const Vectors change = Get(flow.last, at) - first;
    const Vectors bend = Plus(All(3) * change, All(-6), Get(flow.mean, at) - first);
    return {first, change - bend, bend};
  }

  // With k of 0 this is the slope at the step's end, and with 1 the mean slope.
  [[nodiscard]] HWY_INLINE Vectors Solve(int k, const Parabola& fluid, size_t at) const {
    const Values step = Get(lanes_.step, at);
    const Values decay = step * Get(rate_, at);
    const auto weight = [&](int more) HWY_ATTR { return Get(weights_[k + more], at); };
    Vectors sum = Plus(weight(0) * Get(slope_, at), step * weight(1), Get(gravity_, at));
    sum = Plus(sum, decay * weight(1), fluid[0]);
    sum = Plus(sum, decay * weight(2), fluid[1]);
    return Plus(sum, All(2) * decay * weight(3), fluid[2]);
  }
  [[nodiscard]] HWY_INLINE Vectors EndSlope(const Parabola& fluid, size_t at) const {
    return Solve(0, fluid, at);
  }
  [[nodiscard]] HWY_INLINE Vectors MeanSlope(const Parabola& fluid, size_t at) const {
    return Solve(1, fluid, at);
  }

  // Takes one of Newton's steps, from the last drags towards those that agree with the slip that
  // they cause, and sets the rates and weights for them. Returns the lanes whose steps are too
  // long. Short loops let the processor work on several vectors at once, and the power needs only
  // floats.
  LaneMask FindDrags(const StepFlow& flow, LaneMask fresh, LaneValues& drags) {
    const hn::Rebind<float, Across> narrow;
    const Vectors per_scale = PerScale();
    alignas(64) LaneValues reynolds;
    alignas(64) std::array<float, kLanes> powers{};
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Vectors slip = Scaled(per_scale, MeanSlope(Fit(flow, at), at) - Get(flow.mean, at));
      const Values number = hn::Sqrt(Dot(slip, slip)) * Get(bodies_.reynolds_per_speed, at);
      Put(number, reynolds, at);
      hn::Store(hn::DemoteTo(narrow, Bound(number, All(1e-30), All(1e30))), narrow, &powers[at]);
    }
    const hn::CappedTag<float, 16> d;
    for (size_t at = 0; at < kLanes; at += hn::Lanes(d))
      hn::Store(hn::Set(d, kPower) * hn::Log(d, hn::Load(d, &powers[at])), d, &powers[at]);
    for (size_t at = 0; at < kLanes; at += hn::Lanes(d))
      hn::Store(hn::Exp(d, hn::Load(d, &powers[at])), d, &powers[at]);

    LaneMask too_long = 0;
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values excess = All(kFactor) * hn::PromoteTo(Across(), hn::Load(narrow, &powers[at]));
      const Values newtons = All(kNewtonPerReynolds) * Get(reynolds, at);
      const Values called_for = hn::Max(All(1) + excess, newtons);
      const Values growth = hn::IfThenElse(called_for > newtons, All(kPower) * excess, newtons);
      const Values last = Get(bodies_.drag, at);
      const Values drag = last + (called_for - last) * last /
                                     hn::MulAdd(growth, All(1) - Get(weights_[1], at), last);
      too_long |= LimitSteps(drag, MaskOf(fresh, at), at);
      Put(drag, drags, at);
      Put(drag * StokesRate(at), rate_, at);
    }
    share_ = 0;
    KeepWeights(1);
    return too_long;
  }

  // Sets the limit for the next try or the next step. Returns the lanes that must try again.
  HWY_INLINE LaneMask LimitSteps(Values drag, Mask is_fresh, size_t at) {
    const Values last = Get(bodies_.drag, at);
    const Values room = All(kMostChange) * last / hn::Abs(drag - last);
    const Mask is_too_long = room < All(1);
    const Values factor =
        hn::IfThenElse(is_too_long, Bound(All(0.5) * room, All(0.1), All(0.5)), All(0.7) * room);
    const Values limit = Bound(factor, All(0.1), All(kInfinity)) * Get(lanes_.step, at);
    PutIf(is_fresh, hn::Min(limit, Get(bodies_.next_limit, at)), bodies_.next_limit, at);
    return BitsOf(is_too_long, at);
  }

  void StartAfresh(int lane, const Vec3& flow) {
    if (std::isnan(bodies_.velocity[0][lane])) Set(bodies_.velocity, lane, flow);
    const double slip = Norm(At(bodies_.velocity, lane) - flow);
    if (std::isnan(slip)) return;
    const double reynolds = is_linear_ ? 0 : slip * bodies_.reynolds_per_speed[lane];
    bodies_.drag[lane] =
        std::max(1 + kFactor * std::pow(reynolds, kPower), kNewtonPerReynolds * reynolds);
  }

  [[nodiscard]] HWY_INLINE Values StokesRate(size_t at) const {
    return Get(bodies_.stokes_rate, at) * All(terms_.seconds);
  }
  [[nodiscard]] HWY_INLINE Vectors PerScale() const {
    const Vec3& scale = space_.velocity_scale;
    return All(Vec3{1 / scale[0], 1 / scale[1], 1 / scale[2]});
  }
  [[nodiscard]] Stretch StretchAt(int lane) const {
    return space_.map->At(lanes_.position[0][lane], lanes_.position[1][lane]);
  }

  alignas(64) LaneVectors slope_;    // At the start.
  alignas(64) LaneVectors gravity_;  // Less buoyancy.
  alignas(64) LaneValues rate_;      // With the drag of the step before.
  alignas(64) std::array<LaneValues, 5> weights_;
  double share_ = 0;  // Of the step, that the weights are for.
  Massless massless_;
  const Lanes& lanes_;
  BodyLanes& bodies_;
  const PhysicsTerms& terms_;
  const Space& space_;
  size_t end_;  // Past the last occupied lane.
  bool is_linear_;
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
