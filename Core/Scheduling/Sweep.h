// Shares the particles of one interval among a rank's threads.
#pragma once

#include <atomic>
#include <mutex>

#include "Core/Paging/WaitingRoom.h"
#include "Core/Parallel/Job.h"
#include "Core/Scheduling/Prefetcher.h"

namespace sluice {

struct WorkSeconds {
  double integrating = 0;
  double waiting = 0;
};

// A particle that misses is parked on its page while the thread goes on with others, so a thread
// waits only when none can move.
class Sweep {
 public:
  // `order` lists the particles that move, in the order in which to start them. `prefetcher` may be
  // null.
  Sweep(Job& job, std::span<const Channel> channels, std::span<const int64_t> order,
        Prefetcher* prefetcher);

  // Called by each thread, with its own batch, until nothing is left for it to do.
  WorkSeconds Work(int member, Batch& batch);
  // Reports progress and serves other ranks, on the job's own thread.
  void Poll();

  // Takes out up to `most` particles that no thread holds and no read is under way for. It leaves
  // half of them, and takes none if this rank will soon be done.
  std::vector<int64_t> WithdrawSurplus(int64_t most);

 private:
  struct WorkerState;

  [[nodiscard]] bool HasFresh() const { return next_fresh_ < std::ssize(order_); }
  std::span<const int64_t> TakeFresh(int64_t most);
  bool WaitForPages(int member, WorkerState& worker);
  void Refill(WorkerState& worker);
  void TakeStock(int member, const Batch::Progress& progress, WorkerState& worker);
  bool ClaimFresh(WorkerState& worker);
  // Returns a pager that some particle waits for, and the count of its events.
  std::pair<Pager*, int64_t> Exchange(WorkerState& worker);
  void ReleasePinsIfNeeded(WorkerState& worker);
  [[nodiscard]] int64_t CountWaiting() const;

  Job& job_;
  std::span<const Channel> channels_;
  std::span<const int64_t> order_;
  Prefetcher* prefetcher_;
  Stopwatch clock_;
  int64_t claim_size_;
  std::vector<int64_t> pins_per_thread_;  // By channel, as are the rooms.

  std::mutex mutex_;
  std::deque<WaitingRoom<Parked>> rooms_;
  // Copies of the rooms' state, for looking without the lock.
  std::atomic<int64_t> waiting_ = 0;
  std::atomic<bool> starved_ = false;
  std::atomic<bool> stopping_ = false;
  alignas(64) std::atomic<int64_t> next_fresh_ = 0;
  std::atomic<int64_t> retired_ = 0;
};

}  // namespace sluice
