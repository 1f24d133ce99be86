#include "Core/Sources/InPlace/Cf/Placement.h"

namespace sluice {
namespace {

// One file may have floats where another has doubles.
bool AreSameCoordinates(const std::vector<double>& a, const std::vector<double>& b) {
  const double cell = a.size() > 1 ? std::abs(a[1] - a[0]) : 0;
  return std::ranges::equal(a, b, [&](double x, double y) {
    return !(std::abs(x - y) > std::max(1e-3 * cell, 1.2e-7 * std::abs(x)));
  });
}

// Each dimension that `other` shares with the placed variable has the same role in both.
AxisMap MapOfPlane(const Placement& placed, const Variable& other) {
  AxisMap map{.fixed = std::vector<int64_t>(other.shape.size())};
  const std::vector<std::string>& own = placed.variable->dimensions;
  for (int at = 0; at < std::ssize(other.dimensions); ++at) {
    const auto place = std::ranges::find(own, other.dimensions[at]) - own.begin();
    if (place == std::ssize(own) || other.shape[at] == 1) continue;
    map.fixed[at] = placed.map.fixed[place];
    if (place == placed.map.time) map.time = at;
    for (const int axis : {0, 1}) {
      if (place == placed.map.space[axis]) map.space[axis] = at;
    }
  }
  return map;
}

// The corners of the first cell and of the middle one, either of which may be on land.
std::vector<double> TwoCells(const Placement& placed, const LazyArray& plane, int64_t record = 0) {
  const Box all{{}, placed.Points()};
  const Box first{{}, {2, 2, 1}};
  const Box middle = Shifted(first, {all.end[0] / 2, all.end[1] / 2, 0});
  return ReadAsDoubles(
      plane, static_cast<uint32_t>(record), 0,
      std::array{BoxTarget{Intersection(first, all)}, BoxTarget{Intersection(middle, all)}});
}

bool AreSamePlanes(const Placement& a, const Placement& b, CoordinatePair Placement::*pair) {
  if (!(a.*pair)[0] || !(b.*pair)[0] || a.*pair == b.*pair) return true;
  return std::ranges::all_of(std::array{0, 1}, [&](int which) {
    return AreSameCoordinates(TwoCells(a, a.PlaneOf((a.*pair)[which])),
                              TwoCells(b, b.PlaneOf((b.*pair)[which])));
  });
}

}  // namespace

std::string Level::Describe() const {
  const std::string units = coordinate.Units();
  return Text(Quoted(coordinate.name()), " = ", Rounded(value), units.empty() ? "" : " ", units);
}

LazyArray Placement::PlaneOf(const Coordinate& other) const {
  AxisMap plane = MapOfPlane(*this, *other.variable);
  plane.time = -1;
  return other.file->View(*other.variable, plane);
}

LazyArray Placement::PlaneOf(const CoordinatePair& pair) const {
  for (const Coordinate& part : pair) {
    const AxisMap plane = MapOfPlane(*this, *part.variable);
    if (plane.time < 0) continue;
    const LazyArray records = part.file->View(*part.variable, plane);
    const int64_t last = part.variable->shape[plane.time] - 1;
    if (AreSameCoordinates(TwoCells(*this, records), TwoCells(*this, records, last))) continue;
    throw Error(part.NameAndFile(), " changes with time, and a NetCDF grid that moves is not ",
                "supported. Choose one time with FixedIndices.");
  }
  return Joined({"", Centering::kPoints, ScalarType::kFloat64, 2},
                {PlaneOf(pair[0]), PlaneOf(pair[1])});
}

bool IsOnGridOf(const Placement& grid, const Placement& other, bool may_be_constant) {
  for (int axis = 0; axis < 3; ++axis) {
    const CfAxis& a = grid.axes[axis];
    const CfAxis& b = other.axes[axis];
    if (b.size == 1 && (a.size == 1 || may_be_constant)) continue;
    if (a.size != b.size) return false;
    const bool is_same = a.coordinate && b.coordinate
                             ? AreSameCoordinates(a.coordinate.Values(), b.coordinate.Values())
                             : a.dimension == b.dimension;
    if (!is_same) return false;
  }
  return AreSamePlanes(grid, other, &Placement::lon_lat) &&
         AreSamePlanes(grid, other, &Placement::x_y);
}

bool AreAtOneLevel(const Placement& a, const Placement& b) {
  if (!a.level || !b.level) return true;
  const Unit first = ParseUnit(a.level->coordinate.Units()).value_or(Unit());
  const Unit second = ParseUnit(b.level->coordinate.Units()).value_or(Unit());
  if (first.dimension == kPureNumber || second.dimension == kPureNumber)
    return AreSameCoordinates({a.level->value}, {b.level->value});
  return first.dimension == second.dimension &&
         AreSameCoordinates({a.level->value * first.in_si}, {b.level->value * second.in_si});
}

}  // namespace sluice
