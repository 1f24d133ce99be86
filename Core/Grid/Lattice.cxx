#include "Core/Grid/Lattice.h"

#include <cmath>
#include <limits>

namespace sluice {
namespace {

constexpr std::array<std::string_view, 3> kAxisNames{"x", "y", "z"};

Axis EvenAxis(const Grid& grid, int index, bool turned) {
  Axis axis;
  const double spacing = grid.spacing[index];
  axis.start =
      (turned ? 0 : grid.origin[index]) + spacing * static_cast<double>(grid.first_index[index]);
  const double end = axis.start + spacing * static_cast<double>(grid.points[index] - 1);
  axis.cells_per_length = grid.IsFlat(index) ? 0 : 1 / spacing;
  if (!std::isfinite(end) || !std::isfinite(axis.cells_per_length)) {
    throw Error("The image has origin ", grid.origin[index], " and spacing ", spacing, " in ",
                kAxisNames[index], "; both must be finite, and the spacing must not be 0.");
  }
  axis.sign = end < axis.start ? -1 : 1;
  axis.low = std::min(axis.start, end);
  axis.high = std::max(axis.start, end);
  return axis;
}

Axis UnevenAxis(const Grid& grid, int index) {
  const std::vector<double>& x = grid.coordinates[index];
  Axis axis;
  axis.start = x.front();
  axis.sign = x.back() < x.front() ? -1 : 1;
  for (size_t at = 0; at < x.size(); ++at) {
    if (std::isfinite(x[at]) && (at == 0 || axis.sign * (x[at] - x[at - 1]) > 0)) continue;
    throw Error("The grid's ", kAxisNames[index], " coordinates must be finite and strictly ",
                "increase or decrease, but number ", at, " is ", x[at], ".");
  }
  if (x.size() > 1) {
    for (const double coordinate : x) axis.knots.push_back(axis.sign * coordinate);
  }
  axis.low = std::min(x.front(), x.back());
  axis.high = std::max(x.front(), x.back());
  return axis;
}

}  // namespace

AxisPlace Axis::Locate(double x, int64_t hint) const {
  const auto bounded = [](double weight) { return weight >= -1 ? std::min(weight, 2.0) : -1; };
  if (period > 0) x -= sign * period * Turns(x);
  if (knots.empty()) {
    const double index = (x - start) * cells_per_length;
    const auto cell =
        static_cast<int64_t>(index >= 0 ? std::min(index, static_cast<double>(cells - 1)) : 0);
    return {cell, bounded(index - static_cast<double>(cell)), std::abs(cells_per_length)};
  }
  x *= sign;
  int64_t cell = hint;
  if (!(knots[cell] <= x && x < knots[cell + 1])) {
    cell = std::upper_bound(knots.begin() + 1, knots.end() - 1, x) - knots.begin() - 1;
  }
  const double per_length = 1 / (knots[cell + 1] - knots[cell]);
  return {cell, bounded((x - knots[cell]) * per_length), per_length};
}

double Axis::At(int64_t point) const {
  return knots.empty() ? start + static_cast<double>(point) / cells_per_length
                       : sign * knots[point];
}

double Axis::EndCellWidth() const {
  return std::min(std::abs(At(1) - At(0)), std::abs(At(cells) - At(cells - 1)));
}

double Axis::InNarrowestCells(double from, double to, int64_t hint) const {
  constexpr int kMostCells = 8;
  constexpr double kMostRefinement = 1e4;
  const AxisPlace place = Locate(from, hint);
  const int direction = sign * (to - from) > 0 ? 1 : -1;
  const double way = std::abs(to - from);
  const double first = 1 / place.cells_per_length;
  double narrowest = first;
  double covered = first * (direction > 0 ? 1 - place.weight : place.weight);
  for (int64_t count = 0, cell = place.cell; covered < way && count < kMostCells; ++count) {
    cell += direction;
    if (period == 0 && (cell < 0 || cell == cells)) break;
    cell = cell < 0 ? cells - 1 : cell == cells ? 0 : cell;
    narrowest = std::min(narrowest, knots[cell + 1] - knots[cell]);
    covered += knots[cell + 1] - knots[cell];
  }
  return way / std::max(narrowest, first / kMostRefinement);
}

Lattice::Lattice(const Grid& grid) : basis_(grid) {
  if (grid.PointBox().Count() == 1) throw Error("The grid is a single point and cannot be traced.");
  double narrowest = std::numeric_limits<double>::infinity();
  for (int index = 0; index < 3; ++index) {
    axes_[index] = grid.kind == GridKind::kImage ? EvenAxis(grid, index, basis_.turned())
                                                 : UnevenAxis(grid, index);
    axes_[index].cells = grid.Cells(index);
    if (!grid.IsFlat(index)) narrowest = std::min(narrowest, axes_[index].EndCellWidth());
  }

  // A turned basis mixes the rounding of all three world coordinates.
  double mixed = 0;
  for (int index = 0; index < 3 && basis_.turned(); ++index) {
    mixed +=
        std::abs(grid.origin[index]) + std::abs(axes_[index].low) + std::abs(axes_[index].high);
  }
  for (int index = 0; index < 3; ++index) {
    Axis& axis = axes_[index];
    const double width = grid.IsFlat(index) ? narrowest : axis.EndCellWidth();
    const double size = std::max({std::abs(axis.low), std::abs(axis.high), mixed});
    axis.slack = std::max(1e-9 * width, 4 * std::numeric_limits<double>::epsilon() * size);
    seed_slack_[index] =
        std::clamp(std::numeric_limits<float>::epsilon() * size, 1e-6 * width, 1e-2 * width);
    const double span = grid.IsFlat(index) ? 0 : axis.high - axis.low;
    seed_slack_[index] = std::max(seed_slack_[index], kSeedSlackOfSize * span);
  }
}

Bounds Lattice::Walls() const {
  Bounds walls;
  for (int index = 0; index < 3; ++index) {
    walls.low[index] = axes_[index].period > 0 ? -kInfinity : axes_[index].low;
    walls.high[index] = axes_[index].period > 0 ? kInfinity : axes_[index].high;
  }
  return walls;
}

bool Lattice::Wrap(int index, double period) {
  constexpr double kWidestClosingCell = 2.5;
  Axis& axis = axes_[index];
  const double span = axis.high - axis.low;
  const double widest = std::max(std::abs(axis.At(1) - axis.At(0)),
                                 std::abs(axis.At(axis.cells) - axis.At(axis.cells - 1)));
  if (period - span > kWidestClosingCell * widest) {
    throw Error("Period is ", period, " in ", kAxisNames[index], ", but the grid spans only ", span,
                ". The gap can be one cell, from the last point to the first.");
  }
  axis.period = period;
  if (period - span <= std::max(1e-3 * widest, std::min(seed_slack_[index], 1e-2 * widest)))
    return false;

  if (axis.knots.empty() && std::abs(period - span - widest) > 1e-9 * period) {
    std::vector<double> knots;
    for (int64_t point = 0; point <= axis.cells; ++point)
      knots.push_back(axis.sign * axis.At(point));
    axis.knots = std::move(knots);
  }
  if (!axis.knots.empty()) axis.knots.push_back(axis.knots.front() + period);
  ++axis.cells;
  return true;
}

void Lattice::Extend(int index, double low, double high) {
  axes_[index].low = low;
  axes_[index].high = high;
}

bool Lattice::Admit(Vec3& point) const {
  const Bounds walls = Walls();
  Vec3 moved{};
  for (int index = 0; index < 3; ++index) {
    moved[index] = std::clamp(point[index], walls.low[index], walls.high[index]);
    if (!(std::abs(moved[index] - point[index]) <= seed_slack_[index])) return false;
  }
  point = moved;
  return true;
}

std::optional<Vec3> Lattice::AcrossFaces(Vec3 point, int attempt) const {
  for (int index = 0; index < 3; ++index) {
    if ((attempt >> index & 1) == 0) continue;
    const Axis& axis = axes_[index];
    if (axis.cells == 1) return std::nullopt;
    const AxisPlace place = axis.Locate(point[index]);
    const int side = place.weight < 0.5 ? -1 : 1;
    const double cells_to_face = side < 0 ? place.weight : 1 - place.weight;
    const double to_face = cells_to_face / place.cells_per_length;
    const bool has_neighbour =
        axis.period > 0 || (place.cell + side >= 0 && place.cell + side < axis.cells);
    if (!has_neighbour || to_face > seed_slack_[index]) return std::nullopt;
    point[index] += axis.sign * side * (to_face + axis.slack);
  }
  return point;
}

Index3 Lattice::CellOf(const Vec3& point) const {
  Index3 cell{};
  for (int axis = 0; axis < 3; ++axis) {
    if (axes_[axis].cells > 1) cell[axis] = axes_[axis].Locate(point[axis]).cell;
  }
  return cell;
}

}  // namespace sluice
