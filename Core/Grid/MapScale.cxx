#include "Core/Grid/MapScale.h"

#include "Core/Base/Error.h"

namespace sluice {
namespace {

constexpr size_t kMapHeaderNumbers = 5;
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

MapScale::MapScale(std::vector<double> numbers) : numbers_(std::move(numbers)) {
  if (empty()) return;
  const double nodes = numbers_.size() > kMapHeaderNumbers ? numbers_[4] : 0;
  bool is_sound = nodes >= kFewestMapNodes && nodes <= kMaxNodes && nodes == std::floor(nodes) &&
                  static_cast<double>(numbers_.size() - kMapHeaderNumbers) == 3 * nodes * nodes &&
                  std::ranges::all_of(numbers_, [](double x) { return std::isfinite(x); });
  for (size_t at = kMapHeaderNumbers; is_sound && at < numbers_.size(); at += 3) {
    is_sound =
        numbers_[at] > 0 && numbers_[at] * numbers_[at + 1] > numbers_[at + 2] * numbers_[at + 2];
  }
  if (!is_sound) throw Error("MapScale is not a table of finite, positive scale factors.");
}

MapScale MapScale::Fit(const std::array<double, 4>& x_and_y_ranges,
                       const std::function<Stretch(double, double)>& stretch, double tolerance) {
  for (int nodes = kFewestMapNodes;; nodes = 2 * nodes - 1) {
    std::vector<double> numbers(x_and_y_ranges.begin(), x_and_y_ranges.end());
    numbers.push_back(nodes);
    ForEachMapNode(x_and_y_ranges, nodes, false, [&](double x, double y) {
      const Stretch node = stretch(x, y);
      numbers.insert(numbers.end(), {node.xx, node.yy, node.xy});
    });
    MapScale table(std::move(numbers));
    if (nodes == kMaxNodes) return table;
    bool is_close = true;
    ForEachMapNode(x_and_y_ranges, nodes, true, [&](double x, double y) {
      if (!is_close) return;
      const Stretch exact = stretch(x, y);
      const Stretch fitted = table.At(x, y);
      const Vec3 error{fitted.xx - exact.xx, fitted.yy - exact.yy, fitted.xy - exact.xy};
      is_close = Largest(Abs(error)) <= tolerance * std::max(exact.xx, exact.yy);
    });
    if (is_close) return table;
  }
}

Stretch MapScale::At(double x, double y) const {
  if (empty()) return {};
  const double nodes = numbers_[4];
  const CubicStencil along_x = CubicStencilAt(x, numbers_[0], numbers_[1], nodes);
  const CubicStencil along_y = CubicStencilAt(y, numbers_[2], numbers_[3], nodes);
  Vec3 sum{};
  for (size_t j = 0; j < 4; ++j) {
    const size_t row = (along_y.first + j) * static_cast<size_t>(nodes) + along_x.first;
    for (size_t i = 0; i < 4; ++i) {
      const double* node = &numbers_[kMapHeaderNumbers + 3 * (row + i)];
      sum = sum + along_x.weights[i] * along_y.weights[j] * Vec3{node[0], node[1], node[2]};
    }
  }
  return {sum[0], sum[1], sum[2]};
}

}  // namespace sluice
