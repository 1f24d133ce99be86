// What the mesh kernel adds for a layered mesh. Particles walk through it as seen from above, and
// are then sampled at their heights.
#pragma once

#include "Core/Geometry/Unstructured/MeshKernel.h"

namespace sluice {

class ColumnLanes {
 public:
  ColumnLanes(const KernelWork& work, MeshState& state, LaneVectors& position,
              const LaneValues& time_weight)
      : setup_(work.setup),
        lanes_(work.lanes),
        state_(state),
        position_(position),
        time_weight_(time_weight) {}

  // Before the walk: puts the lanes on the mesh.
  void Flatten();
  // After it: lifts them again, and samples those that it found. Returns those that lack a page.
  LaneMask Lift(int stage, LaneMask found, KernelReport& report);

 private:
  // Returns whether the seed is between the levels.
  bool AdmitSeed(int lane, ColumnProbe& probe);
  void SampleAt(int stage, int lane, ColumnProbe& probe);
  void CheckEnd(int lane, ColumnProbe& probe, const Frames& frames);
  // That far from the lane's position.
  [[nodiscard]] ColumnProbe ProbeAt(int lane, const Frames& frames, const Vec3& nudge) const;
  // Of the floor or the ceiling that a step has passed.
  [[nodiscard]] Vec3 NormalBeyond(int lane, const ColumnProbe& probe, const Frames& frames) const;
  [[nodiscard]] bool IsUnderSurface(const ColumnProbe& probe) const;
  [[nodiscard]] double Clearance(const ColumnProbe& probe, double height) const;

  const KernelSetup& setup_;
  Lanes& lanes_;
  MeshState& state_;
  LaneVectors& position_;
  const LaneValues& time_weight_;
  std::array<LaneValues, 3> heights_{};  // Of the samples, the particles and the steps' ends.
  LaneMask seeds_ = 0;
};

}  // namespace sluice
