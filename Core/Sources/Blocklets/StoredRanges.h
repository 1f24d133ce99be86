// How a store keeps the ranges of its pages or patches. docs/format.md describes each byte.
#pragma once

#include <map>
#include <mutex>

#include "Core/Grid/ArrayRanges.h"
#include "Core/Paging/PageLayout.h"
#include "Core/Paging/RangeIndex.h"
#include "Core/Store/StoreWriter.h"

namespace sluice {

// For a layered mesh, pass the array as it is at one level; see Catalog::AtOneLevel.
inline bool HasStoredRanges(const ArrayInfo& array) {
  return !array.IsCoordinates() && array.components <= 9;
}

// Gathers the ranges of one step's pages, and stores them in groups of consecutive pages.
class RangeWriter {
 public:
  // Says how many pages a group of a zone has.
  using GroupSize = std::function<int64_t(uint32_t zone, uint64_t group)>;

  RangeWriter(StoreWriter& store, GroupSize size_of)
      : store_(store), size_of_(std::move(size_of)) {}

  // Thread-safe. Together the ranks must add each page once.
  void Add(const Key& page, const ArrayRanges& ranges);
  // Inside Job::Together, while no thread is in Add. Files the groups that are whole, if many
  // groups are waiting.
  void FlushWholeGroups();
  // Collective. Files all the rest.
  void Finish(Job& job);

 private:
  // A record is a page's or a group's number, and then its ranges in doubles.
  struct Records {
    size_t limits = 0;  // In each.
    Bytes bytes;

    [[nodiscard]] int64_t Count() const { return std::ssize(bytes) / (8 + 8 * limits); }
  };
  using Put = void (StoreWriter::*)(const Key&, ByteView);

  void FileWholeGroups(Put put);
  void FileGroup(const Key& key, const Records& pages, Put put);

  StoreWriter& store_;
  GroupSize size_of_;
  std::mutex mutex_;
  std::map<Key, Records> waiting_;  // By the keys that they will be filed under.
  std::map<Key, Records> roots_;
};

// `value_of` reads a value of the store. Its failures, and values that are impossible, throw
// CorruptData when the index is used.
std::shared_ptr<const RangeIndex> ReadRanges(const ArrayAt& which, const ArrayInfo& array,
                                             int component, const std::string& path,
                                             std::function<Bytes(const Key&)> value_of);

}  // namespace sluice
