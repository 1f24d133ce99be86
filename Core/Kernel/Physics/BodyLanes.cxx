#include "Core/Kernel/Physics/BodyLanes.h"

namespace sluice {
namespace {

// Calls copy(the body's value, the lane's).
template <class ABody, class SomeLanes, class Copy>
void ForEachPartOfBody(ABody& body, SomeLanes& lanes, int lane, const Copy& copy) {
  for (int axis = 0; axis < 3; ++axis) {
    copy(body.velocity[axis], lanes.velocity[axis][lane]);
    copy(body.contact[axis], lanes.contact[axis][lane]);
  }
  copy(body.drag, lanes.drag[lane]);
  copy(body.settling_velocity, lanes.settling_velocity[lane]);
  copy(body.stokes_rate, lanes.stokes_rate[lane]);
  copy(body.reynolds_per_speed, lanes.reynolds_per_speed[lane]);
  copy(body.weight, lanes.weight[lane]);
}

template <class SomeLanes, class Visit>
void ForEachValueOfAttempt(SomeLanes& lanes, int lane, const Visit& visit) {
  for (int axis = 0; axis < 3; ++axis) {
    for (auto& at_stage : lanes.drift) visit(at_stage[axis][lane]);
    for (auto* vectors : {&lanes.diffusivity, &lanes.gradient, &lanes.cells_per_move,
                          &lanes.advance, &lanes.jump, &lanes.end_velocity})
      visit((*vectors)[axis][lane]);
  }
  for (auto* values : {&lanes.drift_rate, &lanes.rate, &lanes.end_drag, &lanes.next_limit})
    visit((*values)[lane]);
}

}  // namespace

void BodyLanes::Load(int lane, const Particle& particle, const Body& body) {
  ForEachPartOfBody(body, *this, lane, [](double from, double& to) { to = from; });
  release_time[lane] = particle.release_time;
  ids[lane] = particle.id;
  next_limit[lane] = kInfinity;
  attempts[lane] = {};
}

void BodyLanes::Store(int lane, Body& body) const {
  ForEachPartOfBody(body, *this, lane, [](double& to, double from) { to = from; });
}

BodyLanes::Kept BodyLanes::Keep(int lane) const {
  Kept kept{attempts[lane]};
  ForEachValueOfAttempt(*this, lane, [&](double value) { kept.values.push_back(value); });
  return kept;
}

void BodyLanes::Restore(int lane, const Kept& kept) {
  attempts[lane] = kept.attempt;
  auto next = kept.values.begin();
  ForEachValueOfAttempt(*this, lane, [&](double& value) { value = *next++; });
}

}  // namespace sluice
