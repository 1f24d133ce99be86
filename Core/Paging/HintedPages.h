// Pages with prefetching hints: the four calls of Guo et al. (2014), section 3.3.
#pragma once

#include "Core/Paging/HintGraph.h"
#include "Core/Paging/Pager.h"

namespace sluice {

// A node of the hint graph. Particles that travel in different ways have different hints.
struct Place {
  Site site;
  uint64_t blocklet = 0;
  uint32_t zone = 0;
  int8_t direction = 1;
  bool is_steady = true;

  [[nodiscard]] PageList Pages() const {
    return site.PagesAt({.zone = zone, .blocklet = blocklet});
  }
  // The place that many steps later, if the field has it.
  [[nodiscard]] std::optional<Place> Moved(const Catalog& catalog, int step_change,
                                           uint64_t to_blocklet) const;
  void AddWishes(Basis basis, int distance, std::vector<Wish>& wishes) const;
};

// Thread-safe, but for Commit. The pager must outlive it.
class HintedPages {
 public:
  // Gives a number that is the same only for steps with the same contents.
  using VersionOf = std::function<uint64_t(uint32_t step)>;

  // The hints saved at `paths` are loaded when they are first needed.
  HintedPages(Pager& pager, VersionOf version_of, std::vector<std::string> paths,
              int64_t limit_bytes);

  // The pages, if they are in memory. Prefetches along the hints from there, breadth first and up
  // to `depth` moves away, leaving out branches that few particles have taken.
  PinnedPages Get(const Place& place, int depth);
  // See Pager::Put.
  bool Put(const Key& key, ByteView page) { return pager_.Put(key, page); }
  // These two take effect with Commit. A hint stays within its zone.
  void AddHint(const Place& from, const Place& to);
  void ResetHints(const Place& from) { graph_.Reset(NodeOf(from)); }

  // Returns the changes since the last call, for Save.
  HintChanges Commit() { return graph_.Commit(); }
  void Save(const HintChanges& changes) const;
  [[nodiscard]] int64_t bytes() const { return graph_.bytes(); }

 private:
  [[nodiscard]] uint64_t NodeOf(const Place& place) const;

  Pager& pager_;
  VersionOf version_of_;
  std::vector<std::string> paths_;
  std::once_flag loaded_;
  HintGraph graph_;
};

}  // namespace sluice
