// How VelocityTransform makes cell vectors continuous: each point gets the plain mean of the cells
// around it that have data. The cells come from frames of the blocklet and of its neighbours.
#include "Core/Geometry/VelocityTransform.h"

namespace sluice {

std::vector<VelocityTransform::Neighbour> VelocityTransform::NeighboursOf(const Key& frame) const {
  const Tiling& tiling = retiling_->tiling(frame.zone);
  const Box blocklets = tiling.Blocklets();
  const Index3 cells = tiling.Samples(Centering::kCells, blocklets).end;
  std::vector<Neighbour> neighbours;
  ForEachIndex(Shifted({{-1, -1, -1}, {2, 2, 2}}, MortonIndex(frame.page)), [&](Index3 at) {
    Index3 shift{};
    for (int axis = 0; axis < 3; ++axis) {
      const int turn = at[axis] < 0 ? -1 : at[axis] == blocklets.end[axis] ? 1 : 0;
      if (turn != 0 && !recipe_.wraps[axis]) return;
      at[axis] -= turn * blocklets.end[axis];
      shift[axis] = turn * cells[axis];
    }
    neighbours.push_back({{frame.step, frame.zone, frame.array, MortonCode(at)},
                          Shifted(tiling.Page(Centering::kCells, MortonCode(at)), shift)});
  });
  return neighbours;
}

void VelocityTransform::FillMeans(const Key& frame, std::span<const ByteView> pages,
                                  std::byte* out) const {
  const FrameLayout& from = of_cells_->layout(frame.zone);
  const FrameLayout& to = layout(frame.zone);
  const Tiling& tiling = retiling_->tiling(frame.zone);
  const Box own = tiling.Page(Centering::kCells, frame.page);
  const Box around = Hull(Shifted(own, {-1, -1, -1}), Shifted(own, {1, 1, 1}));
  std::vector<Vec3> cells(around.Count(), {kNaN, kNaN, kNaN});
  std::memset(out, 0, to.bytes);
  Bytes scratch(from.bytes);
  std::vector<Key> parts;
  for (const Neighbour& neighbour : NeighboursOf(frame)) {
    parts.clear();
    of_cells_->ListPages(neighbour.frame, parts);
    of_cells_->Fill(neighbour.frame, pages.first(parts.size()), scratch.data());
    pages = pages.subspan(parts.size());
    const Box held = Shifted(from.samples, neighbour.cells.begin);
    ForEachIndex(Intersection(neighbour.cells, around), [&](const Index3& at) {
      cells[around.OffsetOf(at)] = from.VelocityAt(&scratch[held.OffsetOf(at) * from.TupleBytes()]);
    });
    if (neighbour.cells == own && to.heights_at != 0)
      std::copy(scratch.begin() + from.heights_at, scratch.end(), out + to.heights_at);
  }
  const Box samples = Shifted(to.samples, own.begin);
  ForEachIndex(tiling.Page(Centering::kPoints, frame.page), [&](const Index3& at) {
    Vec3 sum{};
    double count = 0;
    ForEachIndex(Shifted({{-1, -1, -1}, {1, 1, 1}}, at), [&](const Index3& cell) {
      if (std::isnan(cells[around.OffsetOf(cell)][0])) return;
      sum = sum + cells[around.OffsetOf(cell)];
      ++count;
    });
    const Vec3 mean{sum[0] / count, sum[1] / count, sum[2] / count};
    std::byte* tuple = out + samples.OffsetOf(at) * to.TupleBytes();
    if (to.is_float) {
      std::ranges::copy(mean, reinterpret_cast<float*>(tuple));
    } else {
      *reinterpret_cast<Vec3*>(tuple) = mean;
    }
    if (Contains(own, BoxAt(at)) && std::isnan(cells[around.OffsetOf(at)][0]))
      out[to.hidden_at + samples.OffsetOf(at)] = std::byte{1};
  });
}

}  // namespace sluice
