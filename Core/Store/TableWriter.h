// Writes one immutable sorted table.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "Core/Store/Layout.h"

namespace sluice {

class TableWriter {
 public:
  TableWriter(std::unique_ptr<WritableFile> file, FileId id);

  // Whether `key` may come next: the same step, a later key, and room in the directory.
  [[nodiscard]] bool Accepts(const Key& key) const;
  // No value marks the key as deleted.
  void Add(const Key& key, std::optional<ByteView> value);

  struct Finished {
    TableInfo info;
    std::unique_ptr<WritableFile> file;  // Complete, but not yet synced.
  };
  // Needs at least one key.
  Finished Finish() &&;

 private:
  void CloseBlock();
  void Emit(ByteView bytes);

  std::unique_ptr<WritableFile> file_;
  TableInfo info_;
  Bytes buffer_;
  std::vector<IndexRecord> records_;  // Of the open block.
  std::vector<BlockInfo> directory_;
  Bytes blooms_;
  Bytes indexes_;
};

}  // namespace sluice
