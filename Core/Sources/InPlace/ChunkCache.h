// Keeps the decoded chunks that pages are cut from, within a share of the budget.
#pragma once

#include <atomic>

#include "Core/Base/LruCache.h"
#include "Core/Sources/InPlace/LazyArray.h"

namespace sluice {

// Thread-safe, but for Reserve.
class ChunkCache {
 public:
  struct Values {
    std::unique_ptr<std::byte[]> data;
    int64_t bytes = 0;

    [[nodiscard]] int64_t Charge() const { return 256 + bytes; }
  };

  // Takes a third of the budget, or up to seven eighths if the arrays have large compressed
  // chunks. Returns how much.
  int64_t Reserve(int64_t budget_bytes, std::span<const LazyArray> arrays);

  // A tracer needs the chunks of two time steps at once. Other readers need only one's.
  void SetTracing(bool is_tracing) { is_tracing_ = is_tracing; }

  // Throws Error, with the budget that is enough, if the array's chunks would have to be decoded
  // again and again.
  void CheckRoomFor(const LazyArray& array, const std::string& path) const;

  // On a miss it makes room, and then has `fill` write the bytes. Of the calls that set `alone`,
  // only one fills at a time.
  std::shared_ptr<const Values> Get(const std::vector<int64_t>& key, int64_t bytes, bool alone,
                                    const std::function<void(std::byte*)>& fill);

  // A new number, with which one variable keeps its keys apart from the others'.
  int64_t NewSerial() { return serials_++; }

  // The most bytes held since the last call.
  int64_t TakePeak() { return chunks_.TakePeak(); }

 private:
  static constexpr int64_t kFirstCapacity = 16 * kMiB;

  LruCache<std::vector<int64_t>> chunks_{kFirstCapacity};
  std::mutex loading_;
  int64_t capacity_ = kFirstCapacity;
  int64_t budget_bytes_ = 0;
  int64_t enough_bytes_ = 0;  // The budget with which every array can be traced.
  std::atomic<bool> is_tracing_ = false;
  std::atomic<int64_t> serials_ = 0;
};

}  // namespace sluice
