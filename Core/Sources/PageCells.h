// The points and cells of one page, alike for every kind of grid.
#pragma once

#include "Core/Mesh/CellPage.h"
#include "Core/Paging/PageSource.h"
#include "Core/Sources/PageValues.h"

namespace sluice {

struct PageCell {
  uint8_t type = 0;    // A structured grid has hexahedra, quadrilaterals or lines.
  uint32_t index = 0;  // Of its tuple.
  std::span<const uint32_t> points;
  FaceTable faces{};  // Of a polyhedron.
};

// Points are numbered as their tuples are. A layered mesh has a point for each level of each of its
// own, and prisms between them that have the numbers of their upper levels.
class PageCells {
 public:
  enum class Detail : uint8_t { kPoints, kCells };

  // The arrays that say where a zone's points are, and for kCells which cells there are.
  static std::vector<uint32_t> ArraysFor(const PageSource& source, const ArrayAt& where,
                                         Detail detail);
  // Appends the keys of those arrays' pages. `page.array` is ignored.
  static void List(const PageSource& source, const Key& page, Detail detail,
                   std::vector<Key>& keys);

  // Takes those pages, which must outlive it.
  PageCells(const PageSource& source, const Key& page, Detail detail, PageViews& pages);
  // The same for a box of a structured zone's points, with those arrays over that box.
  PageCells(const PageSource& source, const ArrayAt& where, const Box& points, Detail detail,
            PageViews& arrays);

  [[nodiscard]] std::span<const Vec3> points() const { return points_; }
  [[nodiscard]] size_t CountOf(Centering centering) const;
  // The points, or the means of each cell's, which need kCells.
  [[nodiscard]] std::vector<Vec3> PlacesOf(Centering centering) const;
  // A point or a cell is hidden by a mask, or because a height is missing.
  [[nodiscard]] bool IsHidden(Centering centering, size_t at) const {
    const std::vector<uint8_t>& hidden = hidden_[static_cast<int>(centering)];
    return !hidden.empty() && hidden[at] != 0;
  }
  // Whether its longitudes are on both sides of their seam.
  [[nodiscard]] bool CrossesSeam(const PageCell& cell) const;

  // Calls visit(PageCell) for the cells that are not hidden and, in a mesh, have that role.
  template <class Visit>
  void ForEachCell(uint8_t role, const Visit& visit) const {
    mesh_ != nullptr ? ForEachOfMesh(role, visit) : ForEachOfBox(false, visit);
  }

 private:
  void Load(const PageSource& source, const ArrayAt& where, Detail detail, PageViews& arrays);
  void Lift(const ArrayInfo& array, ByteView heights, const Conventions& conventions);
  void Hide(const ArrayInfo& mask, ByteView values);
  void ForEachOfMesh(uint8_t role, const std::function<void(const PageCell&)>& visit) const;
  void ForEachPrism(const PageCell& flat, const std::function<void(const PageCell&)>& visit) const;

  template <class Visit>
  void ForEachOfBox(bool with_hidden, const Visit& visit) const {
    constexpr std::array<uint8_t, 4> kTypes{kVertexCell, kLineCell, kQuadCell, kHexahedronCell};
    std::array<uint32_t, 8> corners{};
    PageCell cell{kTypes[dimension_], 0, std::span(corners).first(size_t{1} << dimension_)};
    ForEachIndex(cells_, [&](const Index3& at) {
      const auto first = static_cast<uint32_t>(box_.OffsetOf(at));
      for (size_t corner = 0; corner < 8; ++corner)
        corners[corner] = first + corner_offsets_[corner];
      if (with_hidden || !IsHidden(Centering::kCells, cell.index)) visit(cell);
      ++cell.index;
    });
  }

  std::vector<Vec3> points_;
  std::array<std::vector<uint8_t>, 2> hidden_;  // By Centering. Empty if none is.
  bool may_cross_seam_ = false;

  Box box_;
  Box cells_;
  int dimension_ = 0;
  std::array<uint32_t, 8> corner_offsets_{};

  const std::byte* mesh_ = nullptr;
  int levels_ = 1;
};

}  // namespace sluice
