#include "Core/Geometry/Unstructured/MeshWalker.h"

namespace sluice {
namespace {

// How far the walk's simplex moves from one time step to the next, in the terms of Interpolate.
AtVertices<Vec4> MotionOf(const MeshView& view, const MeshCell& cell, const MeshWalk& walk) {
  const auto first = ToDifferences(view.Points(0).AtVerticesOf(cell, walk.place.corner));
  auto motion = ToDifferences(view.Points(1).AtVerticesOf(cell, walk.place.corner));
  for (int at = 0; at < 4; ++at) motion[at] = motion[at] - first[at];
  return motion;
}

}  // namespace
namespace {

constexpr int kMostSearches = 10'000;
constexpr double kStrideInCrack = 0.02;
// A step may end this far beyond an open face, in barycentric coordinates, and still be on it.
constexpr double kMostFloatRounding = 1e-3;
constexpr double kMostDoubleRounding = 1e-8;

}  // namespace

bool MeshWalker::Check() {
  if (!view_.Open(walk_.place.page)) return false;
  const bool holds = IsSimplexOf(view_.cells(), walk_.place) && IsNear(Cell());
  walk_.phase = holds ? Phase::kSettling : Phase::kSearching;
  return true;
}

bool MeshWalker::Search() {
  MeshSearch& search = walk_.search;
  if (!sluice::Continue(search, chord_, view_)) return false;
  walk_.stalls = 0;
  if (search.fraction && !search.found.IsSet()) {
    Obstruct();
    return true;
  }
  walk_.MoveTo(search.found, -1);
  // Along a crack it goes on by a small part of the face, and then looks again.
  if (search.is_in_crack)
    walk_.fraction += kStrideInCrack * search.left.radius / Norm((chord_.to - chord_.from).xyz());
  const bool has_arrived = !search.fraction || (search.is_in_crack && !(walk_.fraction < 1));
  walk_.phase = !has_arrived           ? Phase::kWalking
                : search.found.IsSet() ? Phase::kSettling
                                       : Phase::kDone;
  return true;
}

bool MeshWalker::IsNear(const MeshCell& cell) const {
  const MovingPoints points = view_.PointsAt(chord_.to_weight);
  Bounds bounds;
  for (int at = 0; at < cell.head.points; ++at) bounds.Include(points[cell.points[at]].xyz());
  const Vec3 offset = view_.terms.geometry->space().Nearest(chord_.to.xyz() - bounds.Centre());
  return Largest(Abs(offset)) <= Largest(bounds.Size()) + view_.terms.geometry->seed_slack();
}

void MeshWalker::BeginSearch(const FaceWarp& left) {
  constexpr double kRounding = 4 * std::numeric_limits<float>::epsilon();
  if (++walk_.searches > kMostSearches) return Obstruct();
  Vec4 point = chord_.PointAt(walk_.fraction);
  if (const Simplex& simplex = walk_.simplex; !simplex.is_degenerate && !view_.terms.moves)
    point = point - Dot(simplex.normal, view_.OffsetOf(point, simplex)) * simplex.normal;
  const double reach = left.depth + kRounding * (LargestSize(point) + 4 * left.radius);
  walk_.search = {point.xyz(), chord_.WeightAt(walk_.fraction), reach, walk_.fraction, left};
  walk_.phase = Phase::kSearching;
}

void MeshWalker::Obstruct() {
  walk_.MoveTo(walk_.solid, -1);
  walk_.is_obstructed = true;
  walk_.phase = Phase::kSettling;
}

double MeshWalker::RoundingAtWall(int vertex) const {
  return view_.terms.has_float_points
             ? std::min(RoundingOf(walk_.simplex, vertex), kMostFloatRounding)
             : kMostDoubleRounding;
}

void MeshWalker::LeaveByOpenFace(const MeshCell& cell, int face) {
  BeginSearch(WarpOf(cell, face, view_.PointsAt(chord_.WeightAt(walk_.fraction))));
}

Barrier MeshWalker::WallOpposite(int vertex, double sign) const {
  const double scale = -sign * walk_.cells_per_span;
  const Passage& passage = walk_.passage;
  Barrier wall{walk_.fraction,
               scale * (passage.to[vertex] - passage.from[vertex]),
               sign > 0 ? StopReason::kLeftDomain : StopReason::kMissingData,
               scale * walk_.simplex.GradientOf(vertex),
               scale * passage.to[vertex],
               sign > 0 ? kFacetedLeak : kInfinity};
  if (view_.terms.moves) {
    const Vec4 hit = passage.from + walk_.fraction * (passage.to - passage.from);
    const Vec4 motion = Interpolate(MotionOf(view_, Cell(), walk_), hit);
    wall.retreat = (chord_.to_weight - chord_.from_weight) * Dot(wall.normal, motion.xyz());
  }
  const MovingPoints points = view_.PointsAt(chord_.to_weight);
  for (const int point : view_.cells().PointsOf(walk_.place.cell)) {
    const Vec4 at = walk_.simplex.At(view_.OffsetOf(points[point], walk_.simplex));
    wall.depth = std::max(wall.depth, walk_.cells_per_span * at[vertex]);
  }
  return wall;
}

Passage MeshWalker::MovingPassage(const MeshCell& cell) const {
  return {view_, view_.SimplexAt(cell, walk_.place.corner, chord_.from_weight), walk_.simplex,
          chord_, walk_.fraction};
}

void MeshWalker::HoldMotion(const MeshCell& cell) { walk_.motion = MotionOf(view_, cell, walk_); }

}  // namespace sluice
