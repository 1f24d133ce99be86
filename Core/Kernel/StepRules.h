// What becomes of a particle whose step the kernel could not simply take.
#pragma once

#include <cmath>

#include "Core/Kernel/Progress.h"
#include "Core/Kernel/Timeline.h"

namespace sluice {

// What one group of particles has beside its field and options.
struct StepExtras {
  std::optional<StopRegion> region;
  const PhysicsTerms* physics = nullptr;
  // With a StepWatcher, every step is recorded. If it can also stop particles, they are handed to
  // Finished more often.
  bool is_watched = false;
  bool is_stopped_by_watcher = false;
};

// The rules of one interval. Each looks at one lane alone, so it gives the same answer however
// the particles were batched. Thread-safe.
class StepRules {
 public:
  StepRules(const FieldTerms& field, const TraceOptions& options, const Interval& interval,
            const StepExtras& extras = {});

  [[nodiscard]] const KernelSetup& setup() const { return setup_; }
  [[nodiscard]] const Interval& interval() const { return interval_; }
  [[nodiscard]] double duration() const { return duration_; }

  // Whether a particle that has not stopped has anything to do in this interval.
  [[nodiscard]] bool HasWork(const Particle& particle) const {
    return std::min(LastAge(particle), interval_.AgeAtPause(particle)) > particle.age;
  }

  // The age at which the particle leaves this interval or has travelled for its duration.
  [[nodiscard]] double LastAge(const Particle& particle) const;

  // The count of steps at which a particle that has taken `steps` is next handed to Finished.
  [[nodiscard]] double NextReview(double steps) const;

  // For each kind of lane in a KernelReport: why the particle stops, if it does.
  [[nodiscard]] StopReason Halted(const Lanes& lanes, int lane, KernelTask task) const;
  [[nodiscard]] StopReason Finished(const Lanes& lanes, int lane, Particle& particle) const;
  // Limits the step for another try, or else moves the particle to where it ends.
  [[nodiscard]] StopReason Rejected(Lanes& lanes, int lane) const;

 private:
  // The first limit that a step passes.
  struct Crossing {
    double fraction = kInfinity;  // Of the way from its start to its end.
    StopReason reason = StopReason::kNone;
    int axis = -1;  // Of the face that it meets, if it is one.
    double face = 0;
    bool is_estimate = false;
  };

  [[nodiscard]] Crossing FirstCrossing(const Lanes& lanes, int lane) const;
  void MoveTo(const Crossing& crossing, Lanes& lanes, int lane) const;
  [[nodiscard]] StopReason Land(Lanes& lanes, int lane) const;

  KernelSetup setup_;
  Interval interval_;
  ReviewTerms review_terms_;
  double duration_;
  double steps_per_review_;
};

// These three run each time that a particle crosses an interval.
inline double StepRules::LastAge(const Particle& particle) const {
  const double age = interval_.AgeAtEnd(particle);
  if (interval_.IsSteady()) return std::min(duration_, age);
  return duration_ <= age + interval_.Rounding() ? duration_ : age;
}

inline double StepRules::NextReview(double steps) const {
  if (steps < steps_per_review_) return std::min(setup_.max_steps, steps_per_review_);
  return std::min(setup_.max_steps,
                  (std::floor(steps / steps_per_review_) + 1) * steps_per_review_);
}

inline StopReason StepRules::Finished(const Lanes& lanes, int lane, Particle& particle) const {
  if (lanes.age[lane] >= duration_) return StopReason::kDurationReached;
  if (interval_.is_last && lanes.age[lane] >= lanes.age_at_end[lane]) {
    return StopReason::kNoMoreTimeSteps;
  }
  if (lanes.steps[lane] >= setup_.max_steps) return StopReason::kStepLimit;
  if (lanes.age[lane] >= lanes.age_at_end[lane]) return StopReason::kNone;
  if (std::fmod(lanes.steps[lane], kStepsPerReview) != 0) return StopReason::kNone;
  return ReviewProgress(setup_, review_terms_, lanes, lane, particle);
}

// Whether no limit is set, in a field that never ends.
bool IsEndless(const TraceOptions& options, const Interval& interval);

}  // namespace sluice
