#include "Core/Sources/InPlace/Cf/CurvedPlane.h"

namespace sluice {
namespace {

constexpr int64_t kOutlineNodes = 65;
constexpr int64_t kFillReach = 2;
// Nearer to a pole than this, a grid is straighter on the polar map than in longitude and latitude.
constexpr double kPolarCap = 80;

bool IsKnownPoint(const Vec2& point) { return !std::isnan(point[0]); }

// NEMO writes these for the land that it leaves out. No two true neighbours are at one place.
bool MayBeLandMark(const Vec2& point) { return point == Vec2{0, 0} || point == Vec2{-1, -1}; }

Box Widened(Box box, int64_t margin) {
  for (const int axis : {0, 1}) {
    box.begin[axis] -= margin;
    box.end[axis] += margin;
  }
  return box;
}

}  // namespace

CurvedPlane::CurvedPlane(LazyArray given, const Index3& points, bool is_globe, std::string name)
    : given_(std::move(given)),
      all_{{}, {points[0], points[1], 1}},
      is_globe_(is_globe),
      name_(std::move(name)),
      outline_indices_{SpreadIndices(points[0], kOutlineNodes),
                       SpreadIndices(points[1], kOutlineNodes)} {}

Box CurvedPlane::Around(Box box, int64_t margin) const {
  return Intersection(Widened(box, margin), all_);
}

std::vector<Vec2> CurvedPlane::Stored(const Box& box) const {
  const std::vector<double> numbers = ReadPlane(given_, box);
  const Vec2 limits = is_globe_ ? Vec2{720, 90.001} : Vec2{1e19, 1e19};
  std::vector<Vec2> points(box.Count(), {kNaN, kNaN});
  for (size_t at = 0; at < points.size(); ++at) {
    const Vec2 point{numbers[2 * at], numbers[2 * at + 1]};
    if (std::abs(point[0]) <= limits[0] && std::abs(point[1]) <= limits[1]) points[at] = point;
  }
  return points;
}

std::vector<Vec2> CurvedPlane::Known(const Box& box) const {
  std::vector<Vec2> points = Stored(box);
  if (!is_globe_ || std::ranges::none_of(points, MayBeLandMark)) return points;
  const Box wide = Around(box, 1);
  const std::vector<Vec2> around = Stored(wide);
  ForEachIndex(box, [&](const Index3& at) {
    Vec2& point = points[box.OffsetOf(at)];
    if (!MayBeLandMark(point)) return;
    int same = 0;
    ForEachIndex(Around(BoxAt(at), 1), [&](const Index3& other) {
      same += around[wide.OffsetOf(other)] == point ? 1 : 0;
    });
    if (same > 1) point = {kNaN, kNaN};
  });
  return points;
}

// Projects `point` onto a map on which the grid is nearly straight around `near`.
Vec2 CurvedPlane::Flattened(const Vec2& point, const Vec2& near) const {
  if (!is_globe_) return point;
  const double east = std::remainder(point[0] - near[0], 360);
  if (std::abs(near[1]) < kPolarCap) return {east, point[1]};
  const double from_pole = 90 - point[1] * std::copysign(1.0, near[1]);
  return {from_pole * std::sin(east * kRadiansPerDegree),
          from_pole * std::cos(east * kRadiansPerDegree)};
}

Vec2 CurvedPlane::Unflattened(const Vec2& flat, const Vec2& near) const {
  if (!is_globe_) return flat;
  if (std::abs(near[1]) < kPolarCap) return {near[0] + flat[0], std::clamp(flat[1], -90.0, 90.0)};
  return {near[0] + std::atan2(flat[0], flat[1]) / kRadiansPerDegree,
          std::copysign(1.0, near[1]) * std::max(90 - std::hypot(flat[0], flat[1]), -90.0)};
}

// Fits a plane to the neighbours, and returns its value at offset zero. `stiffness` keeps the plane
// level along a direction that the neighbours leave open; with a stiffness of 0, there is then no
// result.
std::optional<Vec2> CurvedPlane::FitPlane(std::span<const Neighbour> neighbours, double stiffness) {
  Matrix3 normal{{{0, 0, 0}, {0, stiffness, 0}, {0, 0, stiffness}}};
  std::array<Vec3, 2> sums{};
  for (const auto& [offset, value] : neighbours) {
    const Vec3 terms{1, offset[0], offset[1]};
    for (int row = 0; row < 3; ++row) normal[row] = normal[row] + terms[row] * terms;
    for (const int part : {0, 1}) sums[part] = sums[part] + value[part] * terms;
  }
  const double volume = Dot(normal[0], Cross(normal[1], normal[2]));
  if (!(volume > 1e-12 * normal[0][0] * normal[1][1] * normal[2][2])) return std::nullopt;
  const Vec3 first = Reciprocal(normal)[0];
  return Vec2{Dot(first, sums[0]), Dot(first, sums[1])};
}

std::optional<Vec2> CurvedPlane::ExtrapolateOutline(const Box& nodes, const Index3& at) const {
  std::vector<Neighbour> neighbours;
  Vec2 near{};
  bool touches = false;
  ForEachIndex(Intersection(Widened(BoxAt(at), kFillReach), nodes), [&](const Index3& other) {
    const Vec2& point = outline_[nodes.OffsetOf(other)];
    if (!IsKnownPoint(point)) return;
    if (neighbours.empty()) near = point;
    touches = touches || Contains(Widened(BoxAt(at), 1), BoxAt(other));
    const auto offset = [&](int axis) {
      return static_cast<double>(outline_indices_[axis][other[axis]] -
                                 outline_indices_[axis][at[axis]]);
    };
    neighbours.push_back({{offset(0), offset(1)}, Flattened(point, near)});
  });
  const auto fitted = touches ? FitPlane(neighbours, 0) : std::nullopt;
  return fitted ? std::optional(Unflattened(*fitted, near)) : std::nullopt;
}

// The known nodes grow outward, a ring at a time.
void CurvedPlane::MakeOutline() const {
  const std::lock_guard lock(outline_mutex_);
  const Box nodes{{}, {std::ssize(outline_indices_[0]), std::ssize(outline_indices_[1]), 1}};
  if (outline_.empty()) {
    std::vector<Vec2> known;
    for (const int64_t j : outline_indices_[1]) {
      const std::vector<Vec2> row = Known({{0, j, 0}, {all_.end[0], j + 1, 1}});
      for (const int64_t i : outline_indices_[0]) known.push_back(row[i]);
    }
    outline_ = std::move(known);
  }
  while (!std::ranges::all_of(outline_, IsKnownPoint)) {
    std::vector<std::pair<int64_t, Vec2>> ring;
    ForEachIndex(nodes, [&](const Index3& at) {
      if (IsKnownPoint(outline_[nodes.OffsetOf(at)])) return;
      const auto point = ExtrapolateOutline(nodes, at);
      if (point && IsKnownPoint(*point)) ring.emplace_back(nodes.OffsetOf(at), *point);
    });
    if (ring.empty()) {
      throw Error(name_,
                  " are missing at so many points that the grid cannot be made out. Add the ",
                  "model's grid file to FileName, and name its variables in CoordinateVariables.");
    }
    for (const auto& [offset, point] : ring) outline_[offset] = point;
  }
}

Vec2 CurvedPlane::OutlineAt(const Index3& at) const {
  std::array<std::array<size_t, 2>, 2> ends{};
  Vec2 shares{};
  for (const int axis : {0, 1}) {
    const std::vector<int64_t>& indices = outline_indices_[axis];
    const size_t low = std::ranges::upper_bound(indices, at[axis]) - indices.begin() - 1;
    const size_t high = std::min(low + 1, indices.size() - 1);
    ends[axis] = {low, high};
    shares[axis] = static_cast<double>(at[axis] - indices[low]) /
                   static_cast<double>(std::max<int64_t>(indices[high] - indices[low], 1));
  }
  const auto node = [&](int i, int j) {
    return outline_[ends[1][j] * outline_indices_[0].size() + ends[0][i]];
  };
  const auto blended = [&](int part) {
    const auto flat = [&](int i, int j) { return Flattened(node(i, j), node(0, 0))[part]; };
    return std::lerp(std::lerp(flat(0, 0), flat(1, 0), shares[0]),
                     std::lerp(flat(0, 1), flat(1, 1), shares[0]), shares[1]);
  };
  return Unflattened({blended(0), blended(1)}, node(0, 0));
}

// A missing point is placed on the outline, and then shifted as the known points around it are
// shifted from the outline.
std::vector<Vec2> CurvedPlane::Filled(const Box& box) const {
  std::vector<Vec2> points = Known(box);
  if (std::ranges::all_of(points, IsKnownPoint)) return points;
  MakeOutline();
  const Box wide = Around(box, kFillReach);
  const std::vector<Vec2> known = Known(wide);
  ForEachIndex(box, [&](const Index3& at) {
    if (IsKnownPoint(points[box.OffsetOf(at)])) return;
    const Vec2 rough = OutlineAt(at);
    std::vector<Neighbour> misfits;
    ForEachIndex(Around(BoxAt(at), kFillReach), [&](const Index3& other) {
      if (!IsKnownPoint(known[wide.OffsetOf(other)])) return;
      const Vec2 is = Flattened(known[wide.OffsetOf(other)], rough);
      const Vec2 outlined = Flattened(OutlineAt(other), rough);
      misfits.push_back(
          {{static_cast<double>(other[0] - at[0]), static_cast<double>(other[1] - at[1])},
           {is[0] - outlined[0], is[1] - outlined[1]}});
    });
    const Vec2 shift = FitPlane(misfits, 1e-3).value_or(Vec2{});
    const Vec2 flat = Flattened(rough, rough);
    points[box.OffsetOf(at)] = Unflattened({flat[0] + shift[0], flat[1] + shift[1]}, rough);
  });
  return points;
}

// Differences are of the second order, at the grid's edges too.
std::vector<Matrix2> CurvedPlane::Axes(const Box& box) const {
  const Box wide = Around(box, 2);
  const std::vector<Vec2> points = Filled(wide);
  std::vector<Vec3> places;
  for (const Vec2& point : points)
    places.push_back(is_globe_ ? Figure().PointAt(point) : Vec3{point[0], point[1], 0});
  const auto tangent = [&](const Index3& at, int axis) {
    const auto place = [&](int64_t by) {
      Index3 other = at;
      other[axis] = std::clamp<int64_t>(at[axis] + by, 0, all_.end[axis] - 1);
      return places[wide.OffsetOf(other)];
    };
    const int inward = at[axis] == 0 ? 1 : at[axis] + 1 == all_.end[axis] ? -1 : 0;
    if (inward == 0 || all_.end[axis] < 3) return place(1) - place(-1);
    // Extrapolating directions, not lengths, keeps a cell that is much longer from turning it
    // round.
    const Vec3 first = place(inward) - place(0);
    const Vec3 second = place(2 * inward) - place(inward);
    const double lengths = Norm(first) + Norm(second);
    const Vec3 along = 1 / Norm(first) * first;
    return inward * (along + Norm(first) / lengths * (along - 1 / Norm(second) * second));
  };
  std::vector<Matrix2> axes;
  ForEachIndex(box, [&](const Index3& at) {
    const Vec3 x = tangent(at, 0);
    const Vec3 y = tangent(at, 1);
    Matrix2 both = WithUnitColumns(is_globe_ ? EastAndNorthOf(x, y, points[wide.OffsetOf(at)])
                                             : Matrix2{x[0], y[0], x[1], y[1]});
    // Where one index goes nowhere, as along a pole, its axis is square to the other.
    if (std::isnan(both[0])) both = {both[3], both[1], -both[1], both[3]};
    if (std::isnan(both[1])) both = {both[0], -both[2], both[2], both[0]};
    axes.push_back(both);
  });
  return axes;
}

LazyArray KnownPoints(const SharedPlane& plane) {
  return OverPlane([plane](const Box& box) { return plane->Known(box); });
}

LazyArray FilledPoints(const SharedPlane& plane) {
  return OverPlane([plane](const Box& box) { return plane->Filled(box); });
}

}  // namespace sluice
