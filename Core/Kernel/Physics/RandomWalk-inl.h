// Diffusion, as a random jump in each step.
#if defined(SLUICE_KERNEL_RANDOM_WALK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_RANDOM_WALK_INL_H
#undef SLUICE_KERNEL_RANDOM_WALK_INL_H
#else
#define SLUICE_KERNEL_RANDOM_WALK_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>

#include "Core/Kernel/Physics/Diffusion.h"
#include "Core/Kernel/Physics/Threefry.h"
#include "Core/Kernel/Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

// The numbers come from Threefry, with the particle's id and its count of steps as the counter. So
// they do not depend on who takes the step, or how often it is tried.
class RandomWalk {
 public:
  explicit RandomWalk(const KernelWork& work)
      : lanes_(work.lanes),
        bodies_(*work.bodies),
        terms_(*work.setup.physics),
        space_(*work.setup.space),
        end_(std::bit_width(work.lanes.occupied)),
        has_array_(terms_.options.has_diffusivity_array) {
    for (int axis = 0; axis < 3; ++axis) {
      diffuses_[axis] = (has_array_ || terms_.options.diffusivity[axis] > 0) &&
                        Transposed(terms_.to_move)[axis] != Vec3{};
      if (has_array_) continue;
      roots_[axis] = std::sqrt(terms_.options.diffusivity[axis]);
      bodies_.diffusivity[axis].fill(terms_.options.diffusivity[axis]);
      bodies_.gradient[axis].fill(0);
    }
  }

  [[nodiscard]] HWY_INLINE Mask KeepsMoving(size_t at) const {
    Values sum = All(0);
    for (int axis = 0; axis < 3; ++axis) {
      if (diffuses_[axis])
        sum = sum + Get(bodies_.diffusivity[axis], at) + hn::Abs(Get(bodies_.gradient[axis], at));
    }
    return sum > All(0);
  }

  // For an automatic step.
  [[nodiscard]] HWY_INLINE Values LongestStep(size_t at) const {
    Values rate = All(0);
    for (int axis = 0; axis < 3; ++axis) {
      if (!diffuses_[axis]) continue;
      const Values cells =
          Dot(All(Abs(Transposed(terms_.to_move)[axis])), Get(bodies_.cells_per_move, at));
      const Values spread = Get(bodies_.diffusivity[axis], at) * cells * All(kJumpRate);
      rate = hn::Max(rate, cells * hn::MulAdd(hn::Abs(Get(bodies_.gradient[axis], at)),
                                              All(kDriftRate), spread));
    }
    return All(1 / terms_.seconds) / rate;
  }

  // Milstein's step. Its mean is the drift down which a well-mixed cloud stays so, and it does not
  // carry a particle across a surface at which the diffusivity falls linearly to 0.
  void Jump(LaneMask fresh) {
    Draw();
    const Matrix3 ways = Transposed(terms_.to_move);
    const std::array<bool, 3> diffuses = diffuses_;
    const Vec3 roots = roots_;
    const bool has_array = has_array_;
    const Values twice = All(2 * terms_.seconds);
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values twice_time = twice * Get(lanes_.step, at);
      const Values root = hn::Sqrt(twice_time);
      Vectors jump = All(Vec3{});
      for (int axis = 0; axis < 3; ++axis) {
        if (!diffuses[axis]) continue;
        const Values noise = NoiseAt(axis, at);
        Values length = root * noise;
        if (has_array) {
          length = hn::MulAdd(All(0.25) * twice_time * Get(bodies_.gradient[axis], at),
                              hn::MulAdd(noise, noise, All(1)),
                              length * hn::Sqrt(Get(bodies_.diffusivity[axis], at)));
        } else {
          length = length * All(roots[axis]);
        }
        jump = Plus(jump, length, All(ways[axis]));
      }
      if (space_.is_globe) jump.y = jump.y - TowardsPole(jump.x, at);
      PutIf(MaskOf(fresh, at), jump, bodies_.jump, at);
    }
    ForEachLane(space_.map != nullptr ? fresh : 0, [&](int lane) {
      const Stretch stretch = space_.map->At(lanes_.position[0][lane], lanes_.position[1][lane]);
      Set(bodies_.jump, lane, stretch.ToMap(At(bodies_.jump, lane)));
    });
  }

  // The standard normal numbers of the last Jump: one for each axis, and one more.
  [[nodiscard]] Sample NoiseOf(int lane) const {
    return {noise_[0][lane], noise_[1][lane], noise_[2][lane], noise_[3][lane]};
  }

 private:
  // From twelve rounds on there is no known statistical flaw; the usual twenty only add a margin.
  static constexpr int kRounds = 13;
  // Floats are twice as fast, and reach 6.6 standard deviations.
  using Floats = hn::CappedTag<float, 16>;
  using Words = std::array<int32_t, kLanes>;
  using Normals = std::array<float, kLanes>;

  // How far a parallel bends away from the great circle that a jump to the east follows.
  [[nodiscard]] HWY_INLINE Values TowardsPole(Values east, size_t at) const {
    const Values latitude = Get(lanes_.position[1], at);
    const Values tangent = CosOfLatitude(All(90) - hn::Abs(latitude)) / CosOfLatitude(latitude);
    return hn::IfThenZeroElse(
        hn::Abs(latitude) > All(kPolarLatitude),
        All(kRadiansPerDegree / 2) * east * east * hn::CopySign(tangent, latitude));
  }

  [[nodiscard]] HWY_INLINE Values NoiseAt(int axis, size_t at) const {
    return hn::PromoteTo(Across(), hn::Load(hn::Rebind<float, Across>(), noise_[axis].data() + at));
  }

  // The loop is one that the compiler turns into vector instructions.
  HWY_NOINLINE void Draw() {
    alignas(64) std::array<Words, 4> words;
    const FourWords key{{terms_.options.random_seed, 0, 0, 0}};
    const std::array<uint64_t, kLanes> ids = bodies_.ids;
    const LaneValues steps = lanes_.steps;
    for (int lane = 0; lane < kLanes; ++lane) {
      // The low bits of this sum are the count.
      const auto count = std::bit_cast<uint64_t>(steps[lane] + 0x1p52);
      const FourWords counter{{static_cast<uint32_t>(ids[lane]),
                               static_cast<uint32_t>(ids[lane] >> 32), static_cast<uint32_t>(count),
                               static_cast<uint32_t>(count >> 32)}};
      const FourWords drawn = Threefry<kRounds>(counter, key);
      for (int word = 0; word < 4; ++word) words[word][lane] = static_cast<int32_t>(drawn[word]);
    }
    BoxMuller(words[0], words[1], noise_[0], &noise_[1]);
    if (diffuses_[2] || terms_.is_stepwise)
      BoxMuller(words[2], words[3], noise_[2], terms_.is_stepwise ? &noise_[3] : nullptr);
  }

  // Short loops let the processor work on several vectors at once.
  static HWY_INLINE void BoxMuller(const Words& radii, const Words& angles, Normals& first,
                                   Normals* second) {
    const Floats d;
    const auto real = [&](const Words& words, size_t at) HWY_ATTR {
      return hn::ConvertTo(d, hn::Load(hn::RebindToSigned<Floats>(), words.data() + at));
    };
    for (size_t at = 0; at < kLanes; at += hn::Lanes(d)) {
      const auto uniform =
          hn::MulAdd(hn::Abs(real(radii, at)), hn::Set(d, 0x1p-31F), hn::Set(d, 0x1p-32F));
      hn::Store(hn::Sqrt(hn::Abs(hn::Set(d, 2) * hn::Log(d, uniform))), d, first.data() + at);
    }
    for (size_t at = 0; at < kLanes; at += hn::Lanes(d)) {
      const auto radius = hn::Load(d, first.data() + at);
      const auto angle = real(angles, at) * hn::Set(d, std::numbers::pi_v<float> * 0x1p-31F);
      hn::Store(radius * hn::Sin(d, angle), d, first.data() + at);
      if (second != nullptr) hn::Store(radius * hn::Cos(d, angle), d, second->data() + at);
    }
  }

  alignas(64) std::array<Normals, 4> noise_{};
  const Lanes& lanes_;
  BodyLanes& bodies_;
  const PhysicsTerms& terms_;
  const Space& space_;
  size_t end_;  // Past the last occupied lane.
  bool has_array_;
  Vec3 roots_{};                    // Of a diffusivity that is constant.
  std::array<bool, 3> diffuses_{};  // Along each of the world's axes.
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
