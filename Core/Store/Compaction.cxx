#include "Core/Store/Compaction.h"

#include "Core/Store/StoreWriter.h"

namespace sluice {
namespace {

constexpr uint64_t kBatchBytes = 8 * kMiB;

void CopyStep(Job& job, const StoreReader& from, uint32_t step, StoreWriter& to) {
  std::vector<Key> keys;
  uint64_t bytes = 0;
  const auto copy_batch = [&] {
    std::vector<Bytes> values(keys.size());
    from.GetMany(keys, [&](size_t at, ByteView value) { Append(values[at], value); });
    for (size_t at = 0; at < keys.size(); ++at) to.PutInOrder(keys[at], values[at]);
    keys.clear();
    bytes = 0;
    job.Poll();
  };
  from.ForEachKey(step, [&](const TableEntry& entry) {
    keys.push_back(entry.key);
    bytes += entry.stored_bytes + sizeof(TableEntry);
    if (bytes >= kBatchBytes) copy_batch();
  });
  copy_batch();
}

}  // namespace

void Compact(Job& job, FileSystem& files, const StorePaths& named) {
  StoreWriter writer(job, files, named, {WriteMode::kUpdate});
  if (writer.base() == nullptr)
    throw Error("Cannot compact ", Quoted(named.manifest()), ": no such store.");
  const StoreReader& base = *writer.base();
  const Manifest manifest = base.manifest();
  job.Together([&] {
    int turn = 0;
    for (const auto& [step, ref] : manifest.steps) {
      job.SetProgress(static_cast<double>(turn) / static_cast<double>(manifest.steps.size()));
      const bool mine = turn++ % job.ranks().size() == job.ranks().rank();
      const auto contents = base.Step(step);
      if (contents->tables.size() < 2 || contents->bulk_files > 0) continue;
      writer.DropBaseStep(step);
      writer.SetStepMetadata(step, contents->metadata);
      if (mine) CopyStep(job, base, step, writer);
    }
  });
  writer.Commit(job, manifest.metadata);
}

}  // namespace sluice
