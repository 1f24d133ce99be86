#include "Core/Mesh/Clusters.h"

#include "Core/Base/Hash.h"
#include "Core/Base/Memory.h"
#include "Core/Base/RadixSort.h"

namespace sluice {
namespace {

// A node is judged by this many of its cells, and cut by the centres of this many.
constexpr size_t kCellsMeasured = 24;
constexpr size_t kCentresSampled = 160;
// Clusters are halved until they are at most this much over their nominal size.
constexpr double kOversize = 1.35;

struct Centre {
  std::array<float, 3> at;
  uint32_t cell;
};

// A cell stays in one page with the pieces that it is traced as, which follow it in the list. This
// is where they end.
uint32_t EndOfPieces(const CellList& list, uint32_t cell) {
  constexpr uint32_t kMostTogether = 1024;
  uint32_t end = cell + 1;
  while (end < list.cells.size() && (list.cells[end].roles & kShownCell) == 0 &&
         list.cells[end].source == list.cells[cell].source && end - cell < kMostTogether)
    ++end;
  return end;
}

// About how many points a cell adds to a large mesh of its kind.
double WeightOf(const CellList::Cell& cell) {
  switch (cell.type) {
    case kTetraCell: return 0.25;
    case kTriangleCell:
    case kWedgeCell:
    case kPyramidCell: return 0.5;
    default: return std::max(1.0, cell.points / 8.0);
  }
}

class Cutter {
 public:
  Cutter(const CellList& cells, const PointList& points, int64_t page_cells)
      : cells_(cells), points_(points), most_weight_(kOversize * static_cast<double>(page_cells)) {}

  // Returns the size of the first of two halves, or 0 for a node that can be a page.
  [[nodiscard]] size_t Halve(std::span<Centre> node) const {
    const Survey survey = Measure(node);
    if (node.size() == 1 || (survey.weight <= most_weight_ && Fits(node))) return 0;
    const int axis = survey.longest_axis;
    const float cut = WidestGapNearMiddle(node, axis);
    const auto upper =
        std::partition(node.begin(), node.end(), [&](const Centre& c) { return c.at[axis] < cut; });
    const size_t lower = upper - node.begin();
    if (std::min(lower, node.size() - lower) > node.size() / 8) return lower;
    std::ranges::nth_element(node, node.begin() + std::ssize(node) / 2, {},
                             [&](const Centre& c) { return c.at[axis]; });
    return node.size() / 2;
  }

  // Appends the sizes of the node's leaves.
  void CutAll(std::span<Centre> node, std::vector<size_t>& sizes) const {
    const size_t lower = Halve(node);
    if (lower == 0) {
      SortWithinPage(node);
      return sizes.push_back(node.size());
    }
    CutAll(node.first(lower), sizes);
    CutAll(node.subspan(lower), sizes);
  }

 private:
  struct Survey {
    double weight;
    int longest_axis;
  };

  static const Centre& SampleOf(std::span<const Centre> node, size_t number) {
    return node[Mix(number + 1) % node.size()];
  }

  // The longest axis is the one with the most cells along it, so that thin cells make thin pages.
  [[nodiscard]] Survey Measure(std::span<const Centre> node) const {
    double weight = 0;
    Vec3 cell_sizes{};
    for (size_t number = 0; number < kCellsMeasured; ++number) {
      const uint32_t cell = SampleOf(node, number).cell;
      for (uint32_t at = cell, end = EndOfPieces(cells_, cell); at < end; ++at)
        weight += WeightOf(cells_.cells[at]);
      Bounds bounds;
      for (const uint32_t point : cells_.PointsOf(cell)) bounds.Include(points_[point]);
      if (std::isfinite(Norm(bounds.Size()))) cell_sizes = cell_sizes + bounds.Size();
    }
    Bounds centres;
    for (size_t number = 0; number < kCentresSampled; ++number) {
      const auto& [x, y, z] = SampleOf(node, number).at;
      centres.Include(Vec3{x, y, z});
    }
    Vec3 counts = centres.Size();
    for (int axis = 0; axis < 3 && Largest(cell_sizes) > 0; ++axis)
      counts[axis] /= std::max(cell_sizes[axis], 1e-6 * Largest(cell_sizes));
    return {weight / kCellsMeasured * static_cast<double>(node.size()),
            static_cast<int>(std::ranges::max_element(counts) - counts.begin())};
  }

  // Neighbours then tend to share cache lines, and so do their points.
  static void SortWithinPage(std::span<Centre> page) {
    constexpr double kPlaces = 8;
    Bounds bounds;
    for (const Centre& c : page) bounds.Include(Vec3{c.at[0], c.at[1], c.at[2]});
    std::vector<std::pair<uint32_t, Centre>> keyed;
    keyed.reserve(page.size());
    for (const Centre& centre : page) {
      Index3 place{};
      for (int axis = 0; axis < 3; ++axis) {
        const double share = (centre.at[axis] - bounds.low[axis]) / bounds.Size()[axis];
        place[axis] = share > 0 ? static_cast<int64_t>(std::min(share * kPlaces, kPlaces - 1)) : 0;
      }
      keyed.emplace_back(MortonCode(place), centre);
    }
    RadixSort(keyed, [](const auto& entry) { return entry.first; });
    std::ranges::transform(keyed, page.begin(), [](const auto& entry) { return entry.second; });
  }

  [[nodiscard]] bool Fits(std::span<const Centre> node) const {
    if (node.size() > kMaxPageCells) return false;
    size_t count = 0;
    size_t words = 0;
    for (const Centre& centre : node) {
      for (uint32_t at = centre.cell, end = EndOfPieces(cells_, at); at < end; ++at, ++count)
        words += cells_.WordsOf(at).size();
    }
    return count <= kMaxPageCells && words <= kMaxPagePoints / 2;
  }

  // A cut between two layers of cells leaves fewer points on both sides than one through a layer.
  static float WidestGapNearMiddle(std::span<const Centre> node, int axis) {
    std::array<float, kCentresSampled> sample{};
    for (size_t at = 0; at < sample.size(); ++at) sample[at] = SampleOf(node, at).at[axis];
    std::ranges::sort(sample);
    size_t best = sample.size() / 2;
    for (size_t at = sample.size() * 2 / 5; at < sample.size() * 3 / 5; ++at) {
      if (sample[at + 1] - sample[at] > sample[best + 1] - sample[best]) best = at;
    }
    return sample[best] + (sample[best + 1] - sample[best]) / 2;
  }

  const CellList& cells_;
  const PointList& points_;
  double most_weight_;
};

// They are measured from one of the points, and in units of the mesh's size, so that floats serve.
std::vector<Centre> CentresOf(Job& job, const CellList& cells, const PointList& points) {
  Bounds sampled;
  for (size_t number = 0; number < 1024; ++number) {
    for (const uint32_t point : cells.PointsOf(Mix(number) % cells.cells.size())) {
      if (std::isfinite(Norm(points[point]))) sampled.Include(points[point]);
    }
  }
  const double size = Largest(sampled.Size());
  const double scale = size > 0 ? 1 / size : 1;
  std::vector<Centre> centres;
  ReserveHuge(centres, cells.cells.size());
  for (uint32_t cell = 0; cell < cells.cells.size(); cell = EndOfPieces(cells, cell))
    centres.push_back({{}, cell});
  job.team().ForEachSmall(std::ssize(centres), [&](int64_t at) {
    const uint32_t cell = centres[at].cell;
    // In a shuffled mesh each point is a cache miss, and a hexahedron's diagonal does as well.
    const std::span<const uint32_t> own = cells.PointsOf(cell);
    const Vec3 middle = cells.cells[cell].type == kHexahedronCell
                            ? points.MeanOf(std::array{own[0], own[6]})
                            : points.MeanOf(own);
    const Vec3 centre = scale * (middle - sampled.low);
    for (int axis = 0; axis < 3; ++axis)
      centres[at].at[axis] = std::abs(centre[axis]) < 1e30 ? static_cast<float>(centre[axis]) : 0;
  });
  return centres;
}

}  // namespace

Clusters ClusterCells(Job& job, const CellList& cells, const PointList& points,
                      int64_t page_cells) {
  constexpr size_t kCellsPerTask = 1 << 16;
  Clusters clusters;
  if (cells.cells.empty()) return clusters;
  std::vector<Centre> centres = CentresOf(job, cells, points);
  const Cutter cutter(cells, points, page_cells);
  const auto poll = [&] { job.Poll(); };

  // The large nodes of one level are halved together, and then each thread takes whole subtrees.
  std::vector<std::span<Centre>> nodes{centres};
  for (size_t before = 0; before != nodes.size();) {
    before = nodes.size();
    std::vector<std::span<Centre>> halves(2 * nodes.size());
    const auto halve = [&](int64_t at) {
      const size_t lower = nodes[at].size() > kCellsPerTask ? cutter.Halve(nodes[at]) : 0;
      halves[2 * at] = nodes[at].first(lower);
      halves[2 * at + 1] = nodes[at].subspan(lower);
    };
    job.team().ForEach(std::ssize(nodes), halve, poll);
    std::erase_if(halves, [](const auto& node) { return node.empty(); });
    nodes = std::move(halves);
  }
  std::vector<std::vector<size_t>> sizes(nodes.size());
  job.team().ForEach(
      std::ssize(nodes), [&](int64_t at) { cutter.CutAll(nodes[at], sizes[at]); }, poll);

  clusters.cells.reserve(cells.cells.size());
  for (const Centre* next = centres.data(); const auto& subtree : sizes) {
    for (const size_t size : subtree) {
      for (const Centre& centre : std::span(std::exchange(next, next + size), size)) {
        for (uint32_t at = centre.cell, end = EndOfPieces(cells, at); at < end; ++at)
          clusters.cells.push_back(at);
      }
      clusters.starts.push_back(clusters.cells.size());
    }
  }
  return clusters;
}

}  // namespace sluice
