// The x and y, or the longitude and latitude, of each column of a curvilinear grid.
#pragma once

#include <mutex>

#include "Core/Sources/InPlace/Cf/Ground.h"

namespace sluice {

// Ocean models often leave these coordinates out over land. The class is thread-safe, and a result
// does not depend on the box that it is asked for in. Failures throw Error.
class CurvedPlane {
 public:
  // `given` has two components. `name` is for messages.
  CurvedPlane(LazyArray given, const Index3& points, bool is_globe, std::string name);

  // The points as the file has them, with NaN for those that are missing.
  [[nodiscard]] std::vector<Vec2> Known(const Box& box) const;
  // As Known, but the grid is continued smoothly through the missing points.
  [[nodiscard]] std::vector<Vec2> Filled(const Box& box) const;
  // For each point, the columns are the directions in which its two indices grow.
  [[nodiscard]] std::vector<Matrix2> Axes(const Box& box) const;

 private:
  struct Neighbour {
    Vec2 offset;  // In indices.
    Vec2 value;
  };

  [[nodiscard]] Box Around(Box box, int64_t margin) const;
  [[nodiscard]] std::vector<Vec2> Stored(const Box& box) const;
  [[nodiscard]] Vec2 Flattened(const Vec2& point, const Vec2& near) const;
  [[nodiscard]] Vec2 Unflattened(const Vec2& flat, const Vec2& near) const;
  [[nodiscard]] std::optional<Vec2> ExtrapolateOutline(const Box& nodes, const Index3& at) const;
  void MakeOutline() const;
  [[nodiscard]] Vec2 OutlineAt(const Index3& at) const;
  static std::optional<Vec2> FitPlane(std::span<const Neighbour> neighbours, double stiffness);

  LazyArray given_;
  Box all_;
  bool is_globe_;
  std::string name_;

  // The outline is the grid at a few of its indices, with no point missing. It is made on first
  // use.
  std::array<std::vector<int64_t>, 2> outline_indices_;
  mutable std::mutex outline_mutex_;
  mutable std::vector<Vec2> outline_;
};

using SharedPlane = std::shared_ptr<const CurvedPlane>;

// Its Known and its Filled points, as arrays that keep it alive.
LazyArray KnownPoints(const SharedPlane& plane);
LazyArray FilledPoints(const SharedPlane& plane);

}  // namespace sluice
