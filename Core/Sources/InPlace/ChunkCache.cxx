#include "Core/Sources/InPlace/ChunkCache.h"

#include "Core/Base/Memory.h"

namespace sluice {
namespace {

// The rest is for pages.
int64_t MostForChunks(int64_t budget_bytes) { return budget_bytes / 8 * 7; }

int64_t BytesToRead(const ChunkLoad& load, int64_t step_bytes, bool is_tracing) {
  return step_bytes * (is_tracing && load.differs_by_step ? 2 : 1) + load.decoding_bytes;
}

}  // namespace

int64_t ChunkCache::Reserve(int64_t budget_bytes, std::span<const LazyArray> arrays) {
  const int64_t most = MostForChunks(budget_bytes);
  int64_t wanted = 0;
  int64_t needed = 0;
  int64_t decoding = 0;
  int64_t all_of_a_step = 0;
  for (const LazyArray& array : arrays) {
    const ChunkLoad& load = array.chunks;
    needed = std::max(needed, BytesToRead(load, load.needed_bytes, true));
    if (BytesToRead(load, load.needed_bytes, false) > most) continue;
    wanted = std::max(wanted, BytesToRead(load, load.wanted_bytes, true) - load.decoding_bytes);
    decoding = std::max(decoding, load.decoding_bytes);
    all_of_a_step += load.needed_bytes;
  }
  // An array is shown beside those that it is computed from, and shares their chunks.
  const int64_t share = std::clamp(std::max(wanted, all_of_a_step) + decoding,
                                   std::min(budget_bytes / 3, most), most);
  budget_bytes_ = budget_bytes;
  enough_bytes_ = (needed / 7 + 1) * 8;
  capacity_ = share - decoding;
  chunks_.SetCapacity(capacity_);
  chunks_.TakePeak();
  return share;
}

void ChunkCache::CheckRoomFor(const LazyArray& array, const std::string& path) const {
  const ChunkLoad& load = array.chunks;
  if (load.needed_bytes == 0 || budget_bytes_ == 0) return;
  const int64_t needed = BytesToRead(load, load.needed_bytes, is_tracing_);
  const bool is_in_budget = needed <= MostForChunks(budget_bytes_);
  if (is_in_budget && needed <= MemoryLimitBytes()) return;
  const auto mebibytes = [](int64_t bytes) { return (bytes + kMiB - 1) / kMiB; };
  throw Error(
      "The ", Describe(array.info), " of ", Quoted(path), " is in compressed chunks of up to ",
      mebibytes(load.decoding_bytes), " MiB, which can only be decoded whole. ",
      is_in_budget ? Text("That takes ", mebibytes(needed),
                          " MiB, more than this process may have. Give it more memory")
                   : Text("Raise MemoryBudget to at least ", mebibytes(enough_bytes_), " MiB"),
      ", or give the file smaller chunks with nccopy -c or h5repack -l.");
}

std::shared_ptr<const ChunkCache::Values> ChunkCache::Get(
    const std::vector<int64_t>& key, int64_t bytes, bool alone,
    const std::function<void(std::byte*)>& fill) {
  if (auto kept = chunks_.Find<Values>(key)) return kept;
  std::unique_lock lock(loading_, std::defer_lock);
  if (alone) lock.lock();
  return chunks_.Get<Values>(key, [&] {
    chunks_.SetCapacity(std::max<int64_t>(capacity_ - bytes, 0));
    chunks_.SetCapacity(capacity_);
    // Left unset, it takes no memory until the library has freed its compressed copy.
    auto loaded =
        std::make_shared<Values>(Values{std::make_unique_for_overwrite<std::byte[]>(bytes), bytes});
    fill(loaded->data.get());
    return loaded;
  });
}

}  // namespace sluice
