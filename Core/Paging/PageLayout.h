// Which pages a field has, and how large they are.
#pragma once

#include <vector>

#include "Core/Store/Key.h"

namespace sluice {

// Totals over all the pages of one array in one zone, at one time step.
struct PageTotals {
  double count = 0;
  double bytes = 0;
};

// Pages that are close in space, and are best read together.
struct PageGroup {
  uint32_t zone = 0;
  uint64_t first_page = 0;
  int64_t most_pages = 1;
};

// This is all that the pager, the caches and the peers know of a grid. To them a page's number is
// opaque, except that pages with close numbers are close in space, and that every zone has a page
// 0, which is its largest. Thread-safe.
class PageLayout {
 public:
  virtual ~PageLayout() = default;

  [[nodiscard]] virtual bool HasPage(uint32_t zone, uint64_t page) const = 0;
  [[nodiscard]] virtual int64_t BytesOf(const Key& key) const = 0;
  [[nodiscard]] virtual PageTotals TotalsOf(uint32_t zone, uint32_t array) const = 0;

  // Whether one request to a slow source should ask for both of these pages of a zone.
  [[nodiscard]] virtual bool AreNeighbours(uint64_t page, uint64_t other) const = 0;

  // The arrays of a zone's search tree, which are filed with its points.
  [[nodiscard]] virtual std::vector<uint32_t> SearchArraysOf(uint32_t zone) const = 0;

  // Cuts a zone into groups. Together they have each page of each array once.
  [[nodiscard]] virtual std::vector<PageGroup> GroupsOf(uint32_t zone,
                                                        int64_t most_pages) const = 0;
  [[nodiscard]] virtual std::vector<uint64_t> PagesOf(const PageGroup& group,
                                                      uint32_t array) const = 0;
};

}  // namespace sluice
