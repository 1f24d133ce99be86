// The pages of structured grids: boxes of cells, numbered by the Morton codes of their places.
#pragma once

#include "Core/Paging/PageSource.h"

namespace sluice {

// A page has the tuples of Catalog::Page, x fastest.
class BoxLayout final : public PageLayout {
 public:
  // It asks the source for its catalog only when it is used.
  explicit BoxLayout(const PageSource& source) : source_(source) {}

  [[nodiscard]] bool HasPage(const Key& key) const override;
  [[nodiscard]] int64_t BytesOf(const Key& key) const override;
  [[nodiscard]] PageTotals TotalsOf(const ArrayAt& which) const override;
  [[nodiscard]] bool AreNeighbours(uint64_t page, uint64_t other) const override;
  [[nodiscard]] std::vector<uint32_t> CompanionsOf(uint32_t zone, uint32_t array) const override;
  [[nodiscard]] std::vector<PageGroup> GroupsOf(uint32_t zone, int64_t most_pages) const override;
  [[nodiscard]] std::vector<uint64_t> PagesOf(const PageGroup& group, uint32_t step,
                                              uint32_t array) const override;

 private:
  const PageSource& source_;
};

// The blocklets of one of a RangeIndex's groups.
Box BlockletsOfGroup(const Tiling& tiling, uint64_t group);

// A base class for the sources whose pages are boxes. `Source` is PageSource or derives from it.
template <class Source>
class InBoxes : public Source {
 public:
  InBoxes() = default;
  InBoxes(const InBoxes&) = delete;
  InBoxes& operator=(const InBoxes&) = delete;

  [[nodiscard]] const PageLayout& layout() const override { return box_layout_; }

 private:
  BoxLayout box_layout_{*this};
};

}  // namespace sluice
