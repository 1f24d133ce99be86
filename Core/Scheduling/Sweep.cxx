#include "Core/Scheduling/Sweep.h"

namespace sluice {
namespace {

// Bounds the memory of parked particles. With this many, the disk has plenty to do.
constexpr int64_t kMaxWaiting = 1 << 16;
constexpr int kIterationsPerExchange = 16;
constexpr int kIterationsPerPoll = 16;  // Another rank may be waiting for a page of this one.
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
  std::vector<int64_t> seen_evictions{};  // By channel.
  int64_t retired = 0;
  double waited_seconds = 0;
};

Sweep::Sweep(Job& job, std::span<const Channel> channels, std::span<const int64_t> order,
             Prefetcher* prefetcher)
    : job_(job),
      channels_(channels),
      order_(order),
      prefetcher_(prefetcher),
      claim_size_(
          std::clamp<int64_t>(std::ssize(order) / (int64_t{16} * job.team().size()), 4, 64)) {
  for (const Channel& channel : channels) {
    const int64_t sharers = std::ranges::count(channels, channel.pager, &Channel::pager);
    pins_per_thread_.push_back(channel.pager->Capacity(channel.pages) /
                               (4 * sharers * job.team().size()));
    rooms_.emplace_back(*channel.pager, channel.pages);
  }
}

WorkSeconds Sweep::Work(int member, Batch& batch) {
  const Stopwatch clock;
  WorkerState worker{.batch = batch};
  for (const Channel& channel : channels_)
    worker.seen_evictions.push_back(channel.pager->evictions());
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
  int64_t unserved = std::max<int64_t>(std::ssize(order_) - next_fresh_, 0);
  for (const WaitingRoom<Parked>& room : rooms_) unserved += room.CountUnserved();
  const double seconds_left =
      clock_.Seconds() * static_cast<double>(unserved) / static_cast<double>(retired_ + kLanes);
  const int64_t count = std::min(most, unserved / 2);
  if (count < kLeastSurplus || seconds_left < kLeastSecondsLeft) return {};

  const std::span<const int64_t> fresh = TakeFresh(count);
  std::vector<int64_t> taken(fresh.begin(), fresh.end());
  // The stages that a parked particle has sampled are simply sampled again.
  for (WaitingRoom<Parked>& room : rooms_) {
    for (const Parked& parked : room.Withdraw(count - std::ssize(taken)))
      taken.push_back(parked.particle);
  }
  waiting_ = CountWaiting();
  return taken;
}

std::span<const int64_t> Sweep::TakeFresh(int64_t most) {
  if (!HasFresh()) return {};
  const int64_t first = std::min(next_fresh_.fetch_add(most), std::ssize(order_));
  return order_.subspan(first, std::min(most, std::ssize(order_) - first));
}

// For a thread with no particle to move. Returns false if none will come.
bool Sweep::WaitForPages(int member, WorkerState& worker) {
  worker.batch.ClearWindows();
  const auto [pager, events] = Exchange(worker);
  if (!worker.ready.empty()) return true;
  if (waiting_ == 0 && !HasFresh()) return false;
  const Stopwatch clock;
  if (member == 0) Poll();
  pager->WaitForEvent(events, kLongestWait);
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

std::pair<Pager*, int64_t> Sweep::Exchange(WorkerState& worker) {
  const std::lock_guard lock(mutex_);
  for (Parked& parked : worker.parked) {
    const PageRef ref = parked.ref;
    WaitingRoom<Parked>& room = rooms_[parked.channel];
    room.Add(ref, std::move(parked));
  }
  worker.parked.clear();
  std::pair<Pager*, int64_t> awaited;
  bool is_starved = false;
  for (size_t channel = 0; channel < rooms_.size(); ++channel) {
    WaitingRoom<Parked>& room = rooms_[channel];
    const int64_t events = room.Update();
    while (worker.ready.size() < kLanes && room.HasReady()) {
      worker.ready.push_back(room.Take());
      worker.batch.Expect({&worker.ready.back().item.particle, 1});
    }
    is_starved |= room.starved();
    if (channel == 0 || room.size() > 0) awaited = {channels_[channel].pager, events};
  }
  starved_ = is_starved;
  // The last one to go wakes the threads that are waiting with it.
  const int64_t waiting = CountWaiting();
  if (waiting_.exchange(waiting) > 0 && waiting == 0) channels_[0].pager->Notify();
  return awaited;
}

// While nothing is being evicted, a thread may keep all it has pinned, and never visits the pager.
void Sweep::ReleasePinsIfNeeded(WorkerState& worker) {
  for (size_t channel = 0; channel < channels_.size(); ++channel) {
    PageWindow& window = worker.batch.window(channel);
    const int64_t evictions = channels_[channel].pager->evictions();
    const bool is_contested = starved_ || evictions != worker.seen_evictions[channel];
    if (!window.IsCluttered() && !(is_contested && window.pinned() > pins_per_thread_[channel]))
      continue;
    window.Clear();
    worker.seen_evictions[channel] = evictions;
  }
}

int64_t Sweep::CountWaiting() const {
  int64_t count = 0;
  for (const WaitingRoom<Parked>& room : rooms_) count += room.size();
  return count;
}

}  // namespace sluice
