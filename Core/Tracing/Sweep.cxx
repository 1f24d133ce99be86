#include "Core/Tracing/Sweep.h"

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

// What one thread holds.
struct Sweep::Hand {
  Batch& batch;
  std::span<const int64_t> fresh{};
  std::vector<WaitingRoom<Parked>::Ready> ready{};
  std::vector<std::shared_ptr<const PinnedPages>> in_use{};  // By particles just resumed.
  std::vector<Parked> parked{};
  Watch watch{};
  int64_t seen_evictions = 0;
  int64_t retired = 0;
  double waited_seconds = 0;
};

Sweep::Sweep(Job& job, Pager& pager, const Site& site, std::span<const int64_t> order, Scout* scout)
    : job_(job),
      pager_(pager),
      order_(order),
      scout_(scout),
      claim_size_(
          std::clamp<int64_t>(std::ssize(order) / (int64_t{16} * job.team().size()), 4, 64)),
      pins_per_thread_(pager.Capacity(site) / (int64_t{4} * job.team().size())),
      room_(pager, site) {}

WorkSeconds Sweep::Work(int member, Batch& batch) {
  const Stopwatch clock;
  Hand hand{.batch = batch, .seen_evictions = pager_.evictions()};
  try {
    Loop(member, hand);
  } catch (...) {
    stopping_ = true;
    batch.End();
    throw;
  }
  batch.End();
  retired_ += hand.retired;
  return {clock.Seconds() - hand.waited_seconds, hand.waited_seconds};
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

void Sweep::Loop(int member, Hand& hand) {
  int since_exchange = 0;
  int since_poll = 0;
  while (!stopping_) {
    Refill(hand);
    if (hand.batch.Empty()) {
      hand.batch.window().Clear();
      const int64_t events = Exchange(hand);
      if (!hand.ready.empty()) continue;
      if (waiting_ == 0 && !HasFresh()) return;
      const Stopwatch clock;
      if (member == 0) Poll();
      pager_.WaitForEvent(events, kLongestWait);
      hand.waited_seconds += clock.Seconds();
      continue;
    }

    const Batch::Progress progress = RunBatch(hand);
    hand.in_use.clear();
    hand.retired += progress.retired;
    ReleasePinsIfNeeded(hand);
    since_exchange += progress.iterations;
    const bool has_news = !hand.parked.empty() || waiting_ > 0;
    const bool has_room = !hand.batch.Full() && hand.ready.empty() && progress.retired > 0;
    if (has_news &&
        (has_room || since_exchange >= kIterationsPerExchange || hand.parked.size() >= kLanes)) {
      Exchange(hand);
      since_exchange = 0;
    }
    if ((since_poll += progress.iterations) >= kIterationsPerPoll) {
      since_poll = 0;
      retired_ += std::exchange(hand.retired, 0);
      if (member == 0) Poll();
    }
  }
}

// Particles whose pages have arrived go first, which frees those pages soonest.
void Sweep::Refill(Hand& hand) {
  for (; !hand.batch.Full() && !hand.ready.empty(); hand.ready.pop_back()) {
    hand.batch.Resume(hand.ready.back().item);
    hand.in_use.push_back(std::move(hand.ready.back().pages));
  }
  while (!hand.batch.Full() && (!hand.fresh.empty() || ClaimFresh(hand))) {
    hand.batch.Add(hand.fresh.front());
    hand.fresh = hand.fresh.subspan(1);
  }
}

Batch::Progress Sweep::RunBatch(Hand& hand) {
  if (scout_ == nullptr || !scout_->IsWatching()) return hand.batch.Run(hand.parked, nullptr);
  hand.watch.stride = scout_->stride();
  hand.watch.sightings.clear();
  const Batch::Progress progress = hand.batch.Run(hand.parked, &hand.watch);
  if (!hand.watch.sightings.empty()) scout_->See(hand.watch.sightings);
  return progress;
}

bool Sweep::ClaimFresh(Hand& hand) {
  if (waiting_ < kMaxWaiting) hand.fresh = TakeFresh(claim_size_);
  return !hand.fresh.empty();
}

int64_t Sweep::Exchange(Hand& hand) {
  const std::lock_guard lock(mutex_);
  for (Parked& parked : hand.parked) {
    const Spot spot = parked.spot;
    room_.Add(spot, std::move(parked));
  }
  hand.parked.clear();
  const int64_t events = room_.Update();
  while (hand.ready.size() < kLanes && room_.HasReady()) hand.ready.push_back(room_.Take());
  starved_ = room_.starved();
  // The last one to go wakes the threads that are waiting with it.
  if (waiting_.exchange(room_.size()) > 0 && room_.size() == 0) pager_.Notify();
  return events;
}

// While nothing is being evicted, a thread may keep all it has pinned, and never visits the pager.
void Sweep::ReleasePinsIfNeeded(Hand& hand) {
  PageWindow& window = hand.batch.window();
  const bool is_contested = starved_ || pager_.evictions() != hand.seen_evictions;
  if (!window.IsCluttered() && !(is_contested && window.pinned() > pins_per_thread_)) return;
  window.Clear();
  hand.seen_evictions = pager_.evictions();
}

}  // namespace sluice
