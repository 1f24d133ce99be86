// Interpolation in a layered grid: to the particle's height within each column around it, and only
// then between the columns, as Guo et al. (2014) do on hybrid-sigma levels.
#pragma once

#include <span>

#include "Core/Geometry/FrameLayout.h"
#include "Core/Geometry/Stencil.h"

namespace sluice {

// The grid's first layer of points.
inline Grid LowestLayer(const Grid& grid) {
  return Crop(grid, {{}, {grid.points[0], grid.points[1], 1}});
}

// Gives each NaN the height of a neighbour, which makes its layer empty. Returns whether the column
// then only rises or only falls.
bool MendColumn(std::span<double> heights);

// A point, given by its cell in the lowest layer of a frame and its place within that cell.
struct ColumnQuery {
  Index3 cell{};
  std::array<double, 2> weights{};
  double height = 0;
};

// The grid's extent at one place.
struct Layers {
  double floor = 0;
  double ceiling = 0;
  double per_length = 0;  // One over the thickness of the thinnest layer around the point.

  // How far a height is inside.
  [[nodiscard]] double Clearance(double height) const {
    return std::min(height - floor, ceiling - height);
  }
};

struct ColumnPlace {
  Stencil stencil;
  Layers layers;
  // The columns that have no velocity at the point's height, each as its two corners. The stencil
  // leaves them out.
  CornerSet dry = 0;
  bool is_open = true;  // The nearest column is not dry, and the cell is not blanked.
};

// On sloping ground a point can be below one column's foot. That column is then mirrored through
// its foot, which is exact for a linear field and, unlike extending its thin lowest layer, bounded.
ColumnPlace LocateInColumns(const FrameLayout& layout, const std::byte* frame,
                            const ColumnQuery& query, Centering centering);

struct ColumnSample {
  Vec3 velocity{};  // NaN where there is no data.
  Vec3 peak{};      // The largest size of each component among the values used.
  Layers layers;
  CornerSet dry = 0;
};

// Each time step has its own heights. `later` is null if one time step is enough.
ColumnSample SampleColumns(const FrameLayout& layout, const std::byte* frame,
                           const std::byte* later, double time_weight, const ColumnQuery& query);

// The cell's corners that are dry at either time step; in a layered grid, at that height.
CornerSet DryCornersOf(const FrameLayout& layout, const std::byte* frame, const std::byte* later,
                       const Index3& cell, double height);

}  // namespace sluice
