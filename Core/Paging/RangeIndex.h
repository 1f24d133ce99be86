// Finds the pages that may hold a value, without reading them.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "Core/Grid/Vec3.h"

namespace sluice {

// The range of values in a page or a group of pages. Missing values are left out, and the range may
// be a little too wide.
struct PageRange {
  uint64_t number = 0;
  double low = kInfinity;
  double high = -kInfinity;

  void Include(const PageRange& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
  }
};

// Pages whose numbers differ only in this many of the lowest bits are a group.
inline constexpr int kGroupBits = 9;
// In place of a component's number.
inline constexpr int kMagnitude = -1;

// For one component of one array, in one zone and time step. Both lists ascend, and may leave out
// what has no values. The calls may read, and then throw Error.
class RangeIndex {
 public:
  virtual ~RangeIndex() = default;

  [[nodiscard]] virtual std::vector<PageRange> Groups() const = 0;
  [[nodiscard]] virtual std::vector<PageRange> PagesOf(uint64_t group) const = 0;
};

// A RangeIndex that is all in memory.
class RangeList final : public RangeIndex {
 public:
  // The pages may be in any order.
  explicit RangeList(std::vector<PageRange> pages);

  [[nodiscard]] std::vector<PageRange> Groups() const override;
  [[nodiscard]] std::vector<PageRange> PagesOf(uint64_t group) const override;

 private:
  std::vector<PageRange> pages_;
};

// Finds single pages and groups in an index, which must outlive it. One that is not listed has an
// empty range.
class RangeLookup {
 public:
  explicit RangeLookup(const RangeIndex& index) : index_(index), groups_(index.Groups()) {}

  [[nodiscard]] const std::vector<PageRange>& groups() const { return groups_; }
  [[nodiscard]] PageRange OfGroup(uint64_t group) const;
  [[nodiscard]] PageRange OfPage(uint64_t page);

 private:
  const RangeIndex& index_;
  std::vector<PageRange> groups_;
  std::map<uint64_t, std::vector<PageRange>> pages_;  // Of recent groups.
};

}  // namespace sluice
