// Finds the pages of any kind of zone by where they are, without reading them.
#pragma once

#include "Core/Paging/PageSource.h"

namespace sluice {

// The array that gives the heights of a layered zone at that step.
std::optional<uint32_t> HeightsOf(const PageSource& source, uint32_t step, uint32_t zone);

// The zones that hold the field. A mesh has one.
inline uint32_t ZonesOfField(const Catalog& catalog) {
  return catalog.IsMesh() ? 1 : catalog.ZoneCount();
}

// Call PagedField::PrepareToSearch first. Bounds here have all z in a layered zone.
struct PageSearch {
  const PageSource& source;
  uint32_t step;
  uint32_t zone;
  std::function<Bytes(const Key&)> read;  // For the nodes of a search tree.

  [[nodiscard]] Bounds ZoneBounds() const;

  // Visits, in no set order, the pages whose bounds pass `may_hold`. If a box passes, so must every
  // box that contains it. Of a mesh, only pages with traced cells count.
  void ForEachPage(const std::function<bool(const Bounds&)>& may_hold,
                   const std::function<void(uint64_t page, const Bounds&)>& visit) const;
};

// All of a zone's pages, ascending.
std::vector<uint64_t> AllPagesOf(const PageSource& source, uint32_t step, uint32_t zone);

}  // namespace sluice
