// A mesh cut into pages, each on the rank that had its cells.
#pragma once

#include "Core/Mesh/CutPage.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// The pages of one zone. They are numbered through the ranks in turn.
struct CutZone {
  std::vector<CutPage> pages;           // This rank's.
  std::vector<uint32_t> first_of_rank;  // And then the number of pages.
  uint32_t first = 0;                   // This rank's.
  uint64_t checksum = 0;                // Of all ranks' cells, their numbers and the blocks.

  [[nodiscard]] int OwnerOf(uint64_t page) const {
    return static_cast<int>(std::ranges::upper_bound(first_of_rank, page) - first_of_rank.begin()) -
           1;
  }
};

struct CutOptions {
  int64_t page_cells = 512;
  bool has_surface = false;  // Whether to make the pages of kSurfaceZone.

  bool operator==(const CutOptions&) const = default;
};

// No cell leaves its rank. Only the faces between pages do, to find their neighbours: faces are
// joined if their points have equal coordinates, in whatever part, block or rank. So which cells
// are neighbours does not depend on the ranks or the pages. Immutable.
class CutMesh {
 public:
  // Collective.
  CutMesh(Job& job, const MeshParts& parts, const CutOptions& options);

  // Collective. Whether these pages also serve `parts`, whose points may have moved.
  [[nodiscard]] bool Fits(Job& job, const MeshParts& parts, const CutOptions& options) const;

  [[nodiscard]] const CutZone& zone(uint32_t number) const { return zones_[number]; }
  [[nodiscard]] const std::vector<MeshBlock>& blocks() const { return blocks_; }
  [[nodiscard]] const std::vector<PartPlace>& places() const { return places_; }
  [[nodiscard]] int dimension() const { return dimension_; }

  // The input's number for each cell of the page and then for each point, in 64 bits.
  [[nodiscard]] Bytes IdsOf(const CutPage& page) const;

 private:
  std::vector<OuterFace> Cut(Job& job, std::span<const CellList> cells,
                             std::span<const PartValues> values, CutZone& zone) const;
  void Seal(Job& job, uint64_t identity, CutZone& zone) const;

  CutOptions options_;
  std::vector<MeshBlock> blocks_;
  std::vector<PartPlace> places_;
  int dimension_ = 0;
  uint64_t input_checksum_;  // Of this rank's parts.
  std::array<CutZone, 2> zones_;
};

// Calls visit(cell's number, cell, face, link's number) for each face of the page that has a
// FaceLink.
template <class Visit>
void ForEachOuterFace(const CutPage& page, const Visit& visit) {
  const CellPage cells(page.cells.data());
  for (int number = 0; number < cells.size(); ++number) {
    const MeshCell cell = cells[number];
    for (int face = 0; cell.IsTraced() && face < cell.faces.count; ++face) {
      if (cell.neighbours[2 * face] == kElsewhere)
        visit(number, cell, face, cell.neighbours[2 * face + 1]);
    }
  }
}

inline bool IsOpen(const CutPage& page, const MeshCell& cell, int face) {
  return CellPage(page.cells.data()).Across(cell, face, 0).page == kNoPage;
}

// Collective. The sum over the ranks, modulo 2^64.
inline uint64_t AddChecksums(Communicator& ranks, uint64_t mine) {
  return ReduceValue(ranks, mine, [](uint64_t& sum, uint64_t more) { sum += more; });
}

}  // namespace sluice
