#include "Core/ParticleFiles/ProcessGrid.h"

#include "Core/ParticleFiles/Particles.h"

namespace sluice {
namespace {

using Planes = std::array<std::vector<double>, 3>;

double Between(double low, double high, double fraction) {
  return low * (1 - fraction) + high * fraction;
}

// Ranks are in one layer if the middle halves of their extents overlap, which allows for particles
// that have strayed since the simulation last exchanged them.
std::vector<double> PlanesBetweenLayers(std::span<const Bounds> occupied, int axis) {
  struct Layer {
    ValueRange middle;
    ValueRange whole;
  };
  std::vector<Layer> ranks;
  for (const Bounds& bounds : occupied) {
    const double low = bounds.low[axis];
    const double high = bounds.high[axis];
    ranks.push_back({{Between(low, high, 0.25), Between(low, high, 0.75)}, {low, high}});
  }
  std::ranges::sort(ranks, {}, [](const Layer& rank) { return rank.middle.low; });
  std::vector<Layer> layers;
  for (const Layer& rank : ranks) {
    if (layers.empty() || rank.middle.low > layers.back().middle.high) layers.emplace_back();
    layers.back().middle.Include(rank.middle);
    layers.back().whole.Include(rank.whole);
  }
  std::vector<double> planes;
  for (size_t at = 1; at < layers.size(); ++at) {
    const double end = layers[at - 1].whole.high;
    const double start = layers[at].whole.low;
    planes.push_back(end < start ? start : Between(start, end, 0.5));
  }
  std::ranges::sort(planes);
  return planes;
}

Planes EvenPlanes(std::span<const Bounds> occupied) {
  Bounds whole;
  for (const Bounds& bounds : occupied) whole.Include(bounds);
  std::vector<int64_t> primes;
  for (int64_t rest = std::ssize(occupied), prime = 2; rest > 1; ++prime) {
    for (; rest % prime == 0; rest /= prime) primes.insert(primes.begin(), prime);
  }
  Index3 cells{1, 1, 1};
  Vec3 size = whole.Size();
  for (const int64_t prime : primes) {
    const auto axis = std::ranges::max_element(size) - size.begin();
    cells[axis] *= prime;
    size[axis] /= static_cast<double>(prime);
  }
  Planes planes;
  for (int axis = 0; axis < 3; ++axis) {
    for (int64_t at = 1; at < cells[axis]; ++at) {
      const double fraction = static_cast<double>(at) / static_cast<double>(cells[axis]);
      planes[axis].push_back(Between(whole.low[axis], whole.high[axis], fraction));
    }
  }
  return planes;
}

}  // namespace

Partition AggregationGrid(std::span<const Bounds> occupied, int64_t ranks, const Index3& factor) {
  Planes planes;
  int64_t cells = 1;
  for (int axis = 0; axis < 3; ++axis) {
    planes[axis] = PlanesBetweenLayers(occupied, axis);
    cells = std::min(cells * (std::ssize(planes[axis]) + 1), ranks + 1);
  }
  if (cells < std::ssize(occupied) || cells > ranks) planes = EvenPlanes(occupied);
  Planes coarse;
  for (int axis = 0; axis < 3; ++axis) {
    for (int64_t at = factor[axis] - 1; at < std::ssize(planes[axis]); at += factor[axis]) {
      coarse[axis].push_back(planes[axis][at]);
    }
  }
  return Partition::ByPlanes(coarse);
}

}  // namespace sluice
