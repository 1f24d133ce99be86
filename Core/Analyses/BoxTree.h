// Finds the boxes that touch another.
#pragma once

#include <vector>

#include "Core/Grid/Bounds.h"

namespace sluice {

// The boxes may be infinite along an axis. Thread-safe.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(const std::vector<Bounds>& boxes);

  // Calls visit(number of the box).
  template <class Visit>
  void ForEachTouching(const Bounds& box, const Visit& visit) const {
    for (size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      bool touches = true;
      for (int axis = 0; axis < 3; ++axis)
        touches &=
            node.bounds.low[axis] <= box.high[axis] && node.bounds.high[axis] >= box.low[axis];
      if (touches && node.size == 1) visit(node.box);
      at += touches ? 1 : node.size;
    }
  }

 private:
  // Its descendants follow it.
  struct Node {
    Bounds bounds;
    uint32_t size = 1;
    uint32_t box = 0;
  };

  void Add(const std::vector<Bounds>& boxes, std::span<uint32_t> some);

  std::vector<Node> nodes_;
};

}  // namespace sluice
