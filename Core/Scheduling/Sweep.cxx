#include "Core/Scheduling/Sweep.h"

namespace sluice {
namespace {

// Bounds the memory of parked particles. With this many, the disk has plenty to do.
constexpr int64_t kMaxWaiting = 1 << 16;
constexpr int kIterationsPerExchange = 16;
constexpr int kIterationsPerPoll = 64;
constexpr std::chrono::microseconds kLongestWait(200);
// Less than this is not worth sending to another rank.
constexpr int64_t kLeastSurplus = 8;
constexpr double kLeastSecondsLeft = 2e-3;

}  // namespace

// The particles and pages that one thread holds.
struct Sweep::WorkerState {
  Batch& batch;
  std::span<const int64_t> fresh{};
  std::vector<WaitingRoom<Parked>::Ready> ready{};
  std::vector<std::shared_ptr<const PinnedPages>> in_use{};  // By particles just resumed.
  std::vector<Parked> parked{};
  Sampling sampling{};
  int since_exchange = 0;  // These two count iterations of the kernel.
  int since_poll = 0;
  int64_t seen_evictions = 0;
  int64_t retired = 0;
  double waited_seconds = 0;
};

Sweep::Sweep(Job& job, Pager& pager, const PageSet& page_set, std::span<const int64_t> order,
             Prefetcher* prefetcher)
    : job_(job),
      pager_(pager),
      order_(order),
      prefetcher_(prefetcher),
      claim_size_(
          std::clamp<int64_t>(std::ssize(order) / (int64_t{16} * job.team().size()), 4, 64)),
      pins_per_thread_(pager.Capacity(page_set) / (int64_t{4} * job.team().size())),
      room_(pager, page_set) {}

WorkSeconds Sweep::Work(int member, Batch& batch) {
  const Stopwatch clock;
  WorkerState worker{.batch = batch, .seen_evictions = pager_.evictions()};
  if (prefetcher_ != nullptr) worker.sampling.stride = prefetcher_->stride();
  try {
    while (!stopping_) {
      Refill(worker);
      if (batch.Empty()) {
        if (WaitForPages(member, worker)) continue;
        break;
      }
      const bool is_watched = prefetcher_ != nullptr && prefetcher_->IsWatching();
      worker.sampling.samples.clear();
      const Batch::Progress progress =
          batch.Run(worker.parked, is_watched ? &worker.sampling : nullptr);
      if (!worker.sampling.samples.empty()) prefetcher_->See(worker.sampling.samples);
      TakeStock(member, progress, worker);
    }
  } catch (...) {
    stopping_ = true;
    batch.End();
    throw;
  }
  batch.End();
  retired_ += worker.retired;
  return {clock.Seconds() - worker.waited_seconds, worker.waited_seconds};
}

void Sweep::Poll() {
  try {
    job_.SetProgress(static_cast<double>(retired_) / static_cast<double>(order_.size()));
    job_.Poll();
  } catch (...) {
    stopping_ = true;
    throw;
  }
}

std::vector<int64_t> Sweep::WithdrawSurplus(int64_t most) {
  const std::lock_guard lock(mutex_);
  const int64_t unserved =
      room_.CountUnserved() + std::max<int64_t>(std::ssize(order_) - next_fresh_, 0);
  const double seconds_left =
      clock_.Seconds() * static_cast<double>(unserved) / static_cast<double>(retired_ + kLanes);
  const int64_t count = std::min(most, unserved / 2);
  if (count < kLeastSurplus || seconds_left < kLeastSecondsLeft) return {};

  const std::span<const int64_t> fresh = TakeFresh(count);
  std::vector<int64_t> taken(fresh.begin(), fresh.end());
  // The stages that a parked particle has sampled are simply sampled again.
  for (const Parked& parked : room_.Withdraw(count - std::ssize(fresh)))
    taken.push_back(parked.particle);
  waiting_ = room_.size();
  return taken;
}

std::span<const int64_t> Sweep::TakeFresh(int64_t most) {
  if (!HasFresh()) return {};
  const int64_t first = std::min(next_fresh_.fetch_add(most), std::ssize(order_));
  return order_.subspan(first, std::min(most, std::ssize(order_) - first));
}

// For a thread with no particle to move. Returns false if none will come.
bool Sweep::WaitForPages(int member, WorkerState& worker) {
  worker.batch.window().Clear();
  const int64_t events = Exchange(worker);
  if (!worker.ready.empty()) return true;
  if (waiting_ == 0 && !HasFresh()) return false;
  const Stopwatch clock;
  if (member == 0) Poll();
  pager_.WaitForEvent(events, kLongestWait);
  worker.waited_seconds += clock.Seconds();
  return true;
}

// After a run of the kernel: trades particles with the waiting room, and polls, when either is due.
void Sweep::TakeStock(int member, const Batch::Progress& progress, WorkerState& worker) {
  worker.in_use.clear();
  worker.retired += progress.retired;
  ReleasePinsIfNeeded(worker);
  worker.since_exchange += progress.iterations;
  const bool has_news = !worker.parked.empty() || waiting_ > 0;
  const bool has_room = !worker.batch.Full() && worker.ready.empty() && progress.retired > 0;
  if (has_news && (has_room || worker.since_exchange >= kIterationsPerExchange ||
                   worker.parked.size() >= kLanes)) {
    Exchange(worker);
    worker.since_exchange = 0;
  }
  if ((worker.since_poll += progress.iterations) >= kIterationsPerPoll) {
    worker.since_poll = 0;
    retired_ += std::exchange(worker.retired, 0);
    if (member == 0) Poll();
  }
}

// Particles whose pages have arrived go first, which frees those pages soonest.
void Sweep::Refill(WorkerState& worker) {
  for (; !worker.batch.Full() && !worker.ready.empty(); worker.ready.pop_back()) {
    worker.batch.Resume(worker.ready.back().item);
    worker.in_use.push_back(std::move(worker.ready.back().pages));
  }
  while (!worker.batch.Full() && (!worker.fresh.empty() || ClaimFresh(worker))) {
    worker.batch.Add(worker.fresh.front());
    worker.fresh = worker.fresh.subspan(1);
  }
}

bool Sweep::ClaimFresh(WorkerState& worker) {
  if (waiting_ < kMaxWaiting) worker.fresh = TakeFresh(claim_size_);
  worker.batch.Expect(worker.fresh);
  return !worker.fresh.empty();
}

int64_t Sweep::Exchange(WorkerState& worker) {
  const std::lock_guard lock(mutex_);
  for (Parked& parked : worker.parked) {
    const PageRef ref = parked.ref;
    room_.Add(ref, std::move(parked));
  }
  worker.parked.clear();
  const int64_t events = room_.Update();
  while (worker.ready.size() < kLanes && room_.HasReady()) {
    worker.ready.push_back(room_.Take());
    worker.batch.Expect({&worker.ready.back().item.particle, 1});
  }
  starved_ = room_.starved();
  // The last one to go wakes the threads that are waiting with it.
  if (waiting_.exchange(room_.size()) > 0 && room_.size() == 0) pager_.Notify();
  return events;
}

// While nothing is being evicted, a thread may keep all it has pinned, and never visits the pager.
void Sweep::ReleasePinsIfNeeded(WorkerState& worker) {
  PageWindow& window = worker.batch.window();
  const bool is_contested = starved_ || pager_.evictions() != worker.seen_evictions;
  if (!window.IsCluttered() && !(is_contested && window.pinned() > pins_per_thread_)) return;
  window.Clear();
  worker.seen_evictions = pager_.evictions();
}

}  // namespace sluice
