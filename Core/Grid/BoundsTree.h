// The bounds of a curvilinear zone's blocklets, as a tree whose nodes are paged like any array.
#pragma once

#include "Core/Grid/Bounds.h"

namespace sluice {

// The lower corner and then the upper, rounded outward.
using FloatBounds = std::array<float, 6>;

FloatBounds ToFloatBounds(const Bounds& bounds);
inline Bounds FromFloatBounds(const FloatBounds& six) {
  return {{six[0], six[1], six[2]}, {six[3], six[4], six[5]}};
}

// The nodes of one level are filed as an array with this number. Level 0 is the blocklets.
inline constexpr uint32_t kFirstNodeArray = 0xffffff00;
constexpr uint32_t NodeArray(int level) { return kFirstNodeArray + level; }
constexpr bool IsNodeArray(uint32_t array) { return array >= kFirstNodeArray; }
constexpr int LevelOfNodes(uint32_t array) { return static_cast<int>(array - kFirstNodeArray); }

// A node has the bounds of up to 8 x 8 x 8 children, x fastest.
class TreeShape {
 public:
  static constexpr int kBitsPerLevel = 3;

  explicit TreeShape(const Box& blocklets) : blocklets_(blocklets.end) {}

  // The root's level, which is at least 1.
  [[nodiscard]] int TopLevel() const;
  [[nodiscard]] Box Nodes(int level) const;
  [[nodiscard]] Box Children(int level, const Index3& node) const;
  static Index3 ParentOf(const Index3& at) {
    return {at[0] >> kBitsPerLevel, at[1] >> kBitsPerLevel, at[2] >> kBitsPerLevel};
  }

 private:
  Index3 blocklets_;
};

// A whole tree in memory.
class BoundsTree {
 public:
  // `leaves` has the bounds of each blocklet, x fastest.
  BoundsTree(const TreeShape& shape, std::vector<FloatBounds> leaves);

  [[nodiscard]] Bytes Node(int level, uint64_t code) const;

 private:
  TreeShape shape_;
  std::vector<std::vector<FloatBounds>> levels_;
};

}  // namespace sluice
