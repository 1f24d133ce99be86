// A polyhedron as tetrahedra about its centre and those of its faces, as the tracers see it. VTK's
// own has wrong derivatives, and wrong values where a face is not flat.
#pragma once

#include <span>
#include <vector>

#include "Core/Grid/Vec3.h"

namespace sluice {

class Polyhedron {
 public:
  // `faces` has, for each face, its number of corners and then their places in `points`.
  Polyhedron(std::span<const Vec3> points, std::span<const int64_t> faces);

  // Sets the weight of each point at a place. Returns how far outside it is, and 0 within.
  double Weigh(const Vec3& place, std::span<double> weights) const;
  // The farthest that a corner is from the plane of its face.
  [[nodiscard]] double warp() const { return warp_; }

  // Sets the mean derivatives of each component over the tetrahedra at a corner, or over all of
  // them if `corner` is -1. Returns false if those have no volume.
  bool Slopes(int corner, std::span<const double> values, std::span<Vec3> slopes) const;

 private:
  // Its corners are the centre, the centre of a face, and the two ends of an edge of that face.
  struct Tetrahedron {
    std::span<const int64_t> face;
    std::array<int64_t, 2> edge;
    std::array<Vec3, 3> slopes;  // Of the weights of all corners but the centre.
    double volume;
  };

  // Adds what the tetrahedron's corners weigh to the points that they are means of.
  static void Spread(const Tetrahedron& part, const Vec3& shares, double centre,
                     std::span<double> weights);

  Vec3 centre_{};
  size_t count_;
  std::vector<Tetrahedron> parts_;
  double warp_ = 0;
};

}  // namespace sluice
