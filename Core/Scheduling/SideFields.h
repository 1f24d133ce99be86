// The fields that particles with physics sample beside the velocity: drifts and a diffusivity.
#pragma once

#include "Core/Geometry/Geometry.h"
#include "Core/Kernel/Physics/BodyLanes.h"
#include "Core/Kernel/Physics/PhysicsTerms.h"
#include "Core/Kernel/Physics/Surroundings.h"
#include "Core/Kernel/StepRules.h"

namespace sluice {

// Pages that a particle can wait for. Channel 0 is the velocity's; then come the drifts', and then
// the diffusivity's.
struct Channel {
  Pager* pager;
  PageSet pages;
};

// One drift, between two of its own time steps.
struct DriftTerms {
  const Geometry* geometry;
  Pager* pager;
  KernelSetup setup;  // It takes an age as the weight of the second time step.
  double factor;
  double length_ratio;  // The traced field's unit of length, in the drift's.
  // That weight is this at `time`, and grows from there.
  double time;
  double weight;
  double weight_per_time;
};

// For one interval, in which no drift has a time step.
struct SideFields {
  std::vector<DriftTerms> drifts;  // Those that have data then.
  std::optional<PageSet> diffusivity;
  bool is_isotropic = true;  // That array has one component, and not three.

  [[nodiscard]] std::vector<Channel> Channels(Pager& pager, const PageSet& velocity) const;
};

// One thread's kernels and windows for them.
class SideSampler final : public Surroundings {
 public:
  SideSampler(Pager& pager, const Geometry& geometry, BodyLanes& bodies)
      : geometry_(geometry), bodies_(bodies), window_(pager) {}

  // The windows must be clear. Both arguments must live until the interval ends.
  void Begin(const SideFields& fields, const PhysicsTerms& terms);
  // For any channel but 0.
  [[nodiscard]] PageWindow& window(size_t channel);

  // See LaneKernel. A lane is in at most one drift's kernel.
  [[nodiscard]] std::shared_ptr<const void> Park(int lane, int channel) const;
  void Enter(int lane, std::shared_ptr<const void> parked) { parked_[lane] = std::move(parked); }

  LaneMask SampleDrift(int stage, const LaneVectors& positions, const LaneValues& times,
                       LaneMask wanted, KernelReport& report) override;
  std::optional<Vec3> DiffusivityAt(const Place& place, int lane, Vec3* gradient,
                                    KernelReport& report) override;

 private:
  struct DriftKernel {
    std::unique_ptr<LaneKernel> kernel;
    std::unique_ptr<Lanes> lanes = std::make_unique<Lanes>();
  };

  // Returns whether the point may be in the drift's grid, and if so puts it into the lane.
  bool PlaceInDrift(size_t drift, int lane, const Vec3& position, double time);
  // Returns the lanes that lack a page.
  LaneMask AddDrift(size_t drift, int stage, KernelReport& report);
  [[nodiscard]] Vec3 ArrayAt(const PageRef& page, const Frames& frames, const Place& place) const;
  [[nodiscard]] double SlopeAlong(int axis, double length, const PageRef& page,
                                  const Frames& frames, const Place& place, double value) const;

  const Geometry& geometry_;
  BodyLanes& bodies_;
  const SideFields* fields_ = nullptr;
  const PhysicsTerms* terms_ = nullptr;
  PageWindow window_;  // The diffusivity's.
  std::vector<DriftKernel> kernels_;
  std::vector<const Geometry*> kernels_geometries_;
  std::array<std::shared_ptr<const void>, kLanes> parked_;
};

}  // namespace sluice
