// Finds a simplex where no neighbour leads to it: for a seed, or past an open face.
#pragma once

#include "Core/Geometry/Unstructured/MeshView.h"

namespace sluice {

// How a face of four or more points is bent. A coarse face and the fine ones that hang on it are
// split differently, and the *cracks* between them are narrower than that.
struct FaceWarp {
  double depth = 0;
  double radius = 0;
  Vec3 outward{};
  std::array<Vec3, 4> corners{};  // The first four.
};

FaceWarp WarpOf(const MeshCell& cell, int face, const MovingPoints& points);

// Every simplex near the point is considered, and ties go by position, so the answer depends on
// neither the pages nor the order of the cells. A search can stop at any page that is not in
// memory, and that page alone takes it further.
struct MeshSearch {
  Vec3 point{};
  double time_weight = 0;
  double reach = 0;  // Cells whose bounds are farther from the point are not looked at.
  // With a fraction, it looks for the simplex in which a chord goes on farthest from there.
  // Without, for the nearest.
  std::optional<double> fraction;
  FaceWarp left;  // The face through which the chord has left.

  MeshPlace found;
  Vec3 move{};               // Takes the point into the nearest simplex.
  bool is_in_crack = false;  // The chord does not enter that simplex yet, but runs beside it.
  std::array<double, 5> rank{kInfinity};  // The least wins.

  int image = 0;  // Which of the point's periodic images it has got to, and which page.
  uint32_t page = 0;
};

MeshSearch SearchAround(const Vec3& point, double time_weight, const MeshGeometry& geometry);

// Returns whether it has finished. If not, the view has missed a page.
bool Continue(MeshSearch& search, const MeshChord& chord, MeshView& view);

}  // namespace sluice
