#include "Core/Sources/InPlace/Cf/Planes.h"

#include <map>

namespace sluice {

LazyArray OverPlane(int components, std::function<std::vector<double>(const Box&)> compute) {
  const auto read = [compute = std::move(compute)](uint32_t, uint32_t,
                                                   std::span<const BoxTarget> targets) {
    std::map<std::array<Index3, 2>, std::vector<double>> computed;
    for (const BoxTarget& target : targets) {
      if (target.box.Empty()) continue;
      Box plane = target.box;
      plane.begin[2] = 0;
      plane.end[2] = 1;
      std::vector<double>& tuples = computed[{plane.begin, plane.end}];
      if (tuples.empty()) tuples = compute(plane);
      std::byte* out = target.out;
      for (int64_t level = 0; level < target.box.Size(2); ++level)
        out = std::ranges::copy(std::as_bytes(std::span(tuples)), out).out;
    }
  };
  return {{"", Centering::kPoints, ScalarType::kFloat64, components}, read};
}

std::vector<double> ReadPlane(const LazyArray& plane, const Box& box) {
  return ReadAsDoubles(plane, 0, 0, std::array{BoxTarget{box}});
}

std::vector<int64_t> SpreadIndices(int64_t size, int64_t most) {
  std::vector<int64_t> indices(std::min(size, most));
  for (int64_t at = 1; at < std::ssize(indices); ++at)
    indices[at] = at * (size - 1) / (std::ssize(indices) - 1);
  return indices;
}

std::vector<double> SamplePlane(const LazyArray& plane, const Index3& points, int64_t most) {
  std::vector<BoxTarget> targets;
  for (const int64_t j : SpreadIndices(points[1], most)) {
    for (const int64_t i : SpreadIndices(points[0], most)) targets.push_back({BoxAt({i, j, 0})});
  }
  return ReadAsDoubles(plane, 0, 0, targets);
}

}  // namespace sluice
