// The files of a store, and the records in them. docs/format.md describes each byte.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "Core/Base/SealedFile.h"
#include "Core/Store/Key.h"

namespace sluice {

// All of Sluice's data sets are stores. They share the manifest, the step files and the commit.
struct StoreKind {
  SealedFormat manifest;
  std::string_view extension;
  std::string_view bulk_ending;  // The ending of the data files that are not tables.
};

inline constexpr StoreKind kBlockletKind{{"SLUICEBK", 2, "Sluice blocklet store"}, "blocklets", ""};
inline constexpr StoreKind kParticleKind{
    {"SLUICELP", 2, "Sluice particle data set"}, "lodparticles", ".h5part"};

inline constexpr StoreKind kPatchKind{
    {"SLUICEPH", 2, "Sluice patch hierarchy"}, "patches", ".levels"};
inline constexpr SealedFormat kStepFormat{"SLUICEST", 1, "Sluice step file"};
inline constexpr SealedFormat kTableFormat{"SLUICETB", 1, "Sluice table"};

inline constexpr uint32_t kMaxKeysPerBlock = 1024;
inline constexpr uint32_t kMaxBlocksPerTable = 1024;
inline constexpr uint32_t kMaxBulkFiles = 1 << 20;
inline constexpr uint64_t kMaxValueBytes = 1024 * kMiB;

// Unique to an immutable file, across all stores.
struct FileId {
  uint64_t commit = 0;
  uint32_t rank = 0;
  uint32_t serial = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): a false alarm on defaulted comparisons.
  auto operator<=>(const FileId&) const = default;
};

constexpr uint64_t HashOf(const FileId& id) {
  return Mix(Mix(id.commit) + (uint64_t{id.rank} << 32 | id.serial));
}

struct TableInfo {
  FileId file;
  uint64_t file_bytes = 0;
  uint64_t first_blocklet = 0;
  uint64_t last_blocklet = 0;
  Key first_key;
  Key last_key;
  uint32_t blocks = 0;
  uint64_t directory_checksum = 0;
};

// One entry of a table's directory: a run of keys of one zone and array.
struct BlockInfo {
  uint32_t zone = 0;
  uint32_t array = 0;
  uint64_t first_blocklet = 0;
  uint64_t values_offset = 0;
  uint64_t bloom_offset = 0;
  uint64_t bloom_checksum = 0;
  uint64_t index_offset = 0;
  uint64_t index_checksum = 0;
  uint32_t index_bytes = 0;
  uint32_t keys = 0;
};
static_assert(sizeof(BlockInfo) == 64);

// One key of an index block, before compression.
struct IndexRecord {
  uint64_t blocklet_gap = 0;  // From the previous key, or from the block's first blocklet.
  uint64_t stored_bytes = 0;  // The value and its checksum; 0 marks a deleted key.
};

inline uint64_t ValueChecksum(ByteView value, const FileId& table, const Key& key) {
  return Checksum(value, HashOf(table) ^ HashOf(key));
}

struct StepContents {
  std::vector<TableInfo> tables;  // Oldest first.
  std::string metadata;
  uint64_t bulk_commit = 0;
  uint32_t bulk_files = 0;

  [[nodiscard]] int64_t Charge() const {
    return 256 + std::ssize(tables) * int64_t{sizeof(TableInfo)} + std::ssize(metadata);
  }
};

struct StepRef {
  FileId file;
  uint64_t checksum = 0;
};

struct Manifest {
  uint64_t commit = 0;
  std::map<uint32_t, StepRef> steps;
  std::string metadata;
  std::string checkpoint_key;
};

// Sealed files. The decoders throw Error, naming `path`, for anything but a whole file.
Bytes EncodeManifest(const StoreKind& kind, const Manifest& manifest);
Manifest DecodeManifest(const StoreKind& kind, ByteView sealed, const std::string& path);
Bytes EncodeStep(const StepContents& contents);
StepContents DecodeStep(uint32_t step, ByteView sealed, const std::string& path);
uint64_t SealChecksum(ByteView sealed);

// Every name in the folder is made from numbers, so no manifest can point outside it.
class StorePaths {
 public:
  // "run.blocklets" keeps its data in "run_blocklets".
  StorePaths(std::string manifest, const StoreKind& kind);

  // The same kind of store at another path.
  [[nodiscard]] StorePaths At(std::string manifest) const { return {std::move(manifest), *kind_}; }
  [[nodiscard]] const StoreKind& kind() const { return *kind_; }
  [[nodiscard]] const std::string& manifest() const { return manifest_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] std::string Parent() const;
  [[nodiscard]] std::string Table(const FileId& id) const;
  [[nodiscard]] std::string Step(const FileId& id) const;
  [[nodiscard]] std::string Bulk(uint64_t commit, uint32_t step, uint32_t file) const;
  // A copy of a commit's manifest, which its readers keep locked.
  [[nodiscard]] std::string Snapshot(uint64_t commit) const;
  [[nodiscard]] std::string PendingManifest(uint64_t commit) const;
  // The manifest of a write that was not finished, as of its last checkpoint.
  [[nodiscard]] std::string Draft() const { return Inside("draft"); }
  [[nodiscard]] std::string WriterLock() const;
  [[nodiscard]] std::string Inside(const std::string& name) const { return folder_ + "/" + name; }

  // The commit that wrote the file called `name`; nothing if it is not a file of ours.
  [[nodiscard]] std::optional<uint64_t> CommitOf(const std::string& name) const;

 private:
  std::string manifest_;
  const StoreKind* kind_;
  std::string folder_;
};

}  // namespace sluice
