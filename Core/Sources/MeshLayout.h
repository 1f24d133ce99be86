// The pages of an unstructured mesh: clusters of cells, each of its own size.
#pragma once

#include "Core/Codec/PageCodec.h"
#include "Core/Mesh/MeshIndex.h"
#include "Core/Paging/PageSource.h"

namespace sluice {

// A page of values has a tuple for each of the cluster's points, or for each of its cells.
class MeshLayout final : public PageLayout {
 public:
  // It asks the source for its catalog and its indexes only when it is used.
  explicit MeshLayout(const PageSource& source) : source_(source) {}

  // Throws Error if there is no such page.
  [[nodiscard]] PageShape ShapeOf(const Key& key) const;
  // Whether the page's block lacks the array. A source then delivers PageOfNothing.
  [[nodiscard]] bool IsAbsent(const Key& key) const;

  [[nodiscard]] bool HasPage(const Key& key) const override;
  [[nodiscard]] int64_t BytesOf(const Key& key) const override;
  [[nodiscard]] PageTotals TotalsOf(const ArrayAt& which) const override;
  [[nodiscard]] bool AreNeighbours(uint64_t page, uint64_t other) const override {
    return page >> 9 == other >> 9;
  }
  [[nodiscard]] std::vector<uint32_t> CompanionsOf(uint32_t zone, uint32_t array) const override;
  [[nodiscard]] std::vector<PageGroup> GroupsOf(uint32_t zone, int64_t most_pages) const override;
  [[nodiscard]] std::vector<uint64_t> PagesOf(const PageGroup& group, uint32_t step,
                                              uint32_t array) const override;

 private:
  const PageSource& source_;
};

PageShape ShapeOf(const Catalog& catalog, uint32_t array, const MeshPage& page);

// NaN throughout, or 0 in integers.
Bytes PageOfNothing(const PageShape& shape);

}  // namespace sluice
