// A part of space that particles start in and enter.
#pragma once

#include <optional>

#include "Core/Analyses/Facets.h"
#include "Core/Grid/BoxTree.h"

namespace sluice {

// The inside of a closed surface. Or, if the block lies in a plane of two axes, all that is above
// and below its polygons or closed lines. Thread-safe.
class Region {
 public:
  // Throws Error, naming Regions and `number`, if the block encloses nothing.
  Region(const FacetBlock& block, int64_t number);

  // Infinite along the axis across polygons.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] const Vec3& centre() const { return centre_; }

  [[nodiscard]] bool Has(const Vec3& point) const;
  // The fraction of the segment at which it enters the region. Nothing if it starts inside or does
  // not enter.
  [[nodiscard]] std::optional<double> EntryOf(const Vec3& from, const Vec3& to) const;

 private:
  // Moves a point off the surface, and off the lines through its corners, by a hair.
  [[nodiscard]] Vec3 Nudged(const Vec3& point) const;
  // The share of the way at which its line passes through the facet. Of two facets that share an
  // edge, a line through that edge passes through one.
  [[nodiscard]] std::optional<double> Crossing(const Facet& facet, const Vec3& from,
                                               const Vec3& way) const;
  void CheckClosed(const FacetBlock& block, int64_t number) const;

  std::vector<Facet> facets_;  // Lines, if it is made of polygons.
  int across_ = -1;
  Bounds bounds_;
  Vec3 centre_{};
  Vec3 size_{};
  BoxTree tree_;
};

}  // namespace sluice
