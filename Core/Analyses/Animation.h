// Particles as they are at one time after another.
#pragma once

#include "Core/Analyses/WatchedParticles.h"

namespace sluice {

// The particles wait before the step that would pass the time that is shown, and copies of them
// take the part of it that is needed. So what is shown depends on no earlier frame, and they follow
// the very paths of pathlines.
class Animation final : public WatchedParticles {
 public:
  // Collective. Trails have every `options.record_every`-th step.
  Animation(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
            const TraceOptions& options, double trail_length);

  // The last time that was shown, or else that of the first release. No earlier time can be shown.
  [[nodiscard]] double reached() const { return reached_; }

  struct TrailPoint {
    Vec3 position;  // In grid coordinates.
    double age;
  };
  struct Frame {
    std::vector<int64_t> places;  // The index of each among the seeded particles.
    std::vector<Particle> particles;
    std::vector<Body> bodies;
    std::vector<double> samples;
    std::vector<std::vector<TrailPoint>> trails;  // Each has no point, or several.
  };
  // Collective. The intervals must cover the time from that reached until `now`.
  Frame Show(FlowField& field, std::span<const Interval> intervals, double now);

 private:
  void See(const StepRun& run) override;
  [[nodiscard]] double AgeOfTail(const Particle& particle) const {
    return particle.direction * (reached_ - particle.release_time) - trail_length_;
  }
  [[nodiscard]] bool IsInFlight(const Particle& particle) const;
  [[nodiscard]] std::vector<TrailPoint> TrailOf(int64_t place, const Particle& head) const;
  void Sample(FlowField& field, Frame& frame) const;

  double trail_length_;
  double reached_;
  std::vector<std::vector<TrailPoint>> trails_;  // By place, if any are kept.
};

}  // namespace sluice
