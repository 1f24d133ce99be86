// Tells the user when no particle has started.
#pragma once

#include "Core/Scheduling/FlowField.h"

namespace sluice {

// Gathers what became of this rank's seeds.
class SeedTally {
 public:
  // `place` is the particle's in the world.
  void Add(const Particle& particle, const Vec3& place);
  // Collective. If there were seeds and none started, warns with their bounds and the field's.
  void WarnIfNoneStarted(FlowField& field, std::string_view property) const;

 private:
  Bounds bounds_;
  int64_t outside_ = 0;
  int64_t masked_ = 0;
  int64_t started_ = 0;
};

// Collective. The same, for the particles of a SeedSource.
void WarnIfNoneStarted(FlowField& field, std::span<const Particle> particles);

}  // namespace sluice
