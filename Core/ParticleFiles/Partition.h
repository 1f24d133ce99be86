// Cuts space into disjoint boxes, one for each data file.
#pragma once

#include <span>

#include "Core/Base/ThreadTeam.h"
#include "Core/Grid/Bounds.h"

namespace sluice {

// A k-d tree. Its leaves are numbered in a winding order, so that a run of them is compact.
class Partition {
 public:
  // At most `leaves` boxes with about equal numbers of samples, and at least one in each.
  // Coincident samples cannot be separated, and give fewer boxes. The samples are reordered.
  static Partition ByCount(std::span<Vec3> samples, int64_t leaves, ThreadTeam& team);
  // The cells between ascending planes.
  static Partition ByPlanes(const std::array<std::vector<double>, 3>& planes);

  explicit Partition(ByteView encoded);
  [[nodiscard]] ByteView Encoded() const { return std::as_bytes(std::span(nodes_)); }

  [[nodiscard]] uint32_t LeafCount() const { return static_cast<uint32_t>(nodes_.size() + 1) / 2; }

  // The leaf that has all of the box, if one does.
  [[nodiscard]] std::optional<uint32_t> Locate(const Bounds& box) const {
    const uint32_t leaf = Locate(box.low);
    return leaf == Locate(box.high) ? std::optional(leaf) : std::nullopt;
  }
  [[nodiscard]] uint32_t Locate(const Vec3& point) const {
    const Node* node = nodes_.data();
    while (node->axis != kLeaf) {
      node = &nodes_[node->next + (point[node->axis] < node->plane ? 0 : 1)];
    }
    return node->next;
  }

 private:
  static constexpr uint32_t kLeaf = 3;
  struct Node {
    double plane = 0;
    uint32_t axis = kLeaf;
    uint32_t next = 0;  // The first of its two children, or a leaf's number.
  };

  Partition() : nodes_(1) {}
  // Returns the first of the two new leaves.
  uint32_t Split(uint32_t leaf, int axis, double plane);
  void NumberLeaves();

  std::vector<Node> nodes_;
};

}  // namespace sluice
