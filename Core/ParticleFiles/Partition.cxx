#include "Core/ParticleFiles/Partition.h"

#include "Core/Grid/Box.h"

namespace sluice {
namespace {

// Samples that share a coordinate can keep a cut from where it is wanted. Past this share of a
// side's load, another axis is tried.
constexpr double kTolerableExcess = 0.02;

struct Cut {
  int axis = 0;
  double plane = 0;
  int64_t left_samples = 0;
  int64_t left_leaves = 0;  // 0 if there is no cut.
  double excess = kInfinity;
};

std::array<int, 3> AxesByLength(std::span<const Vec3> samples) {
  Bounds bounds;
  for (size_t at = 0; at < samples.size(); at += samples.size() / 128 + 1) {
    bounds.Include(samples[at]);
  }
  const Vec3 size = bounds.Size();
  std::array axes{0, 1, 2};
  std::ranges::stable_sort(axes, [&](int a, int b) { return size[a] > size[b]; });
  return axes;
}

Cut Judged(Cut cut, int64_t samples, int64_t leaves) {
  if (cut.left_samples == 0 || cut.left_samples == samples) return {};
  const double wanted =
      static_cast<double>(leaves * cut.left_samples) / static_cast<double>(samples);
  cut.left_leaves = std::clamp<int64_t>(std::llround(wanted), 1, leaves - 1);
  const double error = wanted - static_cast<double>(cut.left_leaves);
  cut.excess = std::max(error / static_cast<double>(cut.left_leaves),
                        -error / static_cast<double>(leaves - cut.left_leaves));
  return cut;
}

// Leaves the samples on their sides of the cut.
Cut CutAlong(int axis, std::span<Vec3> samples, int64_t leaves) {
  const int64_t count = std::ssize(samples);
  const auto coordinate = [axis](const Vec3& sample) { return sample[axis]; };
  const auto middle = samples.begin() + count * (leaves / 2) / leaves;
  std::ranges::nth_element(samples, middle, {}, coordinate);
  const double tie = (*middle)[axis];
  const auto ties =
      std::partition(samples.begin(), middle, [&](const Vec3& at) { return at[axis] < tie; });
  const Cut below = Judged({axis, tie, ties - samples.begin()}, count, leaves);
  if (ties == middle && below.left_leaves > 0) return below;
  const auto past =
      std::partition(middle, samples.end(), [&](const Vec3& at) { return at[axis] == tie; });
  const Cut above =
      Judged({axis, std::nextafter(tie, kInfinity), past - samples.begin()}, count, leaves);
  return above.excess < below.excess ? above : below;
}

Cut BestCut(std::span<Vec3> samples, int64_t leaves) {
  Cut best;
  if (leaves < 2 || samples.size() < 2) return best;
  for (const int axis : AxesByLength(samples)) {
    const Cut cut = CutAlong(axis, samples, leaves);
    if (cut.excess <= kTolerableExcess) return cut;
    if (cut.excess < best.excess) best = cut;
  }
  std::partition(samples.begin(), samples.end(),
                 [&](const Vec3& at) { return at[best.axis] < best.plane; });
  return best;
}

}  // namespace

Partition Partition::ByCount(std::span<Vec3> samples, int64_t leaves, ThreadTeam& team) {
  struct Task {
    uint32_t node;
    std::span<Vec3> samples;
    int64_t leaves;
  };
  Partition tree;
  for (std::vector<Task> level{{0, samples, leaves}}; !level.empty();) {
    std::vector<Cut> cuts(level.size());
    team.ForEach(std::ssize(level),
                 [&](int64_t at) { cuts[at] = BestCut(level[at].samples, level[at].leaves); });
    auto cut = cuts.begin();
    for (const Task& task : std::exchange(level, {})) {
      const auto [axis, plane, left_samples, left_leaves, excess] = *cut++;
      if (left_leaves == 0) continue;
      const uint32_t left = tree.Split(task.node, axis, plane);
      level.push_back({left, task.samples.first(left_samples), left_leaves});
      level.push_back({left + 1, task.samples.subspan(left_samples), task.leaves - left_leaves});
    }
  }
  tree.NumberLeaves();
  return tree;
}

Partition Partition::ByPlanes(const std::array<std::vector<double>, 3>& planes) {
  Partition tree;
  const Index3 cells{std::ssize(planes[0]) + 1, std::ssize(planes[1]) + 1,
                     std::ssize(planes[2]) + 1};
  for (std::vector<std::pair<uint32_t, Box>> open{{0, {{}, cells}}}; !open.empty();) {
    const auto [node, box] = open.back();
    open.pop_back();
    if (box.Count() == 1) continue;
    const Index3 sizes = box.Sizes();
    const int axis = static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
    Box lower = box;
    Box upper = box;
    lower.end[axis] = upper.begin[axis] = box.begin[axis] + sizes[axis] / 2;
    const uint32_t left = tree.Split(node, axis, planes[axis][lower.end[axis] - 1]);
    open.insert(open.end(), {{left, lower}, {left + 1, upper}});
  }
  tree.NumberLeaves();
  return tree;
}

Partition::Partition(ByteView encoded) : nodes_(ToVector<Node>(encoded)) {}

uint32_t Partition::Split(uint32_t leaf, int axis, double plane) {
  const auto left = static_cast<uint32_t>(nodes_.size());
  nodes_[leaf] = {plane, static_cast<uint32_t>(axis), left};
  nodes_.resize(left + 2);
  return left;
}

// A node's second child is mirrored on the other axes, so it starts beside where the first ends.
void Partition::NumberLeaves() {
  uint32_t count = 0;
  for (std::vector<std::pair<uint32_t, uint32_t>> open{{0, 0}}; !open.empty();) {
    const auto [at, mirrored] = open.back();
    open.pop_back();
    Node& node = nodes_[at];
    if (node.axis == kLeaf) {
      node.next = count++;
      continue;
    }
    const uint32_t first = mirrored >> node.axis & 1;
    open.emplace_back(node.next + 1 - first, mirrored ^ 7 ^ (1U << node.axis));
    open.emplace_back(node.next + first, mirrored);
  }
}

}  // namespace sluice
