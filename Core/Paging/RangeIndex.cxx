#include "Core/Paging/RangeIndex.h"

namespace sluice {
namespace {

PageRange FindRange(const std::vector<PageRange>& ranges, uint64_t number) {
  const auto found = std::ranges::lower_bound(ranges, number, {}, &PageRange::number);
  return found != ranges.end() && found->number == number ? *found : PageRange{number};
}

}  // namespace

PageRange RangeLookup::OfGroup(uint64_t group) const { return FindRange(groups_, group); }

PageRange RangeLookup::OfPage(uint64_t page) {
  constexpr size_t kMostGroups = 256;
  const uint64_t group = page >> kGroupBits;
  if (!pages_.contains(group)) {
    if (pages_.size() == kMostGroups) pages_.clear();
    pages_[group] = index_.PagesOf(group);
  }
  return FindRange(pages_[group], page);
}

RangeList::RangeList(std::vector<PageRange> pages) : pages_(std::move(pages)) {
  std::ranges::sort(pages_, {}, &PageRange::number);
}

std::vector<PageRange> RangeList::Groups() const {
  std::vector<PageRange> groups;
  for (const PageRange& page : pages_) {
    const uint64_t group = page.number >> kGroupBits;
    if (groups.empty() || groups.back().number != group) groups.push_back({group});
    groups.back().Include(page);
  }
  return groups;
}

std::vector<PageRange> RangeList::PagesOf(uint64_t group) const {
  const auto group_of = [](const PageRange& page) { return page.number >> kGroupBits; };
  return {std::ranges::lower_bound(pages_, group, {}, group_of),
          std::ranges::upper_bound(pages_, group, {}, group_of)};
}

}  // namespace sluice
