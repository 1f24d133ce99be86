// The phases of a walk through a mesh. The usual moves are inline, so
// that the kernel compiles them for each instruction set.
#pragma once

#include "Core/Geometry/Unstructured/MeshWalk.h"

namespace sluice {

class MeshWalker {
 public:
  using Phase = MeshWalk::Phase;

  MeshWalker(MeshWalk& walk, const MeshChord& chord, MeshView& view)
      : walk_(walk), chord_(chord), view_(view) {}

  // For a walk that is about to enter a cell.
  [[gnu::always_inline]] void PrefetchCell() {
    const bool is_open =
        walk_.next.page == walk_.place.page ||
        (IsTracedPage(*view_.terms.mesh->index, walk_.next.page) && view_.Open(walk_.next.page));
    if (is_open) view_.cells().PrefetchWords(walk_.next.cell);
  }

  // Takes the walk through its phase. Returns false if the view has missed a page.
  template <Phase kPhase>
  bool Take() {
    if constexpr (kPhase == Phase::kChecking) return Check();
    if constexpr (kPhase == Phase::kEntering) return Enter();
    if constexpr (kPhase == Phase::kSearching) return Search();
    if constexpr (kPhase == Phase::kSettling) return Settle();
    if (!view_.Open(walk_.place.page)) return false;
    kPhase == Phase::kWalking ? Measure(Cell()) : MoveOn(Cell());
    return true;
  }

 private:
  // Rounding can send a walk round and round an edge or a point that its chord passes through.
  static constexpr int kMostStalls = 200;
  // A chord that is this far back out of the side that it came in by has entered an inverted
  // simplex.
  static constexpr double kFolded = 1e-6;

  bool Check();
  bool Search();

  bool Settle() {
    if (!walk_.has_flow || view_.terms.moves) {
      if (!view_.Open(walk_.place.page)) return false;
      const MeshCell cell = Cell();
      HoldSimplex(cell);
      Hold(cell);
    }
    walk_.phase = Phase::kDone;
    return true;
  }

  bool Enter() {
    const auto [page, number, face] = walk_.next;
    const bool exists = page == walk_.place.page || IsTracedPage(*view_.terms.mesh->index, page);
    if (exists && !view_.Open(page)) return false;
    if (exists && IsSimplexOf(view_.cells(), {page, number})) {
      const MeshCell cell = view_.cells()[number];
      if (const int corner = face < cell.faces.count ? CornerOnFace(cell, face) : -1; corner >= 0) {
        walk_.MoveTo({page, number, static_cast<uint16_t>(corner)},
                     cell.kind->IsSimplex() ? face : 0);
        walk_.phase = Phase::kWalking;
        view_.PrefetchPoints(cell);
        return true;
      }
    }
    BeginSearch();
    return true;
  }

  // It has no branch on what it computes, so that several lanes' work overlaps.
  void Measure(const MeshCell& cell) {
    HoldSimplex(cell);
    walk_.passage = view_.terms.moves
                        ? MovingPassage(cell)
                        : Passage(view_, walk_.simplex, walk_.simplex, chord_, walk_.fraction);
    walk_.exit = walk_.passage.FirstExit(1U << (walk_.entry + 1) >> 1);
    walk_.phase = Phase::kMeasured;
  }

  // Ends the walk in its simplex, or takes it out through one side.
  void MoveOn(const MeshCell& cell) {
    const Passage& passage = walk_.passage;
    const int entry = std::max<int>(walk_.entry, 0);
    const bool is_folded =
        (walk_.entry >= 0) & (passage.to[entry] < std::min(-kFolded, passage.from[entry]));
    if (walk_.simplex.is_degenerate || walk_.stalls > kMostStalls || is_folded)
      return BeginSearch();
    walk_.solid = walk_.place;
    if (view_.terms.may_lack_data && !walk_.met_missing_data && !view_.HasData(cell, walk_.place)) {
      walk_.met_missing_data = true;
      walk_.wall = walk_.entry >= 0 ? WallOpposite(entry, -1) : Barrier();
    }

    for (unsigned ignored = 1U << (walk_.entry + 1) >> 1; walk_.exit.vertex != 4;) {
      const auto [vertex, fraction] = walk_.exit;
      const int face = FaceOpposite(cell, walk_.place.corner, vertex);
      if (face >= 0) walk_.next = view_.cells().Across(cell, face, walk_.place.page);
      const bool is_open = face >= 0 && walk_.next.page == kNoPage;
      if (is_open && -passage.to[vertex] <= RoundingAtWall(vertex)) {
        walk_.exit = passage.FirstExit(ignored |= 1U << vertex);
        continue;
      }
      walk_.stalls = fraction > walk_.fraction ? 0 : walk_.stalls + 1;
      walk_.fraction = std::max(walk_.fraction, fraction);
      walk_.chord_cells = walk_.cells_per_span * (passage.from[vertex] - passage.to[vertex]);
      if (is_open && !walk_.met_missing_data) walk_.wall = WallOpposite(vertex, 1);
      if (is_open) return LeaveByOpenFace(cell, face);
      walk_.phase = Phase::kWalking;
      return face < 0 ? MoveWithinCell(cell, vertex) : LeaveCell(cell, face);
    }
    walk_.phase = Phase::kSettling;
  }

  [[nodiscard]] MeshCell Cell() const { return view_.cells()[walk_.place.cell]; }

  void HoldSimplex(const MeshCell& cell) {
    if (walk_.has_simplex && !view_.terms.moves) return;
    walk_.simplex = view_.SimplexAt(cell, walk_.place.corner, chord_.to_weight);
    walk_.cells_per_span = cell.kind->IsSimplex() ? 1 : 0.5;
    walk_.has_simplex = true;
  }

  void Hold(const MeshCell& cell) {
    walk_.has_flow = true;
    walk_.flow = ToDifferences(view_.VelocitiesOf(cell, walk_.place, 0));
    if (view_.terms.is_blended) {
      const AtVertices<Vec4> later = ToDifferences(view_.VelocitiesOf(cell, walk_.place, 1));
      for (int at = 0; at < 4; ++at) walk_.change[at] = later[at] - walk_.flow[at];
    }
    if (view_.terms.moves) HoldMotion(cell);
    if (view_.terms.dimension == 3) return;
    // On a surface, only the velocity along it counts.
    const Vec4& normal = walk_.simplex.normal;
    for (AtVertices<Vec4>* terms : {&walk_.flow, &walk_.change}) {
      for (Vec4& term : *terms) term = term - Dot(term, normal) * normal;
    }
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
    if (twin < 0) return BeginSearch();
    const int other = faces.FaceOf(twin);
    const int other_size = faces.SizeOf(other);
    if (other_size > 3) return move(twin, 1);
    move(faces.starts[other], 1 + (twin - faces.starts[other] + other_size - 1) % other_size);
  }

  void LeaveCell(const MeshCell& cell, int face) {
    walk_.phase = Phase::kEntering;
    if (cell.faces.SizeOf(face) <= 3) return;
    const int corner = walk_.place.corner;
    walk_.edge_points = {cell.PointAt(corner), cell.PointAt(cell.faces.Next(face, corner))};
    if (walk_.next.page == walk_.place.page) return;
    walk_.edge = {view_.Points()[walk_.edge_points[0]], view_.Points()[walk_.edge_points[1]]};
  }

  // The cell's simplex that has the edge by which the walk left the other cell; -1 if none has.
  [[nodiscard]] int CornerOnFace(const MeshCell& cell, int face) const {
    const FaceTable& faces = cell.faces;
    if (faces.SizeOf(face) <= 3) return cell.kind->IsSimplex() ? 0 : faces.starts[face];
    // Which corner it is cannot be foreseen, so all are compared, without a branch.
    const auto find = [&](const auto& is_end) {
      const auto ends_at = [&](int corner) {
        return int{is_end(cell.PointAt(corner), 0)} | int{is_end(cell.PointAt(corner), 1)} << 1;
      };
      int found = -1;
      int next = ends_at(faces.starts[face]);
      for (int corner = faces.starts[face + 1] - 1; corner >= faces.starts[face]; --corner) {
        const int own = ends_at(corner);
        found = (own | next) == 3 ? corner : found;
        next = own;
      }
      return found;
    };
    const PageVectors points = view_.Points();
    if (walk_.next.page == walk_.place.page) {
      const int found = find([&](int point, int end) { return point == walk_.edge_points[end]; });
      if (found >= 0) return found;
      walk_.edge = {points[walk_.edge_points[0]], points[walk_.edge_points[1]]};
    }
    return find(
        [&](int point, int end) { return LargestSize(points[point] - walk_.edge[end]) == 0; });
  }

  [[nodiscard]] bool IsNear(const MeshCell& cell) const;
  [[nodiscard]] double RoundingAtWall(int vertex) const;
  [[nodiscard]] Passage MovingPassage(const MeshCell& cell) const;
  // The side of its simplex that it leaves by, or with a `sign` of -1 has entered by.
  [[nodiscard]] Barrier WallOpposite(int vertex, double sign) const;
  void HoldMotion(const MeshCell& cell);
  void LeaveByOpenFace(const MeshCell& cell, int face);
  void BeginSearch(const FaceWarp& left = {});
  void Obstruct();

  MeshWalk& walk_;
  const MeshChord& chord_;
  MeshView& view_;
};

}  // namespace sluice
