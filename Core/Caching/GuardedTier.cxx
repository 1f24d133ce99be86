#include "Core/Caching/GuardedTier.h"

#include <numeric>

namespace sluice {
namespace {

constexpr int64_t kMaxUnwrittenBytes = 8 * kMiB;
// Others wait for a local tier's lock while a batch is written.
constexpr int64_t kBatchBytes = kMiB / 2;
// A tier that hangs must not hold up every frame of an animation.
constexpr double kSlowFailureSeconds = 0.25;
constexpr double kRestSeconds = 300;

int64_t Charge(const Blob& blob) { return std::ssize(*blob.bytes) + 128; }

}  // namespace

GuardedTier::GuardedTier(const std::function<std::unique_ptr<Tier>()>& open,
                         Tier::Complain complain, Meter& meter)
    : complain_(std::move(complain)), meter_(meter) {
  readable_ = writable_ = meter.clock.Seconds() >= meter.rests_until && Try([&] {
                            tier_ = open();
                            writer_ = std::thread(&GuardedTier::RunWriter, this);
                          });
}

GuardedTier::~GuardedTier() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  queued_.notify_one();
  if (writer_.joinable()) writer_.join();
}

void GuardedTier::Get(std::span<const BlobId> ids, const Tier::Found& found) {
  if (!readable_) return;
  const BusyClock::Span busy(meter_.reading);
  if (!Try([&] { tier_->Get(ids, found); })) readable_ = writable_ = false;
}

void GuardedTier::Put(Blob blob) {
  refresh_allowance_ += std::ssize(*blob.bytes);
  Queue(std::move(blob));
}

void GuardedTier::Refresh(const BlobId& id, ByteView bytes) {
  if (refresh_allowance_ < std::ssize(bytes)) return;
  refresh_allowance_ -= std::ssize(bytes);
  Queue({id, std::make_shared<Bytes>(bytes.begin(), bytes.end())});
}

void GuardedTier::Flush() {
  std::unique_lock lock(mutex_);
  written_.wait(lock, [&] { return unwritten_bytes_ == 0; });
}

std::vector<size_t> GuardedTier::Claim(std::span<const BlobId> ids, uint64_t since) {
  std::vector<size_t> claimed;
  if (writable_ && Try([&] { claimed = tier_->Claim(ids, since); })) return claimed;
  writable_ = false;
  claimed.resize(ids.size());
  std::iota(claimed.begin(), claimed.end(), 0);
  return claimed;
}

uint64_t GuardedTier::Mark() {
  uint64_t mark = 0;
  if (readable_) Try([&] { mark = tier_->Mark(); });
  return mark;
}

// If this fails, other readers only wait a little longer for the claims to expire.
void GuardedTier::Abandon(std::span<const BlobId> ids) {
  if (readable_ && !Try([&] { tier_->Abandon(ids); })) readable_ = writable_ = false;
}

void GuardedTier::Queue(Blob blob) {
  if (!readable_) return;
  std::unique_lock lock(mutex_);
  written_.wait(lock, [&] { return unwritten_bytes_ < kMaxUnwrittenBytes; });
  queue_.push_back(std::move(blob));
  unwritten_bytes_ += Charge(queue_.back());
  lock.unlock();
  queued_.notify_one();
}

void GuardedTier::RunWriter() {
  std::unique_lock lock(mutex_);
  for (;;) {
    queued_.wait(lock, [&] { return closing_ || !queue_.empty(); });
    if (queue_.empty()) return;
    std::vector<Blob> batch;
    int64_t bytes = 0;
    for (; !queue_.empty() && bytes < kBatchBytes; queue_.pop_front()) {
      bytes += Charge(queue_.front());
      batch.push_back(std::move(queue_.front()));
    }
    lock.unlock();
    Write(batch);
    batch.clear();
    lock.lock();
    unwritten_bytes_ -= bytes;
    written_.notify_all();
  }
}

void GuardedTier::Write(const std::vector<Blob>& blobs) {
  const BusyClock::Span busy(meter_.writing);
  if (writable_ && Try([&] { tier_->Put(blobs); })) {
    meter_.writes += std::ssize(blobs);
    return;
  }
  writable_ = false;
  std::vector<BlobId> ids;
  for (const Blob& blob : blobs) ids.push_back(blob.id);
  Abandon(ids);
}

bool GuardedTier::Try(const std::function<void()>& action) {
  const Stopwatch clock;
  try {
    action();
    return true;
  } catch (const std::exception& failure) {
    complain_(failure.what());
    if (clock.Seconds() > kSlowFailureSeconds)
      meter_.rests_until = meter_.clock.Seconds() + kRestSeconds;
    return false;
  }
}

}  // namespace sluice
