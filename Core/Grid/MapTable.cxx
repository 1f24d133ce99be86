#include "Core/Grid/MapTable.h"

#include "Core/Base/Error.h"

namespace sluice {
namespace {

constexpr int kFewestMapNodes = 5;

// The four nodes around a coordinate, with their Lagrange weights.
struct CubicStencil {
  size_t first = 0;
  std::array<double, 4> weights{};
};

CubicStencil CubicStencilAt(double coordinate, double low, double high, double nodes) {
  const double share = high > low ? (coordinate - low) / (high - low) : 0;
  const double index = (share > 0 ? std::min(share, 1.0) : 0) * (nodes - 1);
  const double first = std::clamp(std::floor(index) - 1, 0.0, nodes - 4);
  const double t = index - first;
  return {static_cast<size_t>(first),
          {-(t - 1) * (t - 2) * (t - 3) / 6, t * (t - 2) * (t - 3) / 2, -t * (t - 1) * (t - 3) / 2,
           t * (t - 1) * (t - 2) / 6}};
}

// Calls `visit` with the x and y of each node, or of the middle of each cell between the nodes.
template <class Visit>
void ForEachMapNode(const std::array<double, 4>& ranges, int nodes, bool between,
                    const Visit& visit) {
  const auto coordinate = [&](size_t axis, int node) {
    return std::lerp(ranges[2 * axis], ranges[2 * axis + 1],
                     (node + (between ? 0.5 : 0)) / (nodes - 1));
  };
  const int count = between ? nodes - 1 : nodes;
  for (int j = 0; j < count; ++j) {
    for (int i = 0; i < count; ++i) visit(coordinate(0, i), coordinate(1, j));
  }
}

}  // namespace

MapTable::MapTable(std::vector<double> numbers, const char* what) : numbers_(std::move(numbers)) {
  if (empty()) return;
  const double nodes = numbers_.size() > kHeaderNumbers ? numbers_[4] : 0;
  const bool is_sound =
      nodes >= kFewestMapNodes && nodes <= kMaxNodes && nodes == std::floor(nodes) &&
      static_cast<double>(numbers_.size() - kHeaderNumbers) == 3 * nodes * nodes &&
      std::ranges::all_of(numbers_, [](double x) { return std::isfinite(x); });
  if (!is_sound) throw Error(what, " is not a table of finite numbers over a rectangle.");
}

std::vector<double> MapTable::Fit(const std::array<double, 4>& x_and_y_ranges,
                                  const std::function<Vec3(double, double)>& values,
                                  double tolerance) {
  MapTable table;
  for (int nodes = kFewestMapNodes;; nodes = 2 * nodes - 1) {
    table.numbers_.assign(x_and_y_ranges.begin(), x_and_y_ranges.end());
    table.numbers_.push_back(nodes);
    ForEachMapNode(x_and_y_ranges, nodes, false, [&](double x, double y) {
      std::ranges::copy(values(x, y), std::back_inserter(table.numbers_));
    });
    bool is_close = true;
    ForEachMapNode(x_and_y_ranges, nodes, true, [&](double x, double y) {
      if (!is_close || nodes == kMaxNodes) return;
      const Vec3 exact = values(x, y);
      is_close = Largest(Abs(table.ValuesAt(x, y) - exact)) <= tolerance * Largest(Abs(exact));
    });
    if (is_close) return table.numbers_;
  }
}

Vec3 MapTable::ValuesAt(double x, double y) const {
  const double nodes = numbers_[4];
  const CubicStencil along_x = CubicStencilAt(x, numbers_[0], numbers_[1], nodes);
  const CubicStencil along_y = CubicStencilAt(y, numbers_[2], numbers_[3], nodes);
  Vec3 sum{};
  for (size_t j = 0; j < 4; ++j) {
    const size_t row = (along_y.first + j) * static_cast<size_t>(nodes) + along_x.first;
    for (size_t i = 0; i < 4; ++i) {
      const double* node = &numbers_[kHeaderNumbers + 3 * (row + i)];
      sum = sum + along_x.weights[i] * along_y.weights[j] * Vec3{node[0], node[1], node[2]};
    }
  }
  return sum;
}

}  // namespace sluice
