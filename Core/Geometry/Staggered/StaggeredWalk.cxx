#include "Core/Geometry/Staggered/StaggeredWalk.h"

namespace sluice {
namespace {

using WalkPhase = StaggeredWalk::Phase;

// In cells: how far outside a seed may be, and the widest gap at a seam that is crossed.
constexpr double kSeedCells = 1e-3;
constexpr double kSeamCells = 0.1;
constexpr int kMostMoves = 1 << 16;
constexpr int kMostJumps = 8;

Vec2 Horizontal(const Vec3& point) { return {point[0], point[1]}; }

// The level that is the sea's surface, as a face of this cell; -1 if neither is.
int SurfaceFace(const Location& location, const StaggeredCell& cell,
                const StaggeredGeometry& geometry) {
  const bool rises = cell.start.thickness[0] > 0;
  const bool is_top = location.cell[2] == (rises ? geometry.cells()[2] - 1 : 0);
  return geometry.space().is_sea && is_top ? (rises ? 5 : 4) : -1;
}

// How far a point is beyond each of a cell's faces, in cells.
using Beyond = std::array<double, 6>;

Beyond BeyondFacesOf(const StaggeredCell& cell, const StaggeredGeometry& geometry,
                     const Vec3& point, double time_weight) {
  const Vec2 offset = cell.footprint.OffsetOf(Horizontal(point));
  const auto [a, b, c, d] = cell.footprint.Beyond(offset);
  if (geometry.is_flat()) return {a, b, c, d, -1, -1};
  const auto [lower, upper] = cell.LevelsAt(cell.footprint.LocalOf(offset), time_weight);
  return {a, b, c, d, (lower - point[2]) / (upper - lower), (point[2] - upper) / (upper - lower)};
}

class FaceWalker {
 public:
  FaceWalker(StaggeredWalk& walk, const StaggeredWay& way, HeldCell& held, StaggeredView& view)
      : walk_(walk), way_(way), held_(held), view_(view), geometry_(view.geometry) {}

  bool Run() {
    while (walk_.phase != WalkPhase::kArrived) {
      const bool has_pages = walk_.phase == WalkPhase::kInCell         ? Decide()
                             : walk_.phase == WalkPhase::kEntering     ? Enter()
                             : walk_.phase == WalkPhase::kFindingLevel ? FindLevel()
                                                                       : FindColumn();
      if (!has_pages) return false;
    }
    return true;
  }

 private:
  [[nodiscard]] Beyond BeyondFaces(const Vec3& point, double time_weight) const {
    return BeyondFacesOf(held_.cell, geometry_, point, time_weight);
  }

  // It leaves by the open side that its way passes first, or else by a level.
  bool Decide() {
    if (!held_.Hold(walk_.cell, view_)) return false;
    if (!held_.cell.has_data) return Arrive(StopReason::kMissingData);
    const Beyond to = BeyondFaces(way_.to, way_.to_weight);
    const Beyond from = way_.from == way_.to ? to : BeyondFaces(way_.from, way_.from_weight);
    int exit = -1;
    walk_.walls = 0;
    for (int face = 0; face < 6; ++face) {
      if (!(to[face] > kCellSlack) || face == walk_.entry) continue;
      if ((held_.cell.IsClosed(face) && !way_.finds_walls) ||
          face == SurfaceFace(walk_.cell, held_.cell, geometry_)) {
        walk_.walls |= 1U << face;
        continue;
      }
      const double fraction = from[face] < 0 ? from[face] / (from[face] - to[face]) : 0;
      if (exit >= 0 && (face >= 4 || fraction >= walk_.fraction)) continue;
      exit = face;
      walk_.fraction = fraction;
      walk_.crossing_cells = to[face] - std::min(from[face], 0.0);
    }
    walk_.exit = exit;
    if (exit < 0) return Arrive(StopReason::kNone);
    if (way_.finds_walls && held_.cell.IsCoast(exit)) return Arrive(StopReason::kMissingData);
    if (++walk_.moves > kMostMoves) return Arrive(StopReason::kStepFailed);
    Leave(exit, to[exit]);
    return true;
  }

  void Leave(int face, double beyond) {
    walk_.next = walk_.cell;
    const int32_t index = walk_.next.cell[face / 2] += face % 2 == 0 ? -1 : 1;
    if (index >= 0 && index < geometry_.cells()[face / 2]) {
      walk_.entry = face ^ 1;
      walk_.phase = WalkPhase::kEntering;
    } else if (face >= 4 || walk_.jumps == kMostJumps) {
      Arrive(StopReason::kLeftDomain);
    } else if (walk_.jumps > 0 && beyond < kSeamCells) {
      Arrive(StopReason::kNone);
    } else {
      const Footprint& footprint = held_.cell.footprint;
      Vec2 local = footprint.LocalOf(footprint.OffsetOf(Horizontal(way_.to)));
      local[1 - face / 2] = std::clamp(local[1 - face / 2], -0.5, 0.5);
      local[face / 2] = (face % 2 == 0 ? -1 : 1) * (0.5 + kSeamCells);
      walk_.column = {footprint.PointAt(local, Horizontal(way_.to)), kSeedCells};
      walk_.phase = WalkPhase::kFindingColumn;
    }
  }

  bool Enter() {
    if (!held_.Hold(walk_.next, view_)) return false;
    if (!held_.cell.has_data) return Arrive(StopReason::kMissingData);
    walk_.cell = walk_.next;
    walk_.phase = WalkPhase::kInCell;
    return true;
  }

  bool FindColumn() {
    if (!walk_.column.Continue(view_)) return false;
    Location found = walk_.column.found;
    if (!found.IsInCell()) return Arrive(StopReason::kLeftDomain);
    if (walk_.cell.IsInCell()) {
      found.cell[2] = walk_.cell.cell[2];
      walk_.next = found;
      walk_.entry = -1;
      ++walk_.jumps;
      walk_.phase = WalkPhase::kEntering;
      return true;
    }
    walk_.level = {way_.to, way_.to_weight, found, 0,
                   static_cast<int32_t>(geometry_.cells()[2] - 1)};
    walk_.phase = WalkPhase::kFindingLevel;
    return true;
  }

  // A seed at 0, or less than a layer above the sea's surface, means the surface.
  bool FindLevel() {
    if (!walk_.level.Continue(view_) || !held_.Hold(walk_.level.cell, view_)) return false;
    if (!held_.cell.has_data) return Arrive(StopReason::kMissingData);
    const Beyond beyond = BeyondFaces(way_.to, way_.to_weight);
    walk_.walls = 0;
    for (int face = 0; face < 6; ++face) {
      const bool is_surface = face == SurfaceFace(walk_.level.cell, held_.cell, geometry_);
      if (face >= 4 && beyond[face] > kSeedCells &&
          !(is_surface && (beyond[face] < 1 || way_.to[2] <= 0)))
        return Arrive(StopReason::kLeftDomain);
      if (beyond[face] > kCellSlack) walk_.walls |= 1U << face;
    }
    walk_.cell = walk_.level.cell;
    return Arrive(StopReason::kNone);
  }

  bool Arrive(StopReason obstacle) {
    walk_.obstacle = obstacle;
    walk_.phase = WalkPhase::kArrived;
    return true;
  }

  StaggeredWalk& walk_;
  const StaggeredWay& way_;
  HeldCell& held_;
  StaggeredView& view_;
  const StaggeredGeometry& geometry_;
};

}  // namespace

void StaggeredWalk::Begin(const Vec3& target) {
  entry = exit = -1;
  moves = jumps = 0;
  walls = 0;
  fraction = crossing_cells = 0;
  phase = cell.IsInCell() ? Phase::kInCell : Phase::kFindingColumn;
  if (!cell.IsInCell()) column = {Horizontal(target), kSeedCells};
}

bool HeldCell::Hold(const Location& wanted, StaggeredView& view) {
  if (location == wanted) return true;
  const Frames* frames = view.Find(wanted);
  if (frames == nullptr) return false;
  cell = {view.geometry, wanted, *frames};
  location = wanted;
  return true;
}

bool Continue(StaggeredWalk& walk, const StaggeredWay& way, HeldCell& held, StaggeredView& view) {
  return FaceWalker(walk, way, held, view).Run();
}

Barrier BarrierOf(const StaggeredWalk& walk, const StaggeredWay& way, const StaggeredCell& cell,
                  const StaggeredGeometry& geometry) {
  Barrier barrier{walk.fraction, walk.crossing_cells, walk.obstacle};
  if (!way.finds_walls || walk.exit < 0 || walk.obstacle == StopReason::kStepFailed) return barrier;
  const auto beyond = [&](const Vec3& point) {
    return BeyondFacesOf(cell, geometry, point, way.to_weight)[walk.exit];
  };
  barrier.beyond = beyond(way.to);
  for (int axis = 0; axis < 3; ++axis) {
    const double nudge = 1e-4 * (axis < 2 ? 1 / cell.cells_per_length : cell.start.thickness[0]);
    barrier.normal[axis] = (beyond(way.to + nudge * kIdentity[axis]) - barrier.beyond) / nudge;
  }
  if (walk.obstacle == StopReason::kLeftDomain && !cell.IsClosed(walk.exit))
    barrier.leak = walk.exit < 4 ? kExactLeak : kFacetedLeak;
  return barrier;
}

// The point is mirrored, because one put on the wall itself would slide into the nearest corner and
// stay there.
Vec3 TurnedBack(const StaggeredWalk& walk, const StaggeredWay& way, const StaggeredCell& cell,
                const StaggeredGeometry& geometry) {
  const auto mirrored = [](double local) {
    return std::copysign(std::clamp(1 - std::abs(local), 0.0, 0.5), local);
  };
  Vec3 point = way.to;
  Vec2 local = cell.footprint.LocalOf(cell.footprint.OffsetOf(Horizontal(point)));
  if ((walk.walls & 15) != 0) {
    for (const int axis : {0, 1}) {
      if ((walk.walls >> 2 * axis & 3) != 0) local[axis] = mirrored(local[axis]);
    }
    std::ranges::copy(cell.footprint.PointAt(local, Horizontal(point)), point.begin());
  }
  if (walk.walls < 16) return point;
  const auto [lower, upper] = cell.LevelsAt(local, way.to_weight);
  const int face = (walk.walls & 16) != 0 ? 4 : 5;
  point[2] =
      face == SurfaceFace(walk.cell, cell, geometry)
          ? (face == 4 ? lower : upper)
          : std::lerp(lower, upper, 0.5 + mirrored((point[2] - lower) / (upper - lower) - 0.5));
  return point;
}

}  // namespace sluice
