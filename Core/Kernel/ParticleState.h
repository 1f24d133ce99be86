// The one place where a particle's state is copied: to and from a lane, and to and from columns.
#pragma once

#include <vector>

#include "Core/Kernel/Lanes.h"

namespace sluice {

// Calls copy(the particle's value, the lane's) for each part of the state that a step can change.
template <class AParticle, class SomeLanes, class Copy>
void ForEachPartOfState(AParticle& particle, SomeLanes& lanes, int lane, const Copy& copy) {
  for (int axis = 0; axis < 3; ++axis) copy(particle.position[axis], lanes.position[axis][lane]);
  copy(particle.location, lanes.location[lane]);
  copy(particle.age, lanes.age[lane]);
  copy(particle.length, lanes.length[lane]);
  copy(particle.step_limit, lanes.step_limit[lane]);
  copy(particle.steps, lanes.steps[lane]);
  copy(particle.next_record, lanes.next_record[lane]);
}

inline void LoadState(const Particle& particle, Lanes& lanes, int lane) {
  ForEachPartOfState(particle, lanes, lane,
                     []<class To>(const auto& from, To& to) { to = static_cast<To>(from); });
}

inline void StoreState(const Lanes& lanes, int lane, Particle& particle) {
  ForEachPartOfState(particle, lanes, lane,
                     []<class To>(To& to, const auto& from) { to = static_cast<To>(from); });
}

// Many particles with one release time and one age, as a column for each part of their state that
// differs between them. A column that is empty is not kept.
struct ParticleColumns {
  std::vector<Vec3> positions;
  std::vector<StopReason> reasons;
  std::vector<Location> locations;
  std::vector<double> step_limits;
  std::vector<int64_t> steps;

  // Leaves the other parts of the particle's state as they are.
  void Get(size_t at, Particle& particle) const {
    ForEachColumn(*this, at, particle, [](const auto& kept, auto& part) { part = kept; });
  }
  void Put(size_t at, const Particle& particle) {
    ForEachColumn(*this, at, particle, [](auto& kept, const auto& part) { kept = part; });
  }

 private:
  template <class Columns, class AParticle, class Copy>
  static void ForEachColumn(Columns& columns, size_t at, AParticle& particle, const Copy& copy) {
    copy(columns.positions[at], particle.position);
    copy(columns.reasons[at], particle.reason);
    if (!columns.locations.empty()) copy(columns.locations[at], particle.location);
    if (!columns.step_limits.empty()) copy(columns.step_limits[at], particle.step_limit);
    if (!columns.steps.empty()) copy(columns.steps[at], particle.steps);
  }
};

}  // namespace sluice
