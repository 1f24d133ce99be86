// A page of a structured grid, with one more layer of points and cells from its neighbours.
#pragma once

#include "Core/Sources/PageCells.h"

namespace sluice {

// Where pages share a point, it has the owner's value.
class BoxMargin {
 public:
  // Which neighbours are read. The samples of the others are 0.
  enum class Reach : uint8_t { kUpper, kFaces, kAll };

  BoxMargin(const PageSource& source, const Key& page, Reach reach);

  // Ascending, with the page itself.
  [[nodiscard]] std::span<const uint64_t> pages() const { return pages_; }
  [[nodiscard]] Box Own(Centering centering) const { return tiling_.Page(centering, page_.page); }
  [[nodiscard]] Box Wide(Centering centering) const;

  // List and ListCells append the keys of the pages to read. Take and TakeCells then consume those
  // pages, in the same order.
  void List(uint32_t array, std::vector<Key>& keys) const;
  void ListCells(std::vector<Key>& keys) const;
  [[nodiscard]] Bytes Take(uint32_t array, const Box& samples, PageViews& pages) const;
  [[nodiscard]] PageCells TakeCells(PageViews& pages) const;

 private:
  const PageSource& source_;
  Key page_;
  Tiling tiling_;
  std::vector<uint64_t> pages_;
};

}  // namespace sluice
