// What a particle with physics does when its step meets a wall.
#pragma once

#include "Core/Kernel/Kernel.h"
#include "Core/Kernel/Physics/BodyLanes.h"
#include "Core/Kernel/Physics/PhysicsTerms.h"

namespace sluice {

// For one run of the kernel. Each call looks at one lane alone.
class Walls {
 public:
  explicit Walls(const KernelWork& work);

  // Whether a step that a sea's surface has held back is to be shown to Meet.
  [[nodiscard]] bool watches_surface() const { return watches_surface_; }

  enum class Verdict : uint8_t {
    kTryAgain,  // The attempt goes on.
    kShorten,   // The step has a new limit, and starts afresh.
    kEnd,       // It is left to StepRules.
  };
  // For a step that the sampler has blocked, or that ends outside the setup's walls or above a sea.
  // `cells_per_move` is along each of the grid's axes.
  Verdict Meet(int lane, const Vec3& cells_per_move);

  // For a lane that is probing: the move to the place whose velocity it needs. That is then to be
  // its sample of stage 1, and TurnOrLeave is to be called. That may ask for another place.
  [[nodiscard]] Vec3 MoveToWall(int lane) const;
  void TurnOrLeave(int lane);

  // Keeps a stage of a particle that is sliding on its wall.
  [[nodiscard]] Vec3 AlongContact(int lane, const Vec3& move) const;

 private:
  [[nodiscard]] Vec3 MoveOf(int lane) const {
    return At(bodies_.advance, lane) + At(bodies_.jump, lane);
  }
  // With its normal in cells for a unit of move, which is 0 if that is not known.
  [[nodiscard]] std::optional<Barrier> FirstWall(int lane, const Vec3& cells_per_move) const;
  [[nodiscard]] Barrier Surface(int lane, double cells_per_height) const;
  [[nodiscard]] bool StopsAtSurface(int lane) const;
  [[nodiscard]] bool IsLevel(const Vec3& normal) const;
  // The shortest move on the ground that goes one cell along the normal.
  [[nodiscard]] Vec3 WayAlong(const Vec3& normal) const;
  // How fast an inertial particle approaches the wall, in cells for a unit of time.
  [[nodiscard]] double Approach(int lane, const Vec3& velocity, const Barrier& wall) const;
  [[nodiscard]] bool Rests(int lane, const Barrier& wall) const;
  [[nodiscard]] std::optional<double> ShorterStep(int lane, const Barrier& wall) const;
  [[nodiscard]] double LeastOutflow(int lane, const Vec3& fluid) const;
  // The part of the fluid's slope at the wall that runs along it.
  [[nodiscard]] Vec3 SlopeAlongWall(const Attempt& attempt) const;
  Verdict End(int lane);
  void Turn(int lane);
  void TurnBlindly(int lane);

  const KernelSetup& setup_;
  const PhysicsTerms& terms_;
  const Space& space_;
  Lanes& lanes_;
  BodyLanes& bodies_;
  bool watches_surface_;
};

}  // namespace sluice
