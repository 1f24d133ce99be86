// The one loop over time intervals. Every analysis takes its particles through time with it.
#pragma once

#include "Core/Scheduling/FlowField.h"

namespace sluice {

// What the kernel is to do for the observers while a group crosses an interval.
struct Observations {
  CurveLog* log = nullptr;  // At most one of these two is set.
  StepWatcher* watcher = nullptr;
  std::optional<StopRegion> region;
};

// What an analysis keeps of the particles' steps. Every rank has the same observers, and they see
// the groups that it steals as well as its own. They are called inside FlowField::Together.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void Begin(const ParticleGroup& /*group*/, Observations& /*wanted*/) {}
  // Once all of the group have stopped or reached the end of the interval.
  virtual void End(const Interval& /*interval*/, const ParticleGroup& /*group*/) {}
};

// A rank's particles, however they are kept between intervals.
class ParticleSet {
 public:
  // In ascending order, so that the ranks can take the greatest.
  enum class Work : uint8_t { kNoneEver, kNoneYet, kSome };

  virtual ~ParticleSet() = default;

  [[nodiscard]] virtual Work WorkIn(const Interval& interval) const = 0;
  // Inside FlowField::Together. Returns the number of groups in which they will cross the interval.
  virtual int64_t Divide(const Interval& interval) = 0;
  // Valid until the next call.
  virtual ParticleGroup Group(int64_t number) = 0;
};

// Particles that are kept whole, and cross as one group.
class ParticleList final : public ParticleSet {
 public:
  ParticleList(std::span<Particle> particles, std::span<Body> bodies)
      : particles_(particles), bodies_(bodies) {}

  [[nodiscard]] Work WorkIn(const Interval& interval) const override;
  int64_t Divide(const Interval& /*interval*/) override { return 1; }
  ParticleGroup Group(int64_t /*number*/) override { return {particles_, bodies_}; }

 private:
  std::span<Particle> particles_;
  std::span<Body> bodies_;
};

struct Journey {
  std::span<const Interval> intervals;
  const TraceOptions& options;
  std::vector<Observer*> observers{};
  // Whether idle ranks steal particles. They must if a rank that only serves pages has any.
  bool steals_work = true;
  std::pair<double, double> progress{0, 1};  // The part of the job that it is.
};

// Collective. All particles cross one interval before any enters the next, so each page is wanted
// for one short span. An interval in which none moves is skipped, and its time steps are not read.
// An interval is crossed in *legs*, which end at the time steps of the field's drifts.
void Drive(FlowField& field, ParticleSet& particles, const Journey& journey);

}  // namespace sluice
