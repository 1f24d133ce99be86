// How a grid is cut into blocklets.
#pragma once

#include <functional>
#include <optional>

#include "Core/Grid/Grid.h"

namespace sluice {

inline constexpr Index3 kDefaultBlockletCells{8, 8, 8};

// A blocklet is a box of cells, named by the Morton code of its place among the others. Its page
// of point data includes the layer it shares with its upper neighbours, so a cell's corners are
// always in one page.
class Tiling {
 public:
  Tiling(const Grid& grid, const Index3& blocklet_cells) {
    for (int axis = 0; axis < 3; ++axis) {
      grid_cells_[axis] = grid.Cells(axis);
      shared_[axis] = grid.IsFlat(axis) ? 0 : 1;
      cells_[axis] = std::min(blocklet_cells[axis], grid_cells_[axis]);
      counts_[axis] = (grid_cells_[axis] + cells_[axis] - 1) / cells_[axis];
    }
  }

  // Cells in a whole blocklet; those at the upper faces may have fewer.
  [[nodiscard]] const Index3& cells() const { return cells_; }
  [[nodiscard]] Box Blocklets() const { return {{}, counts_}; }

  // The samples in the pages of a box of blocklets.
  [[nodiscard]] Box Samples(Centering centering, const Box& blocklets) const {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      box.begin[axis] = blocklets.begin[axis] * cells_[axis];
      box.end[axis] = std::min(blocklets.end[axis] * cells_[axis], grid_cells_[axis]) +
                      (centering == Centering::kPoints ? shared_[axis] : 0);
    }
    return box;
  }

  [[nodiscard]] Box Page(Centering centering, uint64_t blocklet) const {
    return Samples(centering, BoxAt(MortonIndex(blocklet)));
  }

  // A page's samples without the layer that its upper neighbours own. A lossy codec may decode the
  // two copies of a shared point differently, so code that needs one value takes the owner's.
  [[nodiscard]] Box Owned(Centering centering, uint64_t blocklet) const {
    Box box = Page(centering, blocklet);
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t next = box.begin[axis] + cells_[axis];
      if (next < grid_cells_[axis]) box.end[axis] = next;
    }
    return box;
  }

  // The place along `axis` of the blocklet that owns a point or cell.
  [[nodiscard]] int64_t OwnerOf(int axis, int64_t sample) const {
    return std::min(sample / cells_[axis], counts_[axis] - 1);
  }

  [[nodiscard]] uint64_t OwnerOf(const Index3& sample) const {
    return MortonCode({OwnerOf(0, sample[0]), OwnerOf(1, sample[1]), OwnerOf(2, sample[2])});
  }

  [[nodiscard]] Box OwnersOf(const Box& samples) const {
    Box owners;
    if (samples.Empty()) return owners;
    for (int axis = 0; axis < 3; ++axis) {
      owners.begin[axis] = OwnerOf(axis, samples.begin[axis]);
      owners.end[axis] = OwnerOf(axis, samples.end[axis] - 1) + 1;
    }
    return owners;
  }

 private:
  Index3 grid_cells_{};
  Index3 shared_{};
  Index3 cells_{};
  Index3 counts_{};
};

// Cuts `blocklets`, which starts at the origin, into boxes of `side`, a power of two. Each is a
// range of Morton codes, and they come in Morton order.
std::vector<Box> MortonChunks(const Box& blocklets, int64_t side);
// As MortonChunks, with the largest side for which the first box `fits`, or else with a side of 1.
std::vector<Box> LargestMortonChunks(const Box& blocklets,
                                     const std::function<bool(const Box&)>& fits);

// The blocklet at a position in indices, and how many blocklets a move in indices crosses.
std::optional<uint64_t> PageAtIndices(const Tiling& tiling, const Vec3& position);
double PagesCrossed(const Tiling& tiling, const Vec3& move);

}  // namespace sluice
