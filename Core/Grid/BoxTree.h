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
    for (size_t at = NextTouching(box, 0); at < nodes_.size(); at = NextTouching(box, at + 1))
      visit(nodes_[at].box);
  }
  [[nodiscard]] bool Touches(const Bounds& box) const {
    return NextTouching(box, 0) < nodes_.size();
  }

 private:
  // Its descendants follow it.
  struct Node {
    Bounds bounds;
    uint32_t size = 1;
    uint32_t box = 0;
  };

  // The first leaf from node `at` on that touches the box, or else the end.
  [[nodiscard]] size_t NextTouching(const Bounds& box, size_t at) const {
    while (at < nodes_.size()) {
      const Node& node = nodes_[at];
      bool touches = true;
      for (int axis = 0; axis < 3; ++axis)
        touches &=
            node.bounds.low[axis] <= box.high[axis] && node.bounds.high[axis] >= box.low[axis];
      if (touches && node.size == 1) break;
      at += touches ? 1 : node.size;
    }
    return at;
  }

  void Add(const std::vector<Bounds>& boxes, std::span<uint32_t> some);

  std::vector<Node> nodes_;
};

}  // namespace sluice
