// Pages with prefetching hints: the four calls of Guo et al. (2014), section 3.3.
#pragma once

#include "Core/Caching/HintGraph.h"
#include "Core/Paging/Pager.h"

namespace sluice {

// A node of the hint graph. Particles that travel in different ways have different hints.
struct HintNode {
  PageSet page_set;
  uint64_t page = 0;
  uint32_t zone = 0;
  int8_t direction = 1;
  bool is_steady = true;

  [[nodiscard]] PageList Pages() const { return page_set.PagesAt({.zone = zone, .page = page}); }
  // The node at `to_page`, `step_change` time steps later, if the field has it.
  [[nodiscard]] std::optional<HintNode> Moved(const Catalog& catalog, int step_change,
                                              uint64_t to_page) const;
  void AddRequests(Basis basis, int distance, std::vector<PrefetchRequest>& requests) const;
};

// Thread-safe, but for Commit. The pager must outlive it.
class HintedPages {
 public:
  // Gives a number that is the same only for steps with the same contents.
  using VersionOf = std::function<uint64_t(uint32_t step)>;

  // The hints saved at `paths` are loaded when they are first needed.
  HintedPages(Pager& pager, VersionOf version_of, std::vector<std::string> paths,
              int64_t limit_bytes);

  // Pins the node's pages, if they are in memory. Prefetches along the hints from there, breadth
  // first and up to `depth` moves away, leaving out branches that few particles have taken.
  PinnedPages Get(const HintNode& place, int depth);
  // See Pager::Put.
  bool Put(const Key& key, ByteView page) { return pager_.Put(key, page); }
  // These two take effect with Commit. A hint stays within its zone.
  void AddHint(const HintNode& from, const HintNode& to);
  void ResetHints(const HintNode& from) { graph_.Reset(NodeOf(from)); }

  // Returns the changes since the last call, for Save.
  HintChanges Commit() { return graph_.Commit(); }
  void Save(const HintChanges& changes) const;
  [[nodiscard]] int64_t bytes() const { return graph_.bytes(); }

 private:
  [[nodiscard]] uint64_t NodeOf(const HintNode& place) const;

  Pager& pager_;
  VersionOf version_of_;
  std::vector<std::string> paths_;
  std::once_flag loaded_;
  HintGraph graph_;
};

}  // namespace sluice
