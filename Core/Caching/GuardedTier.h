// A tier that costs nothing but time when it fails, and whose writes do not hold up its readers.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

#include "Core/Base/BusyClock.h"
#include "Core/Caching/Tier.h"

namespace sluice {

// Thread-safe. After a failed write it is only read, and after any other failure it is empty.
// Failures go to `complain`, and none is thrown.
class GuardedTier {
 public:
  // Counters and state that outlive the tier.
  struct Meter {
    std::atomic<int64_t> hits = 0;
    std::atomic<int64_t> writes = 0;
    BusyClock reading;
    BusyClock writing;
    Stopwatch clock;
    // After a slow failure, the tier stays closed until this time.
    std::atomic<double> rests_until = 0;
  };

  GuardedTier(const std::function<std::unique_ptr<Tier>()>& open, Tier::Complain complain,
              Meter& meter);
  GuardedTier(const GuardedTier&) = delete;
  GuardedTier& operator=(const GuardedTier&) = delete;
  // Finishes the writes.
  ~GuardedTier();

  [[nodiscard]] bool writable() const { return writable_; }
  [[nodiscard]] Meter& meter() const { return meter_; }

  // `found` may throw Error to refuse a blob, which counts as the tier's failure.
  void Get(std::span<const BlobId> ids, const Tier::Found& found);
  // Waits only while a few MiB are queued already.
  void Put(Blob blob);
  // Writes again a blob that is about to be evicted. Since that evicts others, it is done only in
  // proportion to the new blobs that are put, so a tier that never misses is never written.
  void Refresh(const BlobId& id, ByteView bytes);
  void Flush();

  // See Tier for these three. A tier that cannot be written grants every claim.
  std::vector<size_t> Claim(std::span<const BlobId> ids, uint64_t since = 0);
  uint64_t Mark();
  void Abandon(std::span<const BlobId> ids);

 private:
  void Queue(Blob blob);
  void RunWriter();
  void Write(const std::vector<Blob>& blobs);
  // Returns whether `action` succeeded.
  bool Try(const std::function<void()>& action);

  Tier::Complain complain_;
  Meter& meter_;
  std::unique_ptr<Tier> tier_;
  std::atomic<bool> readable_ = true;
  std::atomic<bool> writable_ = true;
  std::atomic<int64_t> refresh_allowance_ = 0;

  std::mutex mutex_;
  std::condition_variable queued_;
  std::condition_variable written_;
  std::deque<Blob> queue_;
  int64_t unwritten_bytes_ = 0;
  bool closing_ = false;
  std::thread writer_;
};

}  // namespace sluice
