// Where particles cross a plane.
#pragma once

#include "Core/Analyses/WatchedParticles.h"

namespace sluice {

// Crossings count where the flow goes along the normal. In a space that repeats, so does the plane.
class PoincareSection final : public WatchedParticles {
 public:
  struct Options {
    Vec3 origin{};
    Vec3 normal{};
    int64_t crossings = 0;  // For each particle.

    // Throws Error, naming the property.
    void Check() const;
  };

  struct Crossing {
    int64_t particle_id;
    int64_t number;  // From 0.
    Vec3 point;      // In the world, wrapped.
    double time;     // Signed, from its release.
  };

  // Collective.
  PoincareSection(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                  const TraceOptions& options, const Options& plane);

  // Collective. Each rank gets the crossings of a range of particle ids, sorted by id and number.
  [[nodiscard]] std::vector<Crossing> Crossings(Job& job) const;

 private:
  void See(const StepRun& run) override;
  [[nodiscard]] int64_t EnoughPoints() const override { return plane_.crossings; }

  Options plane_;
  std::vector<std::vector<Crossing>> found_;  // By thread.
};

}  // namespace sluice
