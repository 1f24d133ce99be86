// Finds keys in one sorted table, through the filters of Guo et al. (2014), section 4.3.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "Core/Store/StoreFiles.h"

namespace sluice {

struct TableEntry {
  Key key;
  uint64_t offset = 0;
  uint64_t stored_bytes = 0;  // The value and its checksum; 0 marks a deleted key.
};

// The partition and key-range filters, which read nothing.
inline bool InRange(const TableInfo& table, const Key& key) {
  return table.first_blocklet <= key.page && key.page <= table.last_blocklet &&
         table.first_key <= key && key <= table.last_key;
}

// Keeps the last index block it used, so nearby keys are quick to find. For one thread.
// Throws CorruptData for any part of the table that fails its checksum.
class TableReader {
 public:
  TableReader(StoreFiles& files, const TableInfo& table);

  [[nodiscard]] const TableInfo& table() const { return table_; }

  // MayHold asks the Bloom filter. It and Find need a key that is InRange.
  bool MayHold(const Key& key);
  std::optional<TableEntry> Find(const Key& key);

  // The entries of one of the table's blocks, in key order.
  std::vector<TableEntry> Entries(size_t block);

 private:
  struct Directory;
  struct Index;

  [[nodiscard]] std::shared_ptr<const Directory> LoadDirectory() const;
  [[nodiscard]] const BlockInfo* BlockOf(const Key& key) const;
  const Index& IndexOf(const BlockInfo& block);
  [[nodiscard]] std::shared_ptr<const Index> LoadIndex(const BlockInfo& block) const;
  [[nodiscard]] Bytes ReadCached(uint64_t offset, uint64_t bytes, uint64_t checksum) const;
  [[nodiscard]] Bytes ReadChecked(uint64_t offset, uint64_t bytes, uint64_t checksum) const;
  [[noreturn]] void Fail(const std::string& cause) const;

  StoreFiles& files_;
  TableInfo table_;
  std::shared_ptr<const Directory> directory_;
  const BlockInfo* indexed_block_ = nullptr;
  std::shared_ptr<const Index> index_;
};

}  // namespace sluice
