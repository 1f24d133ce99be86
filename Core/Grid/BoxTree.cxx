#include "Core/Grid/BoxTree.h"

#include <numeric>

namespace sluice {

BoxTree::BoxTree(const std::vector<Bounds>& boxes) {
  std::vector<uint32_t> all(boxes.size());
  std::iota(all.begin(), all.end(), 0);
  if (!all.empty()) Add(boxes, all);
}

// They are halved along the axis over which their lower corners are spread widest.
void BoxTree::Add(const std::vector<Bounds>& boxes, std::span<uint32_t> some) {
  Node node{{}, static_cast<uint32_t>(2 * some.size() - 1), some[0]};
  Bounds corners;
  for (const uint32_t box : some) {
    node.bounds.Include(boxes[box]);
    corners.Include(boxes[box].low);
  }
  nodes_.push_back(node);
  if (some.size() == 1) return;
  Vec3 spread = corners.Size();
  for (double& along : spread) along = std::isfinite(along) ? along : 0;
  const int64_t axis = std::ranges::max_element(spread) - spread.begin();
  const size_t half = some.size() / 2;
  std::ranges::nth_element(some, some.begin() + half, {},
                           [&](uint32_t box) { return boxes[box].low[axis]; });
  Add(boxes, some.first(half));
  Add(boxes, some.subspan(half));
}

}  // namespace sluice
