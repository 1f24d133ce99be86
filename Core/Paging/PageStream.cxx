#include "Core/Paging/PageStream.h"

namespace sluice {
namespace {

constexpr int64_t kMostBytesAhead = 16 * kMiB;
constexpr size_t kMostItemsAhead = 2048;

struct PinnedItem {
  int64_t number = 0;
  std::vector<PinnedPages> pins{};
  std::vector<ByteView> pages{};
  int64_t bytes = 0;

  [[nodiscard]] bool Loaded() const { return std::ranges::all_of(pins, &PinnedPages::Loaded); }
};

// Nothing if the pages that are pinned leave no room.
std::optional<PinnedItem> RequestItem(Pager& pager, int64_t number, std::span<const PageId> ids) {
  PinnedItem item{number};
  while (!ids.empty()) {
    // No list may name a page twice.
    PageList list;
    int count = 0;
    for (; count < std::min<int64_t>(kSlots, std::ssize(ids)) &&
           std::ranges::count(ids.first(count), ids[count]) == 0;
         ++count) {
      list.Set(count, ids[count]);
    }
    const PinnedPages& pins = item.pins.emplace_back(pager.Request(list));
    if (!pins) return std::nullopt;
    for (int slot = 0; slot < count; ++slot)
      item.bytes += std::ssize(item.pages.emplace_back(pins.View(slot)));
    ids = ids.subspan(count);
  }
  return item;
}

// With nothing else pinned, only cached pages that split the free memory can be in the way.
PinnedItem RequestOnlyItem(Job& job, Pager& pager, int64_t number, std::span<const PageId> ids) {
  pager.Settle([&] { job.Serve(); });
  pager.Forget();
  if (auto item = RequestItem(pager, number, ids)) return std::move(*item);
  throw Error("MemoryBudget is too small for one page of each of ", ids.size(),
              " arrays. Raise it, or choose fewer Arrays.");
}

}  // namespace

void StreamPages(Job& job, Pager& pager, int64_t count, const ListPageIds& list,
                 const UsePages& use) {
  std::deque<PinnedItem> ahead;
  std::vector<PageId> ids;
  int64_t bytes = 0;
  for (int64_t next = 0; next < count || !ahead.empty();) {
    const int64_t events = pager.Events();
    for (; next < count && bytes < kMostBytesAhead && ahead.size() < kMostItemsAhead; ++next) {
      ids.clear();
      list(next, ids);
      std::optional<PinnedItem> item = RequestItem(pager, next, ids);
      if (!item && !ahead.empty()) break;
      bytes += ahead.emplace_back(item ? std::move(*item) : RequestOnlyItem(job, pager, next, ids))
                   .bytes;
    }
    pager.StartReads();
    // Taking only some of them keeps the source busy while they are used.
    const auto most = ahead.begin() + std::min<int64_t>(std::ssize(ahead), kMostItemsAhead / 8);
    const int64_t ready =
        std::find_if_not(ahead.begin(), most, std::mem_fn(&PinnedItem::Loaded)) - ahead.begin();
    if (ready == 0) pager.WaitForEvent(events, std::chrono::microseconds(200));
    job.team().ForEach(
        ready, [&](int64_t at) { use(ahead[at].number, ahead[at].pages); }, [&] { job.Poll(); });
    for (int64_t at = 0; at < ready; ++at, ahead.pop_front()) bytes -= ahead.front().bytes;
    job.SetProgress(static_cast<double>(next - std::ssize(ahead)) / static_cast<double>(count));
    job.Poll();
  }
}

Bytes FetchPage(Job& job, Pager& pager, const Key& key) {
  Bytes page;
  StreamPages(
      job, pager, 1, [&](int64_t, std::vector<PageId>& ids) { ids.push_back({key}); },
      [&](int64_t, std::span<const ByteView> pages) { Append(page, pages[0]); });
  return page;
}

}  // namespace sluice
