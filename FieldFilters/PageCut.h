// Where a scalar has a value, among the cells of one page.
#pragma once

#include "Core/Sources/PageCells.h"

namespace sluice {

// A point counts as above a value that it equals. A crossing depends only on its edge's two ends,
// so all cells and pages that share the edge put it in the same place, to the bit.
class PageCut {
 public:
  // `scalars` are at the points. Cells that have a NaN are left out. Both must outlive it.
  PageCut(const PageCells& cells, std::span<const double> scalars)
      : cells_(cells), scalars_(scalars) {}

  void AddLevel(double value);
  // Adds the surface cells themselves, for a slice through a flat grid's own plane.
  void AddFlatCells();

  struct Crossing {
    uint32_t below = 0;
    uint32_t above = 0;
    double weight = 0;  // Of `above`.
    uint32_t next = 0;  // The next crossing in the list of those with this point above.
  };
  [[nodiscard]] std::span<const Crossing> crossings() const { return crossings_; }
  [[nodiscard]] Vec3 PlaceOf(uint32_t crossing) const;
  // Triangles in volumes, lines in surfaces, and points on lines.
  [[nodiscard]] int corners_per_piece() const { return corners_per_piece_; }
  [[nodiscard]] std::vector<uint32_t>& corners() { return corners_; }
  // For each piece, the PageCell::index of its cell.
  [[nodiscard]] std::span<const uint32_t> sources() const { return sources_; }

 private:
  static constexpr uint32_t kNone = ~uint32_t{0};

  uint32_t CrossingOf(uint32_t a, uint32_t b);
  void AddPiece(std::initializer_list<uint32_t> corners, const PageCell& cell);
  void Cut(const PageCell& cell);
  template <class VtkCell>
  void CutByTable(const PageCell& cell, std::span<const uint32_t> points);
  // Appends the lines in which the level cuts a polygon, each with the points above on its left.
  void CutRing(std::span<const uint32_t> ring);
  void CutPolyhedron(const PageCell& cell);
  // These three are for a polygon of crossings in `ring_`. VTK's tables face downhill too.
  [[nodiscard]] Vec3 NormalOfRing() const;
  void FaceDownhill();
  void AddPolygon(const PageCell& cell);

  const PageCells& cells_;
  std::span<const double> scalars_;
  double value_ = 0;
  std::vector<Crossing> crossings_;
  std::vector<uint32_t> last_crossing_;  // For each point, the last one that has it above.
  int corners_per_piece_ = 3;
  std::vector<uint32_t> corners_;
  std::vector<uint32_t> sources_;
  std::vector<uint32_t> ring_;
  std::vector<std::array<uint32_t, 2>> lines_;
};

}  // namespace sluice
