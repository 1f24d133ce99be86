// The geometry of a structured grid.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "Core/Base/ScalarType.h"
#include "Core/Grid/Box.h"
#include "Core/Grid/Vec3.h"

namespace sluice {

inline constexpr int64_t kMaxPointsPerAxis = int64_t{1} << kMortonBits;
inline constexpr int64_t kMaxGridPoints = int64_t{1} << 48;

// Files store these numbers. The points of a curvilinear grid are paged, and not part of a Grid. Of
// an unstructured mesh, a Grid has only the size of an image that is about as fine.
enum class GridKind : uint8_t { kImage, kRectilinear, kCurvilinear, kUnstructured };
enum class Centering : uint8_t { kPoints, kCells };

// Core counts points from 0 on every axis. An axis with one point is flat, and has one cell.
struct Grid {
  GridKind kind = GridKind::kImage;
  Index3 first_index{};  // Where the user's extent starts.
  Index3 points{1, 1, 1};

  // Images: a point lies at origin + direction * (spacing * (first_index + index)).
  Vec3 origin{};
  Vec3 spacing{1, 1, 1};
  Matrix3 direction = kIdentity;

  // Rectilinear grids.
  std::array<std::vector<double>, 3> coordinates;
  std::array<ScalarType, 3> coordinate_types{ScalarType::kFloat64, ScalarType::kFloat64,
                                             ScalarType::kFloat64};

  bool operator==(const Grid&) const = default;

  [[nodiscard]] bool HasPagedPoints() const { return kind >= GridKind::kCurvilinear; }
  [[nodiscard]] bool IsFlat(int axis) const { return points[axis] == 1; }
  [[nodiscard]] int64_t Cells(int axis) const { return std::max<int64_t>(points[axis] - 1, 1); }
  [[nodiscard]] Box PointBox() const { return {{}, points}; }
  // Not for a curvilinear grid.
  [[nodiscard]] Vec3 PointAt(const Index3& at) const;

  // In the user's indices.
  [[nodiscard]] Box Extent() const { return Shifted(PointBox(), first_index); }
  // Converts a box from the user's indices to indices that count from 0.
  [[nodiscard]] Box FromExtent(const Box& extent) const {
    return Shifted(extent, {-first_index[0], -first_index[1], -first_index[2]});
  }

  // The points of `point_box`, or the cells between them.
  [[nodiscard]] Box Samples(Centering centering, Box point_box) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (centering == Centering::kCells && !IsFlat(axis)) --point_box.end[axis];
    }
    return point_box;
  }
};

// Throws Error for a size past the limits.
void CheckGridSize(const Index3& points);

// The part of `grid` within `point_box`, which keeps its place and its indices.
Grid Crop(const Grid& grid, const Box& point_box);

// The grid that keeps, in the same positions, the points whose indices are multiples of `strides`.
// Unless it keeps all of them, its extent starts at 0.
Grid Coarsen(const Grid& grid, const Index3& strides);

// Such as "an image of 65 x 65 x 1 points".
std::string Describe(const Grid& grid);

}  // namespace sluice
