// One rank's part of the pooled memory: it reads and caches the pages that it owns, for any rank.
#pragma once

#include <deque>

#include "Core/Paging/Pager.h"
#include "Core/Parallel/RemoteCalls.h"

namespace sluice {

struct PageOrder {
  Caller caller;
  uint32_t position = 0;
  Key key;
  bool is_ahead = false;
};

// No call waits for a read, so one thread can serve all ranks. Not thread-safe.
class PageOwner {
 public:
  // Receives the page of an order, or else the reason why there is none.
  using Answer = std::function<void(const PageOrder&, ByteView page, const std::string& failure)>;

  PageOwner(std::shared_ptr<PageSource> source, const PageBudget& budget)
      : pager_(std::move(source), budget) {}

  [[nodiscard]] Pager& pager() { return pager_; }

  void Add(const PageOrder& order) { (order.is_ahead ? ahead_ : urgent_).push_back(order); }
  // Starts reads, urgent ones first, and answers the orders that are ready. Each order is answered
  // exactly once, even if reading fails.
  void Update(const Answer& answer);
  // Ends a job, once all its orders are answered.
  void Settle();

 private:
  struct Loading {
    PageOrder order;
    PinnedPages page;
  };

  void Admit(std::deque<PageOrder>& orders, size_t most_loading, const Answer& answer);
  void Send(const Loading& loaded, const Answer& answer) const;
  void Fail(const std::string& failure, const Answer& answer);

  Pager pager_;
  std::deque<PageOrder> urgent_;
  std::deque<PageOrder> ahead_;
  std::vector<Loading> loading_;
  int64_t seen_events_ = 0;
  std::string failure_;  // Of a read in this job. After a failure, nothing is prefetched.
};

}  // namespace sluice
