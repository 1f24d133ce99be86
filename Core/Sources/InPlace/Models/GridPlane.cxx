#include "Core/Sources/InPlace/Models/GridPlane.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Cf/Longitudes.h"
#include "Core/Sources/InPlace/Models/ArrayShifts.h"
#include "Core/Sources/InPlace/Models/ModelTable.h"

namespace sluice {
namespace {

// A point that is this many cells from where it is expected is somewhere else.
constexpr double kOffsetRounding = 0.2;

bool IsNamedAngle(const Coordinate& coordinate, int axis) {
  const std::string name = Lowered(coordinate.name());
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  return coordinate.Units().empty() &&
         (axis == 0 ? has("lon") || has("glam") : has("lat") || has("gphi"));
}

bool IsAngle(const Coordinate& coordinate, int axis) {
  return (axis == 0 ? IsLongitude(coordinate) : IsLatitude(coordinate)) ||
         IsNamedAngle(coordinate, axis);
}

// The plane's x or y coordinate as an array. It also sets the plane's axes.
std::optional<LazyArray> ViewOfHalf(GridPlane& plane, int axis, StaggeredAxes& axes) {
  const Coordinate& own = plane.pair[axis];
  Placement& placed = plane.site.placed;
  if (plane.is_straight) {
    placed.axes[axis] = {own.variable->dimensions[0], own.variable->shape[0], own};
    std::vector<double> values = own.Values();
    if (axis == 0 && IsLongitude(own) && values.size() > 1) UnwrapLongitudes(values);
    return AlongAxis(std::move(values), axis);
  }
  std::optional<Placement> found = axes.Learn(own);
  if (!found || found->axes[2].size > 1 || (axis == 1 && found->Points() != plane.Points()))
    return std::nullopt;
  placed.axes = found->axes;
  found->map.time = -1;
  return own.file->View(*own.variable, found->map);
}

std::optional<GridPlane> MakePlane(const CoordinatePair& pair, StaggeredAxes& axes) {
  GridPlane plane{pair};
  plane.is_straight = pair[0].variable->shape.size() == 1 && pair[1].variable->shape.size() == 1;
  const std::optional<LazyArray> x = ViewOfHalf(plane, 0, axes);
  const std::optional<LazyArray> y = x ? ViewOfHalf(plane, 1, axes) : std::nullopt;
  if (!y || plane.Points()[0] < 2 || plane.Points()[1] < 2) return std::nullopt;
  CheckGridSize(plane.Points());
  const LazyArray both = Joined({"", Centering::kPoints, ScalarType::kFloat64, 2}, {*x, *y});
  const std::vector<double> sample = SamplePlane(both, plane.Points());
  Bounds bounds;
  for (size_t at = 0; at < sample.size(); at += 2) {
    if (std::abs(sample[at]) + std::abs(sample[at + 1]) < 1e19)
      bounds.Include(Vec3{sample[at], sample[at + 1], 0});
  }
  if (!(bounds.Size()[0] > 0 && bounds.Size()[1] > 0)) return std::nullopt;
  plane.is_globe = (IsAngle(pair[0], 0) || IsInDegrees(pair[0])) &&
                   std::max(-bounds.low[1], bounds.high[1]) <= 90.001;
  plane.points =
      std::make_shared<CurvedPlane>(both, plane.Points(), plane.is_globe,
                                    Text(Quoted(pair[0].name()), " and ", pair[1].NameAndFile()));
  return plane;
}

bool HasAxesOf(const GridPlane& plane, const Placement& placed) {
  return std::ranges::all_of(std::array{0, 1}, [&](int axis) {
    const CfAxis& own = plane.site.placed.axes[axis];
    return own.size == placed.axes[axis].size &&
           (own.dimension == placed.axes[axis].dimension || plane.pair[0].file != placed.file);
  });
}

Footprint FootprintOfFour(std::span<const Vec2> points, size_t first, size_t width, bool is_globe) {
  return {{points[first], points[first + 1], points[first + width], points[first + width + 1]},
          is_globe,
          {}};
}

}  // namespace

std::optional<Footprint> GridPlane::FootprintAt(const Index3& at) const {
  const Footprint footprint =
      FootprintOfFour(points->Known({at, {at[0] + 2, at[1] + 2, 1}}), 0, 2, is_globe);
  return std::abs(footprint.area) > 0 ? std::optional(footprint) : std::nullopt;
}

std::optional<Vec2> GridPlane::IndicesOf(const Vec2& point, Index3 near) const {
  constexpr int kMostMoves = 16;
  for (int moves = 0; moves < kMostMoves; ++moves) {
    for (const int axis : {0, 1})
      near[axis] = std::clamp<int64_t>(near[axis], 0, Points()[axis] - 2);
    const std::optional<Footprint> footprint = FootprintAt(near);
    if (!footprint) break;
    const Vec2 offset = footprint->OffsetOf(point);
    Vec2 local{Cross(offset, footprint->along_y) / footprint->area,
               Cross(footprint->along_x, offset) / footprint->area};
    if (std::abs(local[0]) < 0.75 && std::abs(local[1]) < 0.75) {
      local = footprint->LocalOf(offset);
      return Vec2{static_cast<double>(near[0]) + 0.5 + local[0],
                  static_cast<double>(near[1]) + 0.5 + local[1]};
    }
    if (!(std::abs(local[0]) + std::abs(local[1]) < 1e7)) break;
    for (const int axis : {0, 1}) near[axis] += std::llround(local[axis]);
  }
  return std::nullopt;
}

std::optional<GridPlane> FindPlane(std::string_view list, const SharedVariables& shared,
                                   StaggeredAxes& axes, const Placement* like) {
  for (const std::string& names : SplitWords(list)) {
    const std::vector<Coordinate> pair =
        FindListed(names, shared, like != nullptr ? like->file : nullptr);
    auto plane = pair.size() == 2 ? MakePlane({pair[0], pair[1]}, axes) : std::nullopt;
    if (plane && (like == nullptr || HasAxesOf(*plane, *like))) return plane;
  }
  return std::nullopt;
}

std::optional<GridPlane> PlaneOfVariable(const Placement& placed, std::string_view list,
                                         const SharedVariables& shared, StaggeredAxes& axes) {
  std::array<std::vector<Coordinate>, 2> named;
  for (const std::string& name : SplitWords((*placed.variable)["coordinates"].text, " \t\r\n,")) {
    const Coordinate other = shared.Find(name, placed.file);
    for (const int axis : {0, 1}) {
      if (other && named[axis].size() < 8 && other.IsAlong(placed.axes[axis].dimension) &&
          (IsAngle(other, axis) || (other.IsIn(kLength) && RoleByName(name) == "xy"[axis])))
        named[axis].push_back(other);
    }
  }
  std::string pairs;
  for (const Coordinate& x : named[0]) {
    for (const Coordinate& y : named[1]) {
      if (IsAngle(x, 0) == IsAngle(y, 1)) pairs += Text(x.name(), ",", y.name(), " ");
    }
  }
  pairs += list;
  const auto tells_place = [&](const CfAxis& axis) {
    const Coordinate& own = axis.coordinate;
    return own && !IsIndex(own) &&
           (own.IsIn(kLength) || IsInDegrees(own) ||
            placed.file->UnitsOf(*placed.variable).empty());
  };
  if (tells_place(placed.axes[0]) && tells_place(placed.axes[1]))
    pairs += Text(" ", placed.axes[0].dimension, ",", placed.axes[1].dimension);
  return FindPlane(pairs, shared, axes, &placed);
}

std::optional<GridPlane> PlaneOfIdealRun(const Placement& centres, const Coordinate& component) {
  const CfFile& file = *component.file;
  if (file.Global("MAP_PROJ").numbers != std::vector<double>{0}) return std::nullopt;
  GridPlane plane{.pair = {component, component}, .is_straight = true};
  std::vector<LazyArray> both;
  for (const int axis : {0, 1}) {
    const std::vector<double>& size = file.Global(axis == 0 ? "DX" : "DY").numbers;
    if (size.size() != 1 || !std::isnormal(size[0])) return std::nullopt;
    std::vector<double> values((plane.site.placed.axes[axis] = centres.axes[axis]).size);
    for (double cells = 0; double& value : values) value = (cells++ + 0.5) * size[0];
    both.push_back(AlongAxis(std::move(values), axis));
  }
  CheckGridSize(plane.Points());
  plane.points = std::make_shared<CurvedPlane>(
      Joined({"", Centering::kPoints, ScalarType::kFloat64, 2}, both), plane.Points(), false,
      Text("DX and DY in ", Quoted(file.path())));
  return plane;
}

std::optional<Vec2> OffsetWithin(const GridPlane& base, const GridPlane& other) {
  if (base.is_globe != other.is_globe) return std::nullopt;
  std::map<Vec2, int> votes;
  int voters = 0;
  for (const int64_t j : SpreadIndices(other.Points()[1], 6)) {
    for (const int64_t i : SpreadIndices(other.Points()[0], 6)) {
      const Vec2 point = other.points->Known(BoxAt({i, j, 0}))[0];
      const auto there = std::isnan(point[0]) ? std::nullopt : base.IndicesOf(point, {i, j, 0});
      if (!there) continue;
      ++voters;
      const Vec2 offset{(*there)[0] - static_cast<double>(i), (*there)[1] - static_cast<double>(j)};
      const Vec2 halves{std::round(2 * offset[0]) / 2, std::round(2 * offset[1]) / 2};
      if (std::max(std::abs(offset[0] - halves[0]), std::abs(offset[1] - halves[1])) <
          kOffsetRounding)
        ++votes[halves];
    }
  }
  for (const auto& [offset, count] : votes) {
    if (2 * count > voters) return offset;
  }
  return std::nullopt;
}

// In a plane that goes round the globe, the first point of a row lies just after its last, or
// repeats one of its last three.
int64_t PeriodOfPlane(const GridPlane& plane) {
  const Index3 size = plane.Points();
  if (!plane.is_globe || size[0] < 8) return 0;
  std::map<int64_t, int> votes;
  int voters = 0;
  for (const int64_t j : SpreadIndices(size[1] - 1, 17)) {
    const std::optional<Footprint> last = plane.FootprintAt({size[0] - 2, j, 0});
    const Vec2 first = plane.points->Known(BoxAt({0, j, 0}))[0];
    if (!last || std::isnan(first[0])) continue;
    ++voters;
    const Vec2 local = last->LocalOf(last->OffsetOf(first));
    const double past = std::round(local[0] - 0.5);
    if (past >= -2 && past <= 1 && std::abs(local[0] - 0.5 - past) < kOffsetRounding &&
        std::abs(local[1] + 0.5) < 2 * kOffsetRounding)
      ++votes[size[0] - 1 + static_cast<int64_t>(past)];
  }
  for (const auto& [period, count] : votes) {
    if (2 * count > voters) return period;
  }
  return 0;
}

LazyArray CornersOfPlane(const GridPlane& plane, const Index3& first, int64_t period) {
  return OverPlane([points = plane.points, size = plane.Points(), shift = plane.site.shift,
                    is_globe = plane.is_globe, first, period](const Box& box) {
    const auto index_of = [&](int64_t corner, int axis) {
      return static_cast<double>(corner + first[axis]) - shift[axis];
    };
    const auto below = [&](int64_t corner, int axis) {
      const auto whole = static_cast<int64_t>(std::floor(index_of(corner, axis)));
      return axis == 0 && period > 0 ? whole : std::clamp<int64_t>(whole, 0, size[axis] - 2);
    };
    const Box wanted{{below(box.begin[0], 0), below(box.begin[1], 1), 0},
                     {below(box.end[0] - 1, 0) + 2, below(box.end[1] - 1, 1) + 2, 1}};
    const LazyArray repeated = ShiftedArray(FilledPoints(points), {size, {}, {period, 0, 0}});
    const std::vector<double> numbers = ReadPlane(repeated, wanted);
    std::vector<Vec2> around(wanted.Count());
    std::memcpy(around.data(), numbers.data(), numbers.size() * sizeof(double));
    std::vector<Vec2> corners;
    ForEachIndex(box, [&](const Index3& at) {
      const Index3 low{below(at[0], 0), below(at[1], 1), 0};
      const Vec2 share{index_of(at[0], 0) - static_cast<double>(low[0]),
                       index_of(at[1], 1) - static_cast<double>(low[1])};
      const Index3 nearest{low[0] + (share[0] > 0.5 ? 1 : 0), low[1] + (share[1] > 0.5 ? 1 : 0), 0};
      Vec2 corner = around[wanted.OffsetOf(nearest)];
      if ((share[0] != 0 && share[0] != 1) || (share[1] != 0 && share[1] != 1)) {
        corner = FootprintOfFour(around, wanted.OffsetOf(low), wanted.Size(0), is_globe)
                     .PointAt({share[0] - 0.5, share[1] - 0.5}, corner);
        if (is_globe) corner[1] = std::clamp(corner[1], -90.0, 90.0);
      }
      // Past an end of its period, longitude goes on from that end.
      if (period > 0 && WithinPeriod(nearest[0], size[0], period) != nearest[0]) {
        const int64_t end = (size[0] - period) / 2 + (nearest[0] < period / 2 ? 0 : period - 1);
        corner[0] +=
            360 * std::round((points->Filled(BoxAt({end, nearest[1], 0}))[0][0] - corner[0]) / 360);
      }
      corners.push_back(corner);
    });
    return corners;
  });
}

}  // namespace sluice
