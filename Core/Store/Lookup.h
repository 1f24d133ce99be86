// Looks a batch of keys up in the tables of their steps, and reads their values.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "Core/Store/TableReader.h"

namespace sluice {

using ValueFound = std::function<void(size_t position, ByteView value)>;

// For one thread and one batch.
class Lookup {
 public:
  explicit Lookup(StoreFiles& files) : files_(files) {}

  // The newest of `tables`, which are oldest first, that has the key decides.
  void Add(size_t position, const Key& key, std::span<const TableInfo> tables);

  // Reads and checks the values of the keys that have one.
  void Read(const ValueFound& found);

 private:
  struct Hit {
    const TableInfo* table;
    TableEntry entry;
    size_t position;
  };

  TableReader& ReaderOf(const TableInfo& table);
  [[nodiscard]] std::vector<std::span<const Hit>> JoinNeighbours() const;
  void Deliver(const Hit& hit, ByteView stored, const ValueFound& found) const;

  StoreFiles& files_;
  std::map<FileId, TableReader> readers_;
  std::vector<Hit> hits_;
};

}  // namespace sluice
