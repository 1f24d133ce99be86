#include "Core/Geometry/Retiling.h"

namespace sluice {

Retiling::Retiling(const Catalog& catalog, const std::array<bool, 3>& closed, bool whole_columns)
    : catalog_(catalog), closed_(closed), whole_columns_(whole_columns) {
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    Grid grid{.points = catalog.grid(zone).points};
    for (int axis = 0; axis < 3; ++axis) grid.points[axis] += closed[axis] ? 1 : 0;
    Index3 cells = catalog.tiling(zone).cells();
    if (whole_columns) cells[2] = grid.Cells(2);
    tilings_.emplace_back(grid, cells);
    if (grid.points != catalog.grid(zone).points || cells != catalog.tiling(zone).cells()) {
      changes_nothing_ = false;
    }
  }
}

std::string Retiling::Signature() const {
  return Text(closed_[0], closed_[1], closed_[2], whole_columns_);
}

template <class Visit>
void Retiling::ForEachPart(const Key& page, const Visit& visit) const {
  const Centering centering = catalog_.arrays[page.array].centering;
  const Grid& grid = catalog_.grid(page.zone);
  const Tiling source = catalog_.tiling(page.zone);
  const Box own = grid.Samples(centering, grid.PointBox());
  const Box wanted = Page(page);
  const bool on_points = centering == Centering::kPoints;
  ForEachIndex({{}, {2, 2, 2}}, [&](const Index3& is_past_end) {
    Box part = wanted;
    Index3 shift{};
    Box blocklets;
    for (int axis = 0; axis < 3; ++axis) {
      if (is_past_end[axis] != 0) {
        part.begin[axis] = own.end[axis];
        shift[axis] = on_points ? own.end[axis] : 1;
      } else {
        part.end[axis] = std::min(part.end[axis], own.end[axis]);
      }
      // The last layer of points is in the page before its owner's too.
      const int64_t first = part.begin[axis] - shift[axis];
      const int64_t last = std::max(first, part.end[axis] - shift[axis] - (on_points ? 2 : 1));
      blocklets.begin[axis] = source.OwnerOf(axis, first);
      blocklets.end[axis] = source.OwnerOf(axis, last) + 1;
    }
    if (part.Empty()) return;
    ForEachIndex(blocklets, [&](const Index3& at) { visit(MortonCode(at), part, shift); });
  });
}

void Retiling::ListParts(const Key& page, std::vector<Key>& parts) const {
  if (changes_nothing_) return parts.push_back(page);
  ForEachPart(page, [&](uint64_t blocklet, const Box&, const Index3&) {
    parts.push_back({page.step, page.zone, page.array, blocklet});
  });
}

ByteView Retiling::Assemble(const Key& page, std::span<const ByteView>& parts,
                            Bytes& scratch) const {
  const auto take = [&] { return std::exchange(parts, parts.subspan(1))[0]; };
  if (changes_nothing_) return take();
  const int64_t tuple_bytes = catalog_.arrays[page.array].TupleBytes();
  const Box whole = Page(page);
  scratch.resize(whole.Count() * tuple_bytes);
  ForEachPart(page, [&](uint64_t blocklet, const Box& part, const Index3& shift) {
    const Box held = Shifted(catalog_.Page(page.zone, page.array, blocklet), shift);
    CopyBox(Intersection(held, part), tuple_bytes, take().data(), held, scratch.data(), whole);
  });
  return scratch;
}

}  // namespace sluice
