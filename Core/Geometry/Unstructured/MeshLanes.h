// Samples a mesh for the kernel, one lane at a time. A particle is in another simplex at almost
// every step, so there is little that lanes could do together.
#pragma once

#include "Core/Geometry/Unstructured/MeshKernel.h"

namespace sluice {

// `position` and `time_weight` are those of the stage being sampled. See the Sampler concept.
class MeshLanes {
 public:
  MeshLanes(const KernelWork& work, MeshState& state, LaneVectors& position,
            const LaneValues& time_weight);

  LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report);
  LaneMask Check(LaneMask wanted, KernelReport& report);
  void Conclude(LaneMask accepted, LaneMask rejected);
  // In the simplex where the step ends.
  [[nodiscard]] double InCells(int lane, Vec3 move) const;

 private:
  [[nodiscard]] MeshWalk& WalkOf(int side, int lane) const { return state_.walks[side][lane]; }
  // Both return false if the lane lacks a page.
  bool FindStart(int lane, KernelReport& report);
  bool WalkOn(int stage, int lane, KernelReport& report);
  // The short way for a lane that is still in its simplex, in one mesh that does not move.
  bool Stays(int stage, int lane, Barycentric& at);

  [[nodiscard]] Sample SampleIn(const MeshWalk& walk, int lane, const Barycentric& at) const;
  [[nodiscard]] Sample SampleOf(int lane) const;
  [[nodiscard]] double RateOf(const MeshWalk& walk, int lane, Vec3 velocity,
                              const Vec3& motion) const;
  [[nodiscard]] double PeakRateOf(int lane) const;
  void FinishStep(int lane);
  [[nodiscard]] Location LocationOf(int lane) const;

  const KernelSetup& setup_;
  Lanes& lanes_;
  MeshState& state_;
  LaneVectors& position_;
  const LaneValues& time_weight_;
  std::array<MeshView, 2> views_;
  const MeshPlaces places_;
  const int sides_;
  const bool is_plain_;    // There is one mesh, and it does not move.
  const bool needs_rates_;  // Samples must say how many cells they cross in a unit of time.
};

}  // namespace sluice
