// All that is known about one particle between two steps.
#pragma once

#include "Core/Grid/Vec3.h"
#include "Core/Kernel/Location.h"

namespace sluice {

// Users see these numbers. 1 to 6 are those of vtkStreamTracer.
enum class StopReason : uint8_t {
  kNone = 0,
  kLeftDomain = 1,
  kStepFailed = 3,
  kLengthReached = 4,
  kStepLimit = 5,
  kStagnated = 6,
  kDurationReached = 7,
  kNoMoreTimeSteps = 8,
  kMissingData = 9,
  kSeedOutside = 10,
  kReachedDestination = 11,
};

struct Particle {
  Vec3 position{};  // In grid coordinates.
  double release_time = 0;
  double age = 0;  // Time travelled, in either direction.
  double length = 0;
  double step_limit = kInfinity;  // On the next try.
  int64_t steps = 0;
  int64_t next_record = 0;  // The step whose starting point is recorded next.
  int64_t points = 0;       // Recorded so far, by a CurveLog or a StepWatcher.
  int64_t id = 0;           // The same on any ranks. It keys the particle's random numbers.
  Vec3 seed{};              // Where it was before its first step.
  double farthest = 0;      // From the seed, at any review of its progress.
  Location location;
  uint8_t face_attempts = 0;  // See Lattice::AcrossFaces.
  int8_t direction = 1;       // -1 is backward.
  StopReason reason = StopReason::kNone;
};

}  // namespace sluice
