#include "Core/Caching/PageOwner.h"

#include "Core/Parallel/Job.h"

namespace sluice {
namespace {

constexpr size_t kMaxLoading = 1024;
constexpr size_t kMaxLoadingForPrefetch = 64;

}  // namespace

void PageOwner::Update(const Answer& answer) {
  if (!failure_.empty()) {
    for (const PageOrder& order : std::exchange(ahead_, {})) answer(order, {}, failure_);
  }
  if (urgent_.empty() && ahead_.empty() && loading_.empty()) return;
  try {
    if (const int64_t events = pager_.Events(); events != std::exchange(seen_events_, events)) {
      for (size_t at = loading_.size(); at-- > 0;) {
        if (!loading_[at].page.Loaded()) continue;
        Send(loading_[at], answer);
        std::swap(loading_[at], loading_.back());
        loading_.pop_back();
      }
    }
    Admit(urgent_, kMaxLoading, answer);
    if (urgent_.empty()) Admit(ahead_, kMaxLoadingForPrefetch, answer);
    pager_.StartReads();
  } catch (...) {
    Fail(DescribeCurrentException(), answer);
  }
}

void PageOwner::Settle() {
  pager_.Settle([] {});
  failure_.clear();
}

void PageOwner::Admit(std::deque<PageOrder>& orders, size_t most_loading, const Answer& answer) {
  for (; !orders.empty() && loading_.size() < most_loading; orders.pop_front()) {
    const PageList page(PageId{orders.front().key});
    Loading next{orders.front(), pager_.Request(page)};
    if (!next.page) return (void)pager_.Capacity(page);  // It throws if there can never be room.
    next.page.Loaded() ? Send(next, answer) : loading_.push_back(std::move(next));
  }
}

void PageOwner::Send(const Loading& loaded, const Answer& answer) const {
  const size_t bytes = pager_.source().layout().BytesOf(loaded.order.key);
  answer(loaded.order, {loaded.page.Frame(0), bytes}, {});
}

// A page that nobody needs must not fail a job, so urgent orders are tried again on their own.
void PageOwner::Fail(const std::string& failure, const Answer& answer) {
  failure_ = failure;
  const auto is_ahead = [](const Loading& loading) { return loading.order.is_ahead; };
  const bool try_again = std::ranges::any_of(loading_, is_ahead);
  for (const Loading& loading : std::exchange(loading_, {})) Add(loading.order);
  pager_.Settle([] {});
  if (try_again) return;
  for (const PageOrder& order : std::exchange(urgent_, {})) answer(order, {}, failure);
}

}  // namespace sluice
