#include "Core/Sources/InPlace/Cf/Turns.h"

#include "Core/Base/Words.h"

namespace sluice {

Coordinate FindGridAngle(const Placement& grid, const CfAxes& axes) {
  Coordinate angle;
  for (const Variable& variable : grid.file->variables()) {
    if (variable["standard_name"].text == "angle_of_rotation_from_east_to_x")
      angle = axes.FindPlane(grid, variable.name);
  }
  for (const char* name : {"angle", "ANGLE"}) {
    if (!angle) angle = axes.FindPlane(grid, name);
  }
  return angle;
}

std::optional<LazyArray> TurnByAngle(const Placement& grid, const Coordinate& angle, double sign) {
  if (!angle || (!IsInDegrees(angle) && !Lowered(angle.Units()).starts_with("rad")))
    return std::nullopt;
  const double scale = sign * (IsInDegrees(angle) ? kRadiansPerDegree : 1);
  const LazyArray plane = grid.PlaneOf(angle);
  LazyArray turn = OverPlane([plane, scale](const Box& box) {
    std::vector<Matrix2> turns;
    for (const double value : ReadPlane(plane, box)) {
      const double sine = std::sin(scale * value);
      const double cosine = std::cos(scale * value);
      turns.push_back({cosine, -sine, sine, cosine});
    }
    return turns;
  });
  turn.chunks = plane.chunks;
  return turn;
}

LazyArray TurnByShape(const Placement& grid, const SharedPlane& plane) {
  Matrix2 signs = kNoTurn;
  for (const size_t axis : {0, 1}) {
    const Coordinate& own = grid.axes[axis].coordinate;
    if (own && own.Values().size() > 1 && own.Values()[1] < own.Values()[0]) signs[3 * axis] = -1;
  }
  return OverPlane([plane, signs](const Box& box) {
    std::vector<Matrix2> turns = plane->Axes(box);
    for (Matrix2& turn : turns) turn = Product(turn, signs);
    return turns;
  });
}

LazyArray WhereKnown(const SharedPlane& plane, std::optional<LazyArray> turn) {
  return OverPlane([plane, turn = std::move(turn)](const Box& box) {
    const std::vector<Vec2> points = plane->Known(box);
    const std::vector<double> given = turn ? ReadPlane(*turn, box) : std::vector<double>();
    std::vector<Matrix2> turns(points.size(), kNoTurn);
    for (size_t at = 0; at < points.size(); ++at) {
      if (turn) std::copy_n(&given[4 * at], 4, turns[at].begin());
      if (std::isnan(points[at][0])) turns[at] = kUnknownTurn;
    }
    return turns;
  });
}

bool TurnsAnywhere(const LazyArray& turn, const Index3& points, double least) {
  const std::vector<double> samples = SamplePlane(turn, points);
  for (size_t at = 0; at < samples.size(); ++at) {
    if (std::abs(samples[at] - kNoTurn[at % 4]) > least) return true;
  }
  return false;
}

LazyArray Turned(const LazyArray& velocity, const LazyArray& turn) {
  return Derive(velocity.info, {velocity, turn}, [](const double* in, double* out) {
    const double* matrix = in + 3;
    out[0] = matrix[0] * in[0] + matrix[1] * in[1];
    out[1] = matrix[2] * in[0] + matrix[3] * in[1];
    out[2] = in[2];
  });
}

}  // namespace sluice
