// The fields other than the velocity that a particle with physics feels.
#pragma once

#include "Core/Kernel/Kernel.h"

namespace sluice {

// One thread's. Where a page is absent, these calls name it and its channel in the report.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  // Sets BodyLanes::drift for a stage, at these grid coordinates and times. Returns the lanes that
  // lack a page; their attempts remember the drifts that they have.
  virtual LaneMask SampleDrift(int stage, const LaneVectors& positions, const LaneValues& times,
                               LaneMask wanted, KernelReport& report) = 0;

  struct Place {
    Vec3 position;
    Location location;
    double time_weight;
  };
  // The diffusivity along the world's axes, and with a `gradient` that of each component along its
  // own axis. Nothing if the lane lacks a page. Throws Error if it is negative.
  virtual std::optional<Vec3> DiffusivityAt(const Place& place, int lane, Vec3* gradient,
                                            KernelReport& report) = 0;
};

}  // namespace sluice
