#include "Core/Geometry/Unstructured/MeshWalk.h"

namespace sluice {
namespace {

using Phase = MeshWalk::Phase;

// Rounding can send a walk round and round an edge or a point that its chord passes through.
constexpr int kMostStalls = 200;
constexpr int kMostSearches = 10'000;
constexpr double kStrideInCrack = 0.02;
// A chord that is this far back out of the side that it came in by has entered an inverted simplex.
constexpr double kFolded = 1e-6;
// A step may end this far beyond an open face, in barycentric coordinates, and still be on it.
constexpr double kMostFloatRounding = 1e-3;
constexpr double kMostDoubleRounding = 1e-8;

class Walker {
 public:
  Walker(MeshWalk& walk, const MeshChord& chord, MeshView& view)
      : walk_(walk), chord_(chord), view_(view) {}

  // Each returns false if it lacks a page.
  bool Check() {
    if (!view_.Open(walk_.place.page)) return false;
    const bool holds = IsSimplexOf(view_.cells(), walk_.place) && IsNear(Cell());
    walk_.phase = holds ? Phase::kSettling : Phase::kSearching;
    return true;
  }

  bool Walk() {
    if (!view_.Open(walk_.place.page)) return false;
    const MeshCell cell = Cell();
    while (walk_.phase == Phase::kWalking) CrossSimplex(cell);
    return true;
  }

  bool Enter() {
    const auto [page, number, face] = walk_.next;
    const bool exists = IsTracedPage(*view_.terms.mesh->index, page);
    if (exists && !view_.Open(page)) return false;
    if (exists && IsSimplexOf(view_.cells(), {page, number})) {
      const MeshCell cell = view_.cells()[number];
      if (const int corner = face < cell.faces.count ? CornerOnFace(cell, face) : -1; corner >= 0) {
        walk_.MoveTo({page, number, static_cast<uint16_t>(corner)}, cell.kind->IsSimplex() ? face : 0);
        walk_.phase = Phase::kWalking;
        return true;
      }
    }
    BeginSearch({});
    return true;
  }

  bool Search() {
    MeshSearch& search = walk_.search;
    if (!Continue(search, chord_, view_)) return false;
    walk_.stalls = 0;
    if (search.fraction && !search.found.IsSet()) {
      Obstruct();
      return true;
    }
    walk_.MoveTo(search.found, -1);
    // Along a crack it goes on by a small part of the face, and then looks again.
    if (search.is_in_crack)
      walk_.fraction += kStrideInCrack * search.left.radius / Norm(chord_.to - chord_.from);
    const bool has_arrived = !search.fraction || (search.is_in_crack && !(walk_.fraction < 1));
    walk_.phase = !has_arrived ? Phase::kWalking : search.found.IsSet() ? Phase::kSettling : Phase::kDone;
    return true;
  }

  bool Settle() {
    if (!walk_.has_flow || view_.terms.moves) {
      if (!view_.Open(walk_.place.page)) return false;
      Hold(Cell());
    }
    walk_.phase = Phase::kDone;
    return true;
  }

 private:
  [[nodiscard]] MeshCell Cell() const { return view_.cells()[walk_.place.cell]; }

  [[nodiscard]] bool IsNear(const MeshCell& cell) const {
    const MovingPoints points = view_.PointsAt(chord_.to_weight);
    Bounds bounds;
    for (int at = 0; at < cell.head.points; ++at) bounds.Include(points[cell.points[at]]);
    const Vec3 offset = view_.terms.geometry->space().Nearest(chord_.to - bounds.Centre());
    return Largest(Abs(offset)) <= Largest(bounds.Size()) + view_.terms.geometry->seed_slack();
  }

  void HoldSimplex(const MeshCell& cell) {
    if (walk_.has_simplex && !view_.terms.moves) return;
    walk_.simplex = view_.SimplexAt(cell, walk_.place.corner, chord_.to_weight);
    walk_.cells_per_span = cell.kind->IsSimplex() ? 1 : 0.5;
    walk_.has_simplex = true;
  }

  void Hold(const MeshCell& cell) {
    HoldSimplex(cell);
    walk_.has_flow = true;
    walk_.flow = ToDifferences(view_.VelocitiesOf(cell, walk_.place, 0));
    if (view_.terms.is_blended) {
      const AtVertices<Vec3> later = ToDifferences(view_.VelocitiesOf(cell, walk_.place, 1));
      for (int at = 0; at < 4; ++at) walk_.change[at] = later[at] - walk_.flow[at];
    }
    if (view_.terms.moves) {
      const auto first = ToDifferences(VerticesOf(cell, walk_.place.corner, view_.Points(0)));
      const auto second = ToDifferences(VerticesOf(cell, walk_.place.corner, view_.Points(1)));
      for (int at = 0; at < 4; ++at) walk_.motion[at] = second[at] - first[at];
    }
    if (view_.terms.dimension == 3) return;
    // On a surface, only the velocity along it counts.
    const Vec3& normal = walk_.simplex.normal;
    for (AtVertices<Vec3>* terms : {&walk_.flow, &walk_.change}) {
      for (Vec3& term : *terms) term = term - Dot(term, normal) * normal;
    }
  }

  // Ends the walk in its simplex, or takes it out through one side.
  void CrossSimplex(const MeshCell& cell) {
    HoldSimplex(cell);
    const Simplex& simplex = walk_.simplex;
    if (simplex.is_degenerate || walk_.stalls > kMostStalls) return BeginSearch({});
    const int corner = walk_.place.corner;
    const Passage passage =
        view_.terms.moves ? Passage(view_, view_.SimplexAt(cell, corner, chord_.from_weight), simplex,
                                    chord_, walk_.fraction)
                          : Passage(view_, simplex, simplex, chord_, walk_.fraction);
    const int entry = walk_.entry;
    if (entry >= 0 && passage.to[entry] < std::min(-kFolded, passage.from[entry]))
      return BeginSearch({});
    walk_.solid = walk_.place;
    if (view_.terms.may_lack_data) walk_.met_missing_data |= !view_.HasData(cell, walk_.place);

    for (unsigned ignored = entry >= 0 ? 1U << entry : 0;;) {
      const auto [vertex, fraction] = passage.FirstExit(ignored);
      if (vertex < 0) {
        Hold(cell);
        walk_.phase = Phase::kDone;
        return;
      }
      const int face = FaceOpposite(cell, corner, vertex);
      if (face >= 0) walk_.next = view_.cells().Across(cell, face, walk_.place.page);
      const bool is_open = face >= 0 && walk_.next.page == kNoPage;
      if (is_open && -passage.to[vertex] <= RoundingAtWall(vertex)) {
        ignored |= 1U << vertex;
        continue;
      }
      walk_.stalls = fraction > walk_.fraction ? 0 : walk_.stalls + 1;
      walk_.fraction = std::max(walk_.fraction, fraction);
      walk_.chord_cells = walk_.cells_per_span * (passage.from[vertex] - passage.to[vertex]);
      if (is_open) return BeginSearch(WarpOf(cell, face, view_.PointsAt(chord_.WeightAt(walk_.fraction))));
      return face < 0 ? MoveWithinCell(cell, vertex) : LeaveCell(cell, face);
    }
  }

  [[nodiscard]] double RoundingAtWall(int vertex) const {
    return view_.terms.has_float_points
               ? std::min(RoundingOf(walk_.simplex, vertex), kMostFloatRounding)
               : kMostDoubleRounding;
  }

  // To the next simplex on the same face, or else across one of the cell's edges to another face.
  void MoveWithinCell(const MeshCell& cell, int vertex) {
    const FaceTable& faces = cell.faces;
    const int corner = walk_.place.corner;
    const int face = faces.FaceOf(corner);
    const int size = faces.SizeOf(face);
    const auto move = [&](int to, int entry) {
      walk_.MoveTo({walk_.place.page, walk_.place.cell, static_cast<uint16_t>(to)}, entry);
    };
    if (size > 3 && vertex == 2) return move(faces.Next(face, corner), 3);
    if (size > 3 && vertex == 3) return move(faces.Previous(face, corner), 2);
    const int twin = faces.TwinOf(face, size > 3 ? corner : faces.starts[face] + vertex % size);
    if (twin < 0) return BeginSearch({});
    const int other = faces.FaceOf(twin);
    const int other_size = faces.SizeOf(other);
    if (other_size > 3) return move(twin, 1);
    move(faces.starts[other], 1 + (twin - faces.starts[other] + other_size - 1) % other_size);
  }

  void LeaveCell(const MeshCell& cell, int face) {
    walk_.phase = Phase::kEntering;
    if (cell.faces.SizeOf(face) <= 3) return;
    const int corner = walk_.place.corner;
    walk_.edge = {view_.Points()[cell.PointAt(corner)],
                  view_.Points()[cell.PointAt(cell.faces.Next(face, corner))]};
  }

  // The cell's simplex that has the edge by which the walk left the other cell; -1 if none has.
  [[nodiscard]] int CornerOnFace(const MeshCell& cell, int face) const {
    const FaceTable& faces = cell.faces;
    if (faces.SizeOf(face) <= 3) return cell.kind->IsSimplex() ? 0 : faces.starts[face];
    const PointList points = view_.Points();
    for (int corner = faces.starts[face]; corner < faces.starts[face + 1]; ++corner) {
      if (points[cell.PointAt(corner)] != walk_.edge[1]) continue;
      if (points[cell.PointAt(faces.Next(face, corner))] == walk_.edge[0]) return corner;
      const int previous = faces.Previous(face, corner);
      if (points[cell.PointAt(previous)] == walk_.edge[0]) return previous;
    }
    return -1;
  }

  void BeginSearch(const FaceWarp& left) {
    constexpr double kRounding = 4 * std::numeric_limits<float>::epsilon();
    if (++walk_.searches > kMostSearches) return Obstruct();
    Vec3 point = chord_.PointAt(walk_.fraction);
    if (const Simplex& simplex = walk_.simplex; !simplex.is_degenerate && !view_.terms.moves)
      point = point - Dot(simplex.normal, view_.OffsetOf(point, simplex)) * simplex.normal;
    const double reach = left.depth + kRounding * (Largest(Abs(point)) + 4 * left.radius);
    walk_.search = {point, chord_.WeightAt(walk_.fraction), reach, walk_.fraction, left};
    walk_.phase = Phase::kSearching;
  }

  void Obstruct() {
    walk_.MoveTo(walk_.solid, -1);
    walk_.is_obstructed = true;
    walk_.phase = Phase::kSettling;
  }

  MeshWalk& walk_;
  const MeshChord& chord_;
  MeshView& view_;
};

}  // namespace

void MeshWalk::BeginAt(const MeshPlace& hint, const Vec3& point, double time_weight,
                       const MeshView& view) {
  is_obstructed = false;
  if (hint.IsSet() && hint == place && has_flow) {
    phase = Phase::kSettling;
    return;
  }
  MoveTo(hint, -1);
  search = SearchAround(point, time_weight, *view.terms.geometry);
  phase = IsTracedPage(*view.terms.mesh->index, hint.page) ? Phase::kChecking : Phase::kSearching;
}

void MeshWalk::BeginChord(bool from_start) {
  if (from_start && place != start) MoveTo(start, -1);
  met_missing_data &= !from_start;
  is_from_start = from_start;
  is_obstructed = false;
  entry = -1;
  fraction = chord_cells = 0;
  stalls = searches = 0;
  solid = place;
  phase = place.IsSet() ? Phase::kWalking : Phase::kDone;
}

bool Continue(MeshWalk& walk, const MeshChord& chord, MeshView& view) {
  Walker walker(walk, chord, view);
  for (bool goes_on = true; goes_on;) {
    switch (walk.phase) {
      case Phase::kWalking: goes_on = walker.Walk(); break;
      case Phase::kEntering: goes_on = walker.Enter(); break;
      case Phase::kChecking: goes_on = walker.Check(); break;
      case Phase::kSearching: goes_on = walker.Search(); break;
      case Phase::kSettling: goes_on = walker.Settle(); break;
      default: return true;
    }
  }
  return false;
}

}  // namespace sluice
