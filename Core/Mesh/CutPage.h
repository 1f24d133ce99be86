// Makes one page from a cluster of cells.
#pragma once

#include "Core/Mesh/MeshPart.h"

namespace sluice {

// A page on the rank that has its cells. Its values are gathered from their part when they are
// read.
struct CutPage {
  uint32_t part = 0;
  Bytes cells;  // A CellPage.
  std::vector<uint32_t> cell_sources;
  std::vector<uint32_t> point_sources;
  // For each FaceLink, whether it joins two faces whose points are equal but are not the same.
  std::vector<bool> is_seam;

  [[nodiscard]] FaceLink& Link(size_t number) {
    return reinterpret_cast<FaceLink*>(
        &cells[CellPage::OffsetOfLinks(cell_sources.size())])[number];
  }
};

// A face with no neighbour in its own page.
struct OuterFace {
  uint64_t shape = 0;  // These two are hashes of its points' coordinates, in any order.
  uint32_t more_shape = 0;
  uint32_t origin = 0;      // A hash of its part and its points' numbers there.
  uint32_t cell_shape = 0;  // Tells two copies of one cell from two neighbours.
  uint32_t link = 0;        // Its number in the page.
  FaceLink place;
};

struct PageOrigin {
  uint32_t part = 0;
  uint32_t page = 0;
  int rank = 0;
};

// The new page's links are all open, and `outer` gains a face for each.
CutPage MakePage(const CellList& cells, std::span<const uint32_t> members, const PointList& points,
                 const PageOrigin& origin, std::vector<OuterFace>& outer);

// Equal for equal coordinates.
uint64_t HashOfPoint(const Vec3& point);

}  // namespace sluice
