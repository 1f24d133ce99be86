// A coarse copy of a grid with the same bounds, for display.
#pragma once

#include "Core/Grid/Catalog.h"

namespace sluice {

inline constexpr int64_t kMaxPreviewPoints = int64_t{65} * 65 * 65;

// The size of the preview of a grid: its own if that is within the limit, and at least its corners.
Index3 ChoosePreviewPoints(const Index3& points, int64_t limit = kMaxPreviewPoints);
// Zones share the limit in proportion to their sizes. A mesh has no preview, and ignores the
// result.
std::vector<Index3> ChoosePreviewPoints(const std::vector<Zone>& zones);

// Preview points are evenly spaced in the grid's indices. Floating-point values are interpolated
// where a preview point falls between grid points; integers and cell values are the nearest.
class Preview {
 public:
  Preview(const Catalog& catalog, uint32_t zone, const Index3& points);

  // Its extent starts at 0.
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] Box Samples(Centering centering) const {
    return grid_.Samples(centering, grid_.PointBox());
  }

  // The preview samples that are made from the pages of `blocklets`.
  [[nodiscard]] Box SamplesFrom(Centering centering, const Box& blocklets) const;
  // Fills in the preview samples that come from one page. `preview` spans the box that Samples
  // gives.
  void Add(const ArrayInfo& array, uint64_t blocklet, ByteView page, std::byte* preview) const;

  // The grid's sample that is nearest to one of the preview's.
  [[nodiscard]] Index3 Nearest(Centering centering, Index3 at) const {
    for (int axis = 0; axis < 3; ++axis) {
      const Source& source = SourcesOf(centering, axis)[at[axis]];
      at[axis] = source.index + (source.weight > 0.5 ? 1 : 0);
    }
    return at;
  }

  // The smallest box of preview points that spans a box of the grid's points.
  [[nodiscard]] Box Around(const Box& fine_points) const;

 private:
  // Where a preview sample lies along an axis of the grid.
  struct Source {
    int64_t index;
    double weight;
  };
  [[nodiscard]] const std::vector<Source>& SourcesOf(Centering centering, int axis) const {
    return centering == Centering::kPoints ? point_sources_[axis] : cell_sources_[axis];
  }

  Tiling tiling_;
  Index3 fine_points_;
  Grid grid_;
  std::array<std::vector<Source>, 3> point_sources_;
  std::array<std::vector<Source>, 3> cell_sources_;
};

}  // namespace sluice
