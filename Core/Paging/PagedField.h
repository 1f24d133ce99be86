// A page source that a reader offers to tracers and writers, with all it knows about each step.
#pragma once

#include "Core/Base/BlobCache.h"
#include "Core/Grid/ArrayRanges.h"
#include "Core/Paging/PageSource.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// An array that belongs to a whole step rather than to its points or cells.
struct FieldValue {
  ArrayInfo info;
  Bytes tuples;
  bool is_text = false;
  std::vector<std::string> strings;  // In place of `tuples`.
};

class PagedField : public PageSource {
 public:
  // The file or URL, for messages.
  [[nodiscard]] virtual const std::string& name() const = 0;

  [[nodiscard]] virtual std::vector<FieldValue> FieldDataAt(uint32_t step) const = 0;

  // An array's ranges over all zones, before any lossy compression. Empty if they are not known.
  [[nodiscard]] virtual ArrayRanges RangesAt(uint32_t /*step*/, uint32_t /*array*/) const {
    return {};
  }
  [[nodiscard]] virtual ArrayRanges RangesOverTime(uint32_t /*array*/) const { return {}; }

  // A number that is equal, in any process, only for steps with the same pages. It reads nothing.
  [[nodiscard]] virtual uint64_t VersionOf(uint32_t step) const = 0;
  // The folder of its data, if prefetching hints may be kept there; else empty.
  [[nodiscard]] virtual std::string HintFolder() const = 0;
  // How many bytes showing one step of an array may put in a tier, besides the array's pages.
  [[nodiscard]] virtual int64_t PreviewBytes(uint32_t array) const = 0;

  // Whether the preview is cheap to read, however large the field is.
  [[nodiscard]] virtual bool HasCheapPreview() const { return true; }

  // The name of its format, and what else a user should know of it, a sentence each.
  [[nodiscard]] virtual std::string Format() const = 0;
  [[nodiscard]] virtual std::vector<std::string> Notes() const { return {}; }

  // Whether its files are no longer those that were opened, so that it cannot be read.
  [[nodiscard]] virtual bool HasChanged() const { return false; }

  // Collective. Before this call, curvilinear zones may lack their bounds and their search trees.
  virtual void PrepareToSearch(Job& /*job*/) {}
  // Why no tracer can take it, whichever array is chosen; else empty.
  [[nodiscard]] virtual std::string WhyUntraceable() const { return {}; }

  // Lets other programs write its files, until the next read.
  virtual void CloseFiles() {}

  // Call these two only while nothing is being read. ReserveMemory returns how much of the budget
  // the field takes for caches of its own, of which indexes need no more than `index_bytes`.
  virtual int64_t ReserveMemory(int64_t index_bytes, int64_t budget_bytes) = 0;
  virtual void CacheIndexesIn(std::shared_ptr<BlobCache> cache) = 0;
};

}  // namespace sluice
