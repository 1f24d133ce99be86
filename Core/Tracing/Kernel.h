// The advection loop: Runge-Kutta steps for a batch of particles, in the best vector instructions
// that this processor has.
#pragma once

#include "Core/Domain/Domain.h"
#include "Core/Paging/PageWindow.h"
#include "Core/Tracing/Lanes.h"

namespace sluice {

// An automatic step is meant to cross this much of a cell. RK45 has its error estimate to lean on.
constexpr double CellsPerStep(const Tableau& tableau) { return tableau.adaptive ? 1 : 0.2; }
// One whose stages would carry it this many times as far has met a much faster cell.
inline constexpr double kOverreach = 2.5;
// RK45 aims this far below the step that its error estimate allows.
inline constexpr double kStepSafety = 0.9;
// A length this close to its limit, relatively, has reached it.
inline constexpr double kLengthRounding = 1e-12;

// In place of a stage's number.
inline constexpr int kEndOfStep = kMaxStages;

// Limits that are off are infinite.
struct KernelSetup {
  const Domain* domain = nullptr;
  Site site;
  Index3 blocklet_cells{};  // Of a lattice.
  Bounds walls;             // A lattice's, and then with the slack that is only rounding.
  Bounds outer_walls;
  bool is_layered = false;
  bool grid_moves = false;
  bool checks_steps = false;  // Whether anything but the walls can be in a step's way.
  bool hides_cells = false;

  bool is_blended = false;  // See Interval.
  double frozen_weight = 0;
  double weight_per_age = 0;
  double weight_per_time = 0;  // Negative going backward.

  Integrator integrator = Integrator::kRk4;
  double step_size = 0;  // 0 is automatic.
  double tolerance_cells = kInfinity;
  double max_steps = kInfinity;
  double max_length = kInfinity;
  bool measures_length = false;
  double terminal_speed_squared = -1;
  double record_every = 0;
  std::optional<Bounds> destination;
};

// The lanes that need attention. No lane is in two of these.
struct KernelReport {
  int iterations = 0;
  std::array<LaneMask, kMaxPhases> missed{};  // By the stage whose page was absent.
  std::array<Spot, kLanes> missed_spots;
  LaneMask halted = 0;    // Sampled where it is, and could not or need not go on.
  LaneMask rejected = 0;  // Tried a step that cannot stand as it is.
  LaneMask finished = 0;  // Took the step that reached its last age or its next review.
};

struct LaneCells;

struct KernelWork {
  const KernelSetup& setup;
  PageWindow& window;
  Lanes& lanes;
  LaneCells* cells;  // For a mesh.
  Trails* trails;
  int max_iterations;
};

// Step all occupied lanes until one needs attention, at most `max_iterations` times. Each iteration
// records at most one point a lane, if `trails` is not null.
//
// A lane's arithmetic depends on nothing but its particle and the field's values: not on its
// neighbours, the blocklets, or where it was interrupted. Identical results rest on that.
KernelReport AdvanceInLattice(const KernelWork& work);
KernelReport AdvanceInMesh(const KernelWork& work);

}  // namespace sluice
