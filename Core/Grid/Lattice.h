// A grid as tracers see it: three straight axes in grid coordinates.
#pragma once

#include <span>

#include "Core/Grid/Bounds.h"
#include "Core/Grid/GridBasis.h"

namespace sluice {

// A seed may lie outside the grid by this fraction of the grid's size, and still start. Resample To
// Image shrinks the bounds by a quarter as much, and seeds on an inlet must still count as inside.
inline constexpr double kSeedSlackOfSize = 2e-6;

// Where a coordinate lies on an axis. Outside the axis it is the end cell, and the weight goes on
// past 0 or 1, by at most a cell.
struct AxisPlace {
  int64_t cell = 0;
  double weight = 0;
  double cells_per_length = 0;  // Never negative; 0 on a flat axis.
};

// One axis of a lattice. Its coordinates may ascend or descend.
struct Axis {
  int64_t cells = 1;
  double low = 0;  // The ends, low <= high.
  double high = 0;
  double slack = 0;   // A point this far past an end is taken to be there by rounding.
  double period = 0;  // If not 0, it has no ends, and repeats from its first point.

  // Even spacing: the index is (x - start) * cells_per_length, which is signed here.
  double start = 0;
  double cells_per_length = 0;
  // Uneven spacing, if not empty: the coordinates times `sign`, so that they ascend.
  std::vector<double> knots;
  double sign = 1;  // -1 if it descends.

  // The cell `hint` is tried first; it does not change the result.
  [[nodiscard]] AxisPlace Locate(double x, int64_t hint = 0) const;
  // The coordinate of a point.
  [[nodiscard]] double At(int64_t point) const;
  // How many whole periods `x` lies past the first period, counted in the order of the points.
  [[nodiscard]] double Turns(double x) const {
    return period > 0 ? std::floor(sign * (x - start) / period) : 0;
  }
  [[nodiscard]] double EndCellWidth() const;
  // For uneven spacing: the way between two coordinates, in widths of the narrowest cell on it. It
  // looks at no more than a few cells, and takes a far thinner cell than the first as less thin.
  [[nodiscard]] double InNarrowestCells(double from, double to, int64_t hint) const;
};

class Lattice {
 public:
  // Throws Error for a grid that cannot be traced, such as one with a cell of no width.
  explicit Lattice(const Grid& grid);

  [[nodiscard]] const GridBasis& basis() const { return basis_; }
  [[nodiscard]] const Axis& axis(int axis) const { return axes_[axis]; }
  // The bounds at which particles leave. They are infinite on a periodic axis.
  [[nodiscard]] Bounds Walls() const;

  // Makes an axis periodic. Returns whether that adds a cell from its last point to its first.
  // Throws Error, naming Period, if that cell would be much wider than the others.
  bool Wrap(int index, double period);
  // Lets an axis go on past its ends, where values are extrapolated from the end cells.
  void Extend(int index, double low, double high);

  // Whether a point in grid coordinates is inside. One that is outside by no more than the rounding
  // of a float, or kSeedSlackOfSize, is inside, and is moved onto the boundary.
  bool Admit(Vec3& point) const;

  // For a seed in a closed cell, which may lie on its face. Attempts 1 to 7 move it a hair into
  // each of the other cells that touch it. Returns nothing for an attempt that leads to no new
  // cell.
  [[nodiscard]] std::optional<Vec3> AcrossFaces(Vec3 point, int attempt) const;

  [[nodiscard]] Index3 CellOf(const Vec3& point) const;

 private:
  GridBasis basis_;
  std::array<Axis, 3> axes_;
  Vec3 seed_slack_{};
};

}  // namespace sluice
