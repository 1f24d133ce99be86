// How particles are integrated, and when they stop.
#pragma once

#include <cstdint>
#include <optional>

#include "Core/Grid/Bounds.h"
#include "Core/Kernel/Physics/PhysicsOptions.h"

namespace sluice {

enum class Integrator : uint8_t { kRk2, kRk4, kRk45 };

// For every limit, 0 is none.
struct TraceOptions {
  Integrator integrator = Integrator::kRk4;
  double step_size = 0;           // 0 is automatic. For kRk45, the largest step.
  double tolerance_cells = 1e-3;  // For kRk45, and for automatic steps.
  double duration = 0;
  int64_t max_steps = 0;
  double max_length = 0;
  double terminal_speed = 0;
  int64_t record_every = 1;           // 0 keeps no curves.
  std::optional<Bounds> destination;  // In the world. Curves stop where they enter it.
  PhysicsOptions physics;
  double record_interval = 0;  // Of age. If it is set, `record_every` is 1.
  bool has_vorticity = false;  // Curves then record every step, and are thinned afterwards.
  // Only where the particles end counts, so a path may have corners, and take *strides*: steps of
  // many cells, whose way is searched for anything steep.
  bool is_flow_map = false;

  // A step that depended on the steps before it would bias a random walk, so only kRk45 does that.
  [[nodiscard]] bool FollowsError() const {
    return integrator == Integrator::kRk45 || (step_size == 0 && !physics.Diffuses());
  }

  // Throws Error, naming the property.
  void Check() const;
  // Throws Error, naming StepSize, if no particle could get through that span of time.
  void CheckCanCross(double span) const;
};

}  // namespace sluice
