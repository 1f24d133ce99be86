#include "Core/Sources/InPlace/Models/CellColumns.h"

#include "Core/Sources/InPlace/Models/MovingNest.h"

namespace sluice {
namespace {

// The first of the cells that a site serves, and the one past the last.
std::pair<int64_t, int64_t> CellsOfSite(const Site& site, int axis) {
  const auto first = static_cast<int64_t>(std::floor(site.shift[axis]));
  return {first, first + site.placed.axes[axis].size - (site.IsOnFaces(axis) ? 1 : 0)};
}

// Whether the faces at one end of the rows can stand for those that the other end lacks: they are a
// wall, or the flow is as smooth from the last to the first as elsewhere.
bool FacesWrap(const LazyArray& component, const Site& site, int axis, uint32_t step) {
  const Index3 size = site.placed.Points();
  const auto line = [&](int64_t index) {
    Box box{{}, {size[0], size[1], 1}};
    box.begin[axis] = index;
    box.end[axis] = index + 1;
    std::vector<double> values = ReadAsDoubles(component, step, 0, std::array{BoxTarget{box}});
    std::ranges::replace_if(
        values, [](double value) { return std::isnan(value); }, 0);
    return values;
  };
  const auto squares = [](const std::vector<double>& a, const std::vector<double>& b) {
    double sum = 0;
    for (size_t at = 0; at < a.size(); ++at) sum += (a[at] - b[at]) * (a[at] - b[at]);
    return sum;
  };
  const std::vector<double> first = line(0);
  const std::vector<double> last = line(size[axis] - 1);
  const std::vector<double>& spare = site.shift[axis] > 0.5 ? last : first;
  return squares(spare, std::vector<double>(spare.size())) == 0 ||
         squares(first, last) <=
             2 * (squares(first, line(1)) + squares(last, line(size[axis] - 2)));
}

// The centres of a row's cells, or the middles of their upper sides, and how wide each is.
struct RowPoints {
  RowPoints(const CellColumns& columns, int64_t row, double along) {
    const int64_t width = columns.cells[0] + 1;
    const std::vector<double> xy = ReadPlane(columns.corners, {{0, row, 0}, {width, row + 2, 1}});
    const auto corner = [&](int64_t at) { return Vec2{xy[2 * at], xy[2 * at + 1]}; };
    for (int64_t i = 0; i + 1 < width; ++i) {
      const std::array four{corner(i), corner(i + 1), corner(width + i), corner(width + i + 1)};
      const auto [x, y] = Footprint(four, true, {}).PointAt({0, along}, four[0]);
      points.push_back({x, y, 0});
      widths.push_back(std::ranges::min(SideLengths(four, true)));
    }
  }

  // The sum of the indices of this row's cells and of those that are at the same places in another.
  [[nodiscard]] std::optional<int64_t> MirrorIn(const RowPoints& other) const {
    std::map<int64_t, int> votes;
    const int64_t count = std::ssize(points);
    for (const int64_t i : SpreadIndices(count, 12)) {
      for (int64_t at = 0; at < count && widths[i] > 1e-9; ++at) {
        if ((at != i || &other != this) &&
            std::abs(points[i][1] - other.points[at][1]) < widths[i] &&
            Norm(ArcBetween(points[i], other.points[at])) < 0.4 * widths[i] &&
            ++votes[(i + at) % count] > 4)
          return (i + at) % count;
      }
    }
    return std::nullopt;
  }

  std::vector<Vec3> points;
  std::vector<double> widths;
};

void FindFold(CellColumns& columns) {
  int64_t& rows = columns.cells[1];
  if (rows < 4) return;
  const RowPoints top(columns, rows - 1, 0);
  if (top.MirrorIn({columns, rows - 2, 0}) || top.MirrorIn({columns, rows - 3, 0})) --rows;
  for (const double along : {0.0, 0.5}) {
    const RowPoints last(columns, rows - 1, along);
    if (const auto mirror = last.MirrorIn(last); mirror && !columns.fold)
      columns.fold = {*mirror, along == 0};
  }
}

// A region across the date line is kept in one piece.
LazyArray WithoutJump(const LazyArray& corners, const Index3& cells) {
  const std::vector<double> sample = SamplePlane(corners, {cells[0] + 1, cells[1] + 1, 1});
  const double middle = sample[sample.size() / 4 * 2];
  for (size_t at = 0; at < sample.size(); at += 2) {
    if (std::abs(std::remainder(sample[at] - middle, 360)) > 150) return corners;
  }
  return Pointwise(corners, [middle](double x, double y) {
    return Vec2{x - 360 * std::round((x - middle) / 360), y};
  });
}

Vec2 DirectionsOf(const GridPlane& plane, const Model& model) {
  for (const int64_t at : SpreadIndices((plane.Points()[0] - 1) * (plane.Points()[1] - 1), 64)) {
    const auto cell =
        plane.FootprintAt({at % (plane.Points()[0] - 1), at / (plane.Points()[0] - 1), 0});
    if (!cell || cell->pole != 0) continue;
    if (plane.is_straight)
      return {std::copysign(1.0, cell->along_x[0]), std::copysign(1.0, cell->along_y[1])};
    // A known model's grid is right-handed, so a negative area means that a tool has reversed its
    // rows.
    return {1, cell->area < 0 && !model.name.empty() ? -1.0 : 1.0};
  }
  return {1, 1};
}

}  // namespace

CellColumns::CellColumns(const Arrangement& grid, const ModelVariables& variables,
                         Interpretation& found)
    : directions(DirectionsOf(grid.plane, grid.model)), is_globe(grid.plane.is_globe) {
  const int64_t round = PeriodOfPlane(grid.plane);
  for (const int axis : {0, 1}) {
    const Site& faces = grid.components[axis];
    const Site& other = grid.components[1 - axis];
    const LazyArray& component = variables[faces.placed.variable->name];
    const int64_t size = faces.placed.axes[axis].size;
    auto [begin, end] = CellsOfSite(other, axis);
    const auto last_step = static_cast<uint32_t>(std::max<size_t>(found.times.size(), 1) - 1);
    if (axis == 0 && round > 0 && std::min(size, other.placed.axes[0].size) >= round) {
      period[0] = round;
      begin += (other.placed.axes[0].size - round) / 2 - (other.IsOnFaces(0) ? 1 : 0);
      end = begin + round;
    } else if (grid.model.may_wrap && size == end - begin &&
               std::abs(faces.shift[axis] - other.shift[axis]) < 1 && component.IsAt(last_step) &&
               FacesWrap(component, faces, axis, last_step)) {
      period[axis] = size;
    } else {
      begin = std::max(begin, CellsOfSite(faces, axis).first);
      end = std::min(end, CellsOfSite(faces, axis).second);
    }
    if (end <= begin)
      throw Error(faces.placed.Name(), " and ", other.placed.Name(), " have no cell in common.");
    first[axis] = begin;
    cells[axis] = end - begin;
  }
  GridPlane plane = grid.plane;
  if (grid.model.has_nests) moves = FollowNest(variables, found.times.size(), plane);
  for (const int axis : {0, 1}) cells[axis] += plane.Points()[axis] - grid.plane.Points()[axis];
  if (!moves.empty())
    found.Note(
        "The nest moves. The grid is all the ground that it covers, with NaN where it is not.");
  const bool goes_round = round > 0 && period[0] == round;
  corners = CornersOfPlane(plane, first, goes_round ? round : 0);
  if (is_globe && !goes_round) corners = WithoutJump(corners, cells);
  if (!goes_round) return;
  FindFold(*this);
  found.Note("The grid goes round the globe", fold ? ", and is folded along its last row." : ".");
}

LazyArray CellColumns::At(const LazyArray& array, const Site& site, const Vec3& position) const {
  IndexShift shift{site.placed.Points(), {}, period, moves};
  for (int axis = 0; axis < 3; ++axis)
    shift.offset[axis] =
        std::llround(static_cast<double>(first[axis]) + position[axis] - site.shift[axis]);
  if (fold) {
    const auto rows =
        static_cast<int64_t>(std::floor(static_cast<double>(first[1] + cells[1]) - site.shift[1])) +
        1;
    shift.size[1] = std::clamp<int64_t>(rows, 2, shift.size[1]);
  }
  return ShiftedArray(array, shift);
}

}  // namespace sluice
