// Changes held in memory, in key order, until they become a table.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "Core/Store/Key.h"

namespace sluice {

class MemTable {
 public:
  using Change = std::optional<Bytes>;  // Nothing stands for a deletion.

  [[nodiscard]] int64_t bytes() const { return bytes_; }

  void Set(const Key& key, Change change) {
    const auto [entry, added] = changes_.try_emplace(key);
    if (!added) bytes_ -= Weight(entry->second);
    bytes_ += Weight(change);
    entry->second = std::move(change);
  }

  // Null if the key was not changed.
  [[nodiscard]] const Change* Find(const Key& key) const {
    const auto found = changes_.find(key);
    return found == changes_.end() ? nullptr : &found->second;
  }

  std::map<Key, Change> Take() {
    bytes_ = 0;
    return std::exchange(changes_, {});
  }

 private:
  static int64_t Weight(const Change& change) { return 96 + (change ? std::ssize(*change) : 0); }

  std::map<Key, Change> changes_;
  int64_t bytes_ = 0;
};

}  // namespace sluice
