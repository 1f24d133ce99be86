// Boxes of grid indices, and arrays laid out over them with x varying fastest.
#pragma once

#include <algorithm>
#include <vector>

#include "Core/Base/Bytes.h"
#include "Core/Base/Morton.h"

namespace sluice {

// From `begin` up to but not including `end`.
struct Box {
  Index3 begin{};
  Index3 end{};

  bool operator==(const Box&) const = default;

  [[nodiscard]] int64_t Size(int axis) const { return end[axis] - begin[axis]; }
  [[nodiscard]] Index3 Sizes() const { return {Size(0), Size(1), Size(2)}; }
  [[nodiscard]] bool Empty() const { return Size(0) <= 0 || Size(1) <= 0 || Size(2) <= 0; }
  [[nodiscard]] int64_t Count() const { return Empty() ? 0 : Size(0) * Size(1) * Size(2); }
  [[nodiscard]] int64_t OffsetOf(const Index3& at) const {
    return at[0] - begin[0] + Size(0) * (at[1] - begin[1] + Size(1) * (at[2] - begin[2]));
  }
  [[nodiscard]] Index3 IndexAt(int64_t offset) const {
    return {begin[0] + offset % Size(0), begin[1] + offset / Size(0) % Size(1),
            begin[2] + offset / (Size(0) * Size(1))};
  }
};

inline Box BoxAt(const Index3& at) { return {at, {at[0] + 1, at[1] + 1, at[2] + 1}}; }

inline Box Intersection(const Box& a, const Box& b) {
  Box both;
  for (int axis = 0; axis < 3; ++axis) {
    both.begin[axis] = std::max(a.begin[axis], b.begin[axis]);
    both.end[axis] = std::min(a.end[axis], b.end[axis]);
  }
  return both;
}

inline bool Contains(const Box& outer, const Box& inner) {
  return inner.Empty() || Intersection(outer, inner) == inner;
}

inline Box Shifted(Box box, const Index3& by) {
  for (int axis = 0; axis < 3; ++axis) {
    box.begin[axis] += by[axis];
    box.end[axis] += by[axis];
  }
  return box;
}

// By one index on every side.
inline Box WithMargin(const Box& box) {
  return {Shifted(box, {-1, -1, -1}).begin, Shifted(box, {1, 1, 1}).end};
}

// The box's indices that are multiples of `strides`, divided by the strides. No index may be
// negative.
inline Box Coarsen(Box box, const Index3& strides) {
  for (int axis = 0; axis < 3; ++axis) {
    box.begin[axis] = (box.begin[axis] + strides[axis] - 1) / strides[axis];
    box.end[axis] = (box.end[axis] + strides[axis] - 1) / strides[axis];
  }
  return box;
}

// The indices of the tiles that `box` overlaps. Tiles have the size `tile` and start at the origin.
inline Box TilesOf(Box box, const Index3& tile) {
  if (box.Empty()) return {};
  for (int axis = 0; axis < 3; ++axis) box.begin[axis] -= box.begin[axis] % tile[axis];
  return Coarsen(box, tile);
}

// The box that a range of tiles covers.
inline Box SpanOfTiles(Box tiles, const Index3& tile) {
  for (int axis = 0; axis < 3; ++axis) {
    tiles.begin[axis] *= tile[axis];
    tiles.end[axis] *= tile[axis];
  }
  return tiles;
}

// The smallest box that contains both.
Box Hull(const Box& a, const Box& b);

// Adds to `out` disjoint boxes that make up what `box` has outside `hole`.
void Subtract(Box box, const Box& hole, std::vector<Box>& out);

template <class Visit>
void ForEachIndex(const Box& box, const Visit& visit) {
  for (int64_t k = box.begin[2]; k < box.end[2]; ++k) {
    for (int64_t j = box.begin[1]; j < box.end[1]; ++j) {
      for (int64_t i = box.begin[0]; i < box.end[0]; ++i) visit(Index3{i, j, k});
    }
  }
}

// The Morton codes of the indices in `box`, ascending.
std::vector<uint64_t> MortonCodes(const Box& box);

// Copies `part`, which lies in both boxes, between two arrays of tuples.
void CopyBox(const Box& part, int64_t tuple_bytes, const std::byte* from, const Box& from_box,
             std::byte* to, const Box& to_box);

}  // namespace sluice
