#include "Core/Grid/BoundsTree.h"

namespace sluice {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();

}  // namespace

FloatBounds ToFloatBounds(const Bounds& bounds) {
  FloatBounds rounded{};
  for (int axis = 0; axis < 3; ++axis) {
    rounded[axis] = std::nextafter(static_cast<float>(bounds.low[axis]), -kFar);
    rounded[axis + 3] = std::nextafter(static_cast<float>(bounds.high[axis]), kFar);
  }
  return rounded;
}

int TreeShape::TopLevel() const {
  int level = 1;
  while (Nodes(level).Count() > 1) ++level;
  return level;
}

Box TreeShape::Nodes(int level) const {
  Box nodes;
  for (int axis = 0; axis < 3; ++axis) {
    nodes.end[axis] = ((blocklets_[axis] - 1) >> kBitsPerLevel * level) + 1;
  }
  return nodes;
}

Box TreeShape::Children(int level, const Index3& node) const {
  Box children;
  for (int axis = 0; axis < 3; ++axis) {
    children.begin[axis] = node[axis] << kBitsPerLevel;
    children.end[axis] = (node[axis] + 1) << kBitsPerLevel;
  }
  return Intersection(children, Nodes(level - 1));
}

BoundsTree::BoundsTree(const TreeShape& shape, std::vector<FloatBounds> leaves) : shape_(shape) {
  levels_.push_back(std::move(leaves));
  for (int level = 1; level < shape.TopLevel(); ++level) {
    const Box nodes = shape.Nodes(level);
    std::vector<FloatBounds> parents(nodes.Count(), {kFar, kFar, kFar, -kFar, -kFar, -kFar});
    const FloatBounds* child = levels_.back().data();
    ForEachIndex(shape.Nodes(level - 1), [&](const Index3& at) {
      FloatBounds& parent = parents[nodes.OffsetOf(TreeShape::ParentOf(at))];
      for (int axis = 0; axis < 3; ++axis) {
        parent[axis] = std::min(parent[axis], (*child)[axis]);
        parent[axis + 3] = std::max(parent[axis + 3], (*child)[axis + 3]);
      }
      ++child;
    });
    levels_.push_back(std::move(parents));
  }
}

Bytes BoundsTree::Node(int level, uint64_t code) const {
  const Box children = shape_.Children(level, MortonIndex(code));
  Bytes node(children.Count() * sizeof(FloatBounds));
  CopyBox(children, sizeof(FloatBounds), std::as_bytes(std::span(levels_[level - 1])).data(),
          shape_.Nodes(level - 1), node.data(), children);
  return node;
}

}  // namespace sluice
