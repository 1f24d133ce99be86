#include "Core/Geometry/Curvilinear/CellWalk.h"

namespace sluice {
namespace {

using Phase = Walk::Phase;
using Goal = Walk::Goal;
using Obstacle = Walk::Obstacle;

// How far beyond a face to look for the next zone. Zones that meet on a curved surface with
// different points leave gaps, and one narrower than this is crossed.
constexpr double kProbeCells = 0.05;

// The face that a step leaves a cell by.
struct Exit {
  int axis = -1;
  double lag = 0;  // The part of the step that lies beyond it.
  double excess = 0;
};

// The target may lie beyond several faces. The step leaves by the one that it passes first, and one
// that it is not heading out of was passed before any other.
Exit FirstExit(const CellPlace& place, const Vec3& travel, int dimensions) {
  Exit first;
  for (int axis = 0; axis < dimensions; ++axis) {
    if (!(place.Excess(axis) > 0)) continue;
    const double excess = std::abs(place.local[axis]) - 0.5;
    const double outward = place.local[axis] < 0 ? -travel[axis] : travel[axis];
    const Exit exit{axis, outward > excess ? excess / outward : 1, excess};
    if (std::pair(exit.lag, exit.excess) > std::pair(first.lag, first.excess)) first = exit;
  }
  return first;
}

void StartSearch(Walk& walk, Goal goal, const Vec3& point, double time_weight) {
  walk.phase = Phase::kSearching;
  walk.goal = goal;
  walk.search = {point, time_weight, walk.slack};
}

class Walker {
 public:
  Walker(Walk& walk, const Target& target, CurvilinearView& view)
      : walk_(walk), target_(target), view_(view), grid_(view.curvilinear()) {}

  bool Run() {
    while (walk_.phase != Phase::kArrived) {
      if (!(walk_.phase == Phase::kSearching ? FinishSearch() : Visit())) return false;
    }
    return true;
  }

 private:
  bool Visit() {
    const bool is_entering = walk_.phase == Phase::kEntering;
    const Location cell = is_entering ? walk_.next : walk_.cell;
    const CellAddress address = grid_.AddressOf(cell);
    const Frames* frames = view_.Find(address.ref);
    if (frames == nullptr) return false;
    const CellShape shape = grid_.ShapeOf(cell, address, *frames);
    const Trilinear now = shape.At(target_.time_weight);
    CornerSet dry =
        view_.DryCorners(address, *frames, is_entering ? walk_.search.point[2] : target_.point[2]);
    // In a layered curvilinear grid, the sample itself tells whether the cell it is in has data at
    // its height.
    if (grid_.is_layered() && !is_entering && dry == kAllCorners) dry = 0;
    const bool is_open = dry != kAllCorners;
    if (is_open && !IsCollapsed(now)) {
      if (!is_entering || MoveTo(cell)) Decide(now, shape.motion, dry);
    } else if (is_entering) {
      walk_.obstacle = is_open ? Obstacle::kEdge : Obstacle::kMask;
      // In its own zone, the probe could lie past a corner of the masked cell.
      if (!is_open) walk_.search.skipped_zone = cell.zone;
      walk_.gap_probe.reset();
      walk_.phase = Phase::kSearching;
    } else {
      // The particle's own cell has become masked since the last interval.
      walk_.cell.zone = Location::kMasked;
      SearchForTarget();
    }
    return true;
  }

  // Enters a cell. Returns false if the walk has come round in a circle, as it can among cells that
  // are far from convex.
  bool MoveTo(const Location& cell) {
    walk_.cell = cell;
    if (cell == walk_.checkpoint) {
      SearchForTarget();
      return false;
    }
    if (std::has_single_bit(++walk_.moves)) walk_.checkpoint = cell;
    walk_.phase = Phase::kInCell;
    return true;
  }

  void SearchForTarget() {
    walk_.obstacle = Obstacle::kEdge;
    walk_.barrier = {0.5};
    walk_.gap_probe.reset();
    StartSearch(walk_, Goal::kTarget, target_.point, target_.time_weight);
  }

  void Decide(const Trilinear& shape, const std::optional<Trilinear>& motion, CornerSet dry) {
    const CellPlace place = grid_.PlaceIn(shape, target_.point);
    Vec3 travel = target_.travel;
    if (motion)
      travel = travel - target_.weight_travel * ValueAt(*motion, WithinCell(place.local, 0.5));
    const Vec3 local_travel = Multiply(place.gradients, travel);
    const Exit exit = FirstExit(place, local_travel, grid_.dimensions());
    if (grid_.dimensions() == 2) walk_.slack = std::max(walk_.slack, kProbeCells * Norm(shape[4]));
    // A particle that slides along a shore must not seem to start on land.
    const bool needs_start = dry != 0 && target_.finds_walls;
    const Vec3 way = needs_start ? place.local - grid_.PlaceIn(shape, target_.point - travel).local
                                 : local_travel;
    if (dry != 0 && MeetsShore(dry, place, way, travel)) return;
    if (exit.axis < 0) return place.has_converged ? Arrive(Obstacle::kNone) : SearchForTarget();

    const int side = place.local[exit.axis] < 0 ? -1 : 1;
    Vec3 probe = target_.point;
    if (target_.finds_walls) {
      probe = probe + ValueAt(shape, BeyondFace(place, local_travel, exit)) -
              ValueAt(shape, place.local);
    } else if (exit.lag == 1) {
      Vec3 back = WithinCell(place.local, 0.5 + kProbeCells) - place.local;
      if (grid_.dimensions() == 2) back[2] = 0;
      probe = probe + SumOfRows(place.edges, back);
    } else if (exit.excess > kProbeCells) {
      probe = probe - exit.lag * (1 - kProbeCells / exit.excess) * travel;
    }
    StartSearch(walk_, Goal::kBeyondFace, probe, target_.time_weight);
    walk_.gap_probe.reset();
    if (target_.ends_step && exit.excess < kProbeCells) {
      walk_.gap_probe = target_.point + side * (kProbeCells - exit.excess) * place.edges[exit.axis];
    }
    walk_.obstacle = Obstacle::kEdge;
    const Vec3 normal = side * place.gradients[exit.axis];
    walk_.barrier = {1 - exit.lag,
                     exit.excess / exit.lag,
                     {},
                     normal,
                     exit.excess,
                     kFacetedLeak,
                     Dot(normal, target_.travel - travel)};

    // The search is only needed if there is no open neighbour.
    const CurvilinearGrid::Part& part = grid_.part(walk_.cell.zone);
    walk_.next = walk_.cell;
    const int32_t index = walk_.next.cell[part.axes[exit.axis]] += side;
    if (index >= 0 && index < part.cells[part.axes[exit.axis]]) walk_.phase = Phase::kEntering;
  }

  // Just beyond where the step leaves, but clear of the cell's other faces. Else a seam would seem
  // to be an outlet to a particle that is about to meet a wall beside it.
  [[nodiscard]] Vec3 BeyondFace(const CellPlace& place, const Vec3& travel,
                                const Exit& exit) const {
    Vec3 local = WithinCell(place.local - exit.lag * travel, 0.5 - kProbeCells);
    local[exit.axis] = std::copysign(0.5 + kProbeCells, place.local[exit.axis]);
    if (grid_.dimensions() == 2) local[2] = place.local[2];
    return local;
  }

  // If the step reaches land in this cell, looks for another zone that has data just beyond.
  bool MeetsShore(CornerSet dry, const CellPlace& place, Vec3 local_travel, const Vec3& travel) {
    Vec3 local = place.local;
    if (grid_.dimensions() == 2) local[2] = local_travel[2] = 0;
    const Vec3 start = WeightsOf(local - local_travel);
    const auto landfall = FirstLandfall(dry, start, WeightsOf(local));
    if (!landfall) return false;
    walk_.obstacle = Obstacle::kMask;
    const double cells = Largest(Abs(local_travel));
    walk_.barrier = target_.finds_walls
                        ? ShoreAt(*landfall, dry, start, WeightsOf(local), place.gradients)
                        : Barrier{*landfall, cells};
    walk_.gap_probe.reset();
    const double lag = std::max(1 - *landfall - kProbeCells / cells, 0.0);
    StartSearch(walk_, Goal::kBeyondFace, target_.point - lag * travel, target_.time_weight);
    walk_.search.skipped_zone = walk_.cell.zone;
    return true;
  }

  bool FinishSearch() {
    if (!Continue(walk_.search, view_)) return false;
    const Location found = walk_.search.found;
    if (!found.IsInCell()) {
      if (found.zone == Location::kMasked) walk_.obstacle = Obstacle::kMask;
      if (walk_.cell.zone == Location::kUnknown) walk_.cell = found;
      const auto probe = std::exchange(walk_.gap_probe, std::nullopt);
      probe ? StartSearch(walk_, Goal::kBeyondGap, *probe, target_.time_weight)
            : Arrive(walk_.obstacle);
    } else if (walk_.goal == Goal::kBeyondFace) {
      MoveTo(found);
    } else {
      if (walk_.goal == Goal::kTarget) walk_.cell = found;
      Arrive(Obstacle::kNone);
    }
    return true;
  }

  void Arrive(Obstacle obstacle) {
    walk_.obstacle = obstacle;
    walk_.phase = Phase::kArrived;
  }

  Walk& walk_;
  const Target& target_;
  CurvilinearView& view_;
  const CurvilinearGrid& grid_;
};

}  // namespace

void Walk::Begin(const Target& target, double seed_slack) {
  phase = Phase::kInCell;
  slack = seed_slack;
  checkpoint = cell;
  moves = 0;
  gap_probe.reset();
  if (cell.IsInCell()) return;
  StartSearch(*this, Goal::kTarget, target.point, target.time_weight);
  search.is_for_seed = true;
}

bool Continue(Walk& walk, const Target& target, CurvilinearView& view) {
  return Walker(walk, target, view).Run();
}

}  // namespace sluice
