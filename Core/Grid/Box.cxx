#include "Core/Grid/Box.h"

#include <cstring>

namespace sluice {

Box Hull(const Box& a, const Box& b) {
  if (a.Empty()) return b;
  if (b.Empty()) return a;
  Box hull;
  for (int axis = 0; axis < 3; ++axis) {
    hull.begin[axis] = std::min(a.begin[axis], b.begin[axis]);
    hull.end[axis] = std::max(a.end[axis], b.end[axis]);
  }
  return hull;
}

void Subtract(Box box, const Box& hole, std::vector<Box>& out) {
  const Box cut = Intersection(box, hole);
  if (cut.Empty()) {
    out.push_back(box);
    return;
  }
  for (int axis = 2; axis >= 0; --axis) {
    Box below = box;
    Box above = box;
    below.end[axis] = box.begin[axis] = cut.begin[axis];
    above.begin[axis] = box.end[axis] = cut.end[axis];
    if (!below.Empty()) out.push_back(below);
    if (!above.Empty()) out.push_back(above);
  }
}

std::vector<uint64_t> MortonCodes(const Box& box) {
  std::vector<uint64_t> codes;
  codes.reserve(box.Count());
  ForEachIndex(box, [&](const Index3& at) { codes.push_back(MortonCode(at)); });
  std::ranges::sort(codes);
  return codes;
}

void CopyBox(const Box& part, int64_t tuple_bytes, const std::byte* from, const Box& from_box,
             std::byte* to, const Box& to_box) {
  if (part.Empty()) return;
  if (part == from_box && part == to_box) {
    std::memcpy(to, from, part.Count() * tuple_bytes);
    return;
  }
  const int64_t row_bytes = part.Size(0) * tuple_bytes;
  const int64_t from_stride = from_box.Size(0) * tuple_bytes;
  const int64_t to_stride = to_box.Size(0) * tuple_bytes;
  for (int64_t k = part.begin[2]; k < part.end[2]; ++k) {
    const Index3 first{part.begin[0], part.begin[1], k};
    const std::byte* source = from + from_box.OffsetOf(first) * tuple_bytes;
    std::byte* target = to + to_box.OffsetOf(first) * tuple_bytes;
    for (int64_t row = 0; row < part.Size(1); ++row) {
      std::memcpy(target + row * to_stride, source + row * from_stride, row_bytes);
    }
  }
}

}  // namespace sluice
