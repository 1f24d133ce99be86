// Where one kind of a staggered grid's points are: its centres, its corners or a component's.
#pragma once

#include "Core/Grid/Footprint.h"
#include "Core/Sources/InPlace/Cf/CurvedPlane.h"
#include "Core/Sources/InPlace/Models/StaggeredAxes.h"

namespace sluice {

struct GridPlane {
  CoordinatePair pair;
  Site site;  // Of its axes, and no variable.
  bool is_globe = false;
  bool is_straight = false;  // x and y are each along one dimension.
  SharedPlane points;

  [[nodiscard]] Index3 Points() const { return site.placed.Points(); }
  // For the four points from `at` on. Nothing if one is missing.
  [[nodiscard]] std::optional<Footprint> FootprintAt(const Index3& at) const;
  // The indices of a point, found by going from `near`. Nothing if it is not found.
  [[nodiscard]] std::optional<Vec2> IndicesOf(const Vec2& point, Index3 near) const;
};

// The first of the list's pairs that is there and says where the points are, as one that is all
// zeros does not. With `like`, it must have that variable's dimensions.
std::optional<GridPlane> FindPlane(std::string_view list, const SharedVariables& shared,
                                   StaggeredAxes& axes, const Placement* like = nullptr);

// By the variable's `coordinates`, by the list, or by the coordinates of its dimensions.
std::optional<GridPlane> PlaneOfVariable(const Placement& placed, std::string_view list,
                                         const SharedVariables& shared, StaggeredAxes& axes);

// The centres of an idealized run of WRF, whose positions are all 0 and whose attributes have the
// cells' sizes. Its pair is `component` twice. Nothing for any other file.
std::optional<GridPlane> PlaneOfIdealRun(const Placement& centres, const Coordinate& component);

// What to add to an index of `other` to get the index of its point in `base`. Nothing unless most
// of its points agree on a whole number of half cells.
std::optional<Vec2> OffsetWithin(const GridPlane& base, const GridPlane& other);

// After how many points a plane that goes round the globe repeats along x; else 0.
int64_t PeriodOfPlane(const GridPlane& plane);

// The corners at the positions from `first` on: the plane's own points, or else those between or
// just beyond them.
LazyArray CornersOfPlane(const GridPlane& plane, const Index3& first, int64_t period);

}  // namespace sluice
