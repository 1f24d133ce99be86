// Which pages a field has, and how large they are.
#pragma once

#include <vector>

#include "Core/Store/Key.h"

namespace sluice {

// Totals over all the pages of one array in one zone, at one time step.
struct PageTotals {
  double count = 0;
  double bytes = 0;
  int64_t largest_bytes = 0;
};

struct ArrayAt {
  uint32_t step = 0;
  uint32_t zone = 0;
  uint32_t array = 0;
};

// Pages that are close in space, and are best read together.
struct PageGroup {
  uint32_t zone = 0;
  uint64_t first_page = 0;
  int64_t most_pages = 1;
};

// This is all that the pager, the caches and the peers know of a grid. To them a page's number is
// opaque, except that pages with close numbers are close in space. Thread-safe.
class PageLayout {
 public:
  virtual ~PageLayout() = default;

  [[nodiscard]] virtual bool HasPage(const Key& key) const = 0;
  [[nodiscard]] virtual int64_t BytesOf(const Key& key) const = 0;
  [[nodiscard]] virtual PageTotals TotalsOf(const ArrayAt& which) const = 0;

  // Whether one request to a slow source should ask for both of these pages of a zone.
  [[nodiscard]] virtual bool AreNeighbours(uint64_t page, uint64_t other) const = 0;

  // The arrays that go with one of the catalog's, as a search tree does with a zone's points.
  [[nodiscard]] virtual std::vector<uint32_t> CompanionsOf(uint32_t zone, uint32_t array) const = 0;

  // Cuts a zone into groups. Together they have each page of each array and time step once.
  [[nodiscard]] virtual std::vector<PageGroup> GroupsOf(uint32_t zone,
                                                        int64_t most_pages) const = 0;
  [[nodiscard]] virtual std::vector<uint64_t> PagesOf(const PageGroup& group, uint32_t step,
                                                      uint32_t array) const = 0;
};

}  // namespace sluice
