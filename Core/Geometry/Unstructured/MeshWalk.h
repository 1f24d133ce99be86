// Follows a particle through a mesh, from each simplex to the one that shares the side it leaves
// by.
#pragma once

#include "Core/Geometry/Unstructured/MeshSearch.h"

namespace sluice {

// One particle in one mesh. Each sample of a step walks on from the sample before, so no part of
// the step can pass through a wall unseen. A walk can stop at any page that is not in memory, and
// that page alone takes it further.
struct MeshWalk {
  enum class Phase : uint8_t {
    kIdle,
    kChecking,  // Whether `place`, which is a hint, has the point.
    kWalking,
    kMeasured,  // It has its `passage` through its simplex, and is to move on.
    kEntering,  // It has left its cell for `next`.
    kSearching,
    kSettling,  // It has its place, and needs the velocity there.
    kDone,
  };
  static constexpr int kPhases = static_cast<int>(Phase::kDone) + 1;

  // These three are those of `place`, once the walk is done.
  Simplex simplex;
  AtVertices<Vec4> flow{};  // See ToDifferences. At the first time step.
  Vec4 last;                // The point of the last sample.
  double last_weight = 0;
  double cells_per_span = 1;  // Turns Simplex::Span into cells.
  MeshPlace place;            // Not set outside the mesh.
  MeshPlace start;            // The step's.
  Phase phase = Phase::kIdle;
  bool has_simplex = false;
  bool has_flow = false;
  bool is_placed = false;  // `place` is where the next step starts.
  bool is_from_start = false;
  bool is_obstructed = false;  // It has stopped at a wall, in `place`.
  bool met_missing_data = false;
  int8_t entry = -1;          // The vertex opposite the side through which it entered its simplex.
  AtVertices<Vec4> change{};  // Of the flow, to the second time step.
  AtVertices<Vec4> motion{};  // Of the mesh, likewise.
  double start_weight = 0;

  double fraction = 0;     // Of the chord, up to where it has got to.
  double chord_cells = 0;  // The whole chord, in cells across the wall that it met.
  int stalls = 0;          // Simplices since the fraction last grew.
  int searches = 0;
  Passage passage;
  Passage::Exit exit;
  MeshPlace solid;  // The last simplex that was not degenerate.
  FaceLink next;
  std::array<Vec4, 2> edge;          // Of the simplex that it left, on the face that it crossed.
  std::array<int, 2> edge_points{};  // The same in the page that it left.
  MeshSearch search;
  Barrier wall;  // The last open face that it left by, or the first with no data behind it.

  // Starts to find a point, from a hint that need not be set.
  void BeginAt(const MeshPlace& hint, const Vec3& point, double time_weight, const MeshView& view);
  // Starts to walk a chord: from the last sample, or else from the step's start.
  void BeginChord(bool from_start) {
    if (from_start && place != start) MoveTo(start, -1);
    met_missing_data &= !from_start;
    is_from_start = from_start;
    is_obstructed = false;
    entry = -1;
    fraction = chord_cells = 0;
    if (from_start) wall.normal = {};
    stalls = searches = 0;
    solid = place;
    phase = place.IsSet() ? Phase::kWalking : Phase::kDone;
  }
  void MoveTo(const MeshPlace& to, int entered_opposite) {
    has_simplex = has_flow = false;
    place = to;
    entry = static_cast<int8_t>(entered_opposite);
  }

  [[nodiscard]] bool IsInside() const { return place.IsSet() && !is_obstructed; }
};

}  // namespace sluice
