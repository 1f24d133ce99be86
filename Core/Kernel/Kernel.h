// The advection loop: Runge-Kutta steps for a batch of particles, in the best vector instructions
// that this processor has.
#pragma once

#include <memory>

#include "Core/Grid/GridBasis.h"
#include "Core/Grid/Space.h"
#include "Core/Kernel/Lanes.h"
#include "Core/Paging/PageWindow.h"

namespace sluice {

struct BodyLanes;
struct PhysicsTerms;
class Surroundings;

// A step that cannot follow its error crosses this much of a cell, at the fastest flow around it.
inline constexpr double kShortStepCells = 0.2;
// The samples of a step this long are so close that it passes no cell unseen.
inline constexpr double kUsualMostCells = 1.2;
// A step aims this far below the longest that is allowed.
inline constexpr double kStepSafety = 0.9;
// A length this close to its limit, relatively, has reached it.
inline constexpr double kLengthRounding = 1e-12;

inline constexpr double kFar = std::numeric_limits<double>::max();

// In place of a stage's number.
inline constexpr int kEndOfStep = kMaxStages;

// What a geometry tells the kernel about the field between two time steps.
struct FieldTerms {
  PageSet pages;  // Those that sampling the velocity needs.
  const Space* space = nullptr;
  const GridBasis* basis = nullptr;
  // A box that particles cannot leave, where the grid has one, and the same with the slack that is
  // only rounding. Both are finite, so that a step to infinity is outside them.
  Bounds walls{{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}};
  Bounds outer_walls = walls;
  bool checks_steps = false;            // Whether anything but those walls can be in a step's way.
  double most_cells = kUsualMostCells;  // That an automatic step may cross.
  double most_stride_cells = 0;         // See TraceOptions::is_flow_map.
  // For a cubic in time: where PageSet::outer_steps are, with its time steps at 0 and 1.
  std::array<double, 2> outer_places{};

  // What the velocity on the grid's edge says of where fluid leaves.
  enum class Edges : uint8_t {
    kExact,
    kSmeared,  // It may be that of the cell inside, and so point through a wall.
    kClosed,   // None leaves, whatever it says.
  };
  Edges edges = Edges::kExact;
};

// A box in the world at which particles stop, however thin it is.
struct StopRegion {
  Bounds box;
  StopReason reason = StopReason::kNone;
};

// All that holds for every particle throughout one interval. Limits that are off are infinite.
struct KernelSetup : FieldTerms {
  bool is_blended = false;  // See Interval.
  double frozen_weight = 0;
  double weight_per_age = 0;
  double weight_per_time = 0;  // Negative going backward.

  Integrator integrator = Integrator::kRk4;
  double step_size = 0;                 // 0 is automatic.
  double step_cells = kShortStepCells;  // What an automatic step aims at, short of `most_cells`.
  double most_turn = 0;                 // Of the velocity in one step, as a share of itself.
  bool follows_error = false;           // Each step then limits the next.
  double tolerance_cells = kInfinity;
  double max_steps = kInfinity;
  double max_length = kInfinity;
  bool measures_length = false;
  double terminal_speed_squared = -1;
  double record_every = 0;
  // Above 0, both ends are recorded of each step in which the age times this passes a whole number.
  // `record_every` is then more steps than any particle takes.
  double record_rate = 0;
  std::optional<StopRegion> region;
  bool pauses = false;  // See Interval::pause.
  // Null for plain particles. Otherwise, samplers say all that they can of a Barrier.
  const PhysicsTerms* physics = nullptr;
};

// The lanes that need attention. No lane is in two of these.
struct KernelReport {
  int iterations = 0;
  std::array<LaneMask, kMaxPhases> missed{};  // By the stage whose page was absent.
  std::array<PageRef, kLanes> missed_pages;
  std::array<uint8_t, kLanes> missed_channels{};  // 0 is the velocity's. See Surroundings.
  LaneMask halted = 0;    // Sampled where it is, and could not or need not go on.
  LaneMask rejected = 0;  // Tried a step that cannot stand as it is.
  LaneMask finished = 0;  // Took the step that reached its last age or its next review.
};

enum class KernelTask : uint8_t {
  // Steps all occupied lanes until one needs attention, at most `max_iterations` times. Each
  // iteration records at most one point a lane, if `trails` is not null.
  kAdvance,
  // Finds each lane's cell and the velocity there, and reports it as halted. If steps are
  // automatic, Lanes::start_rate is that of the fastest flow around it.
  kSample,
};

struct KernelWork {
  KernelTask task;
  const KernelSetup& setup;
  Lanes& lanes;
  Trails* trails;
  int max_iterations;
  // These two are for particles with physics.
  BodyLanes* bodies = nullptr;
  Surroundings* surroundings = nullptr;
};

// Where a particle is and how it moves, in the coordinates of Geometry::PageAt.
struct LocalMotion {
  uint32_t zone = 0;
  Vec3 position{};
  std::optional<Vec3> velocity;
};

// One thread's kernel for one geometry, with whatever that must remember about each lane.
//
// A lane's arithmetic depends on nothing but its particle and the field's values: not on its
// neighbours, the size of the pages, or where it was interrupted. Identical results rest on that.
class LaneKernel {
 public:
  virtual ~LaneKernel() = default;

  [[nodiscard]] virtual PageWindow& window() = 0;
  // Starts an interval. No lane is occupied, and the window is clear.
  virtual void Begin(const KernelSetup& setup) = 0;
  virtual KernelReport Run(const KernelWork& work) = 0;

  // What a particle must keep while it waits for a page, which may be nothing.
  [[nodiscard]] virtual std::shared_ptr<const void> Park(int lane) const = 0;
  // A particle enters a lane, with what it kept or else with null.
  virtual void Enter(int lane, const void* parked) = 0;

  // For a seed that was found to be in a closed cell. Returns whether it has been moved into
  // another cell that it touches, to be tried there.
  virtual bool RetrySeed(Lanes& /*lanes*/, int /*lane*/, Particle& /*particle*/) const {
    return false;
  }

  // For prefetching. `velocity` is in grid coordinates. Gives nothing for a particle in no cell.
  [[nodiscard]] virtual std::optional<LocalMotion> LocalMotionOf(
      const Lanes& lanes, int lane, std::optional<Vec3> velocity) const = 0;
};

}  // namespace sluice
