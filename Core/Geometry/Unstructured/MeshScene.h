// The mesh or meshes of one interval.
#pragma once

#include "Core/Geometry/Unstructured/Simplex.h"
#include "Core/Kernel/Location.h"
#include "Core/Mesh/PageTree.h"
#include "Core/Paging/PageSet.h"

namespace sluice {

// Two time steps with the same cells have one *side*, whose points may move. Otherwise each is a
// side of its own, and a particle has a place in both.
struct MeshScene {
  struct Side {
    std::shared_ptr<const MeshIndex> index;
    PageTree tree;
    Bounds bounds;
  };

  std::vector<Side> sides;
  bool moves = false;
  bool has_masked_cells = false;
  PageRef largest;

  [[nodiscard]] static int64_t Charge() { return 1; }
};

// Packs a particle's places into a Location: 48 bits for each side's, and 15 of its cells'
// checksum. By those, a place is known again in the next interval, where its mesh may be the other
// side or be gone. A place that is read is only a hint until it has been checked.
class MeshPlaces {
 public:
  explicit MeshPlaces(const PageSet& pages)
      : tags_{TagOf(*pages.facts[0]), TagOf(*pages.facts[1])} {}

  static bool AreTwo(const PageSet& pages) {
    return pages.facts[0]->outlines[kMeshZone].cells_step !=
           pages.facts[1]->outlines[kMeshZone].cells_step;
  }

  [[nodiscard]] Location Pack(const MeshPlace& first, const MeshPlace& second = {}) const {
    const uint64_t a = BitsOf(first);
    const uint64_t b = BitsOf(second);
    return {tags_[0] | tags_[1] << kTagBits,
            {static_cast<int32_t>(a), static_cast<int32_t>(b),
             static_cast<int32_t>(a >> 32 | b >> 32 << 16)}};
  }

  [[nodiscard]] MeshPlace Unpack(const Location& location, int side) const {
    for (const int slot : {side, 1 - side}) {
      if (!location.IsInCell() || (location.zone >> (kTagBits * slot) & kTagMask) != tags_[side])
        continue;
      const uint64_t high = static_cast<uint32_t>(location.cell[2]) >> (16 * slot) & 0xffff;
      const uint64_t bits = high << 32 | static_cast<uint32_t>(location.cell[slot]);
      if (bits >> 25 == kMaxMeshPages) continue;
      return {static_cast<uint32_t>(bits >> 25),
              static_cast<uint16_t>(bits >> 13 & (kMaxPageCells - 1)),
              static_cast<uint16_t>(bits & kMaxCellCorners)};
    }
    return {};
  }

 private:
  static constexpr int kTagBits = 15;
  static constexpr int32_t kTagMask = (1 << kTagBits) - 1;

  static int32_t TagOf(const StepFacts& facts) {
    return static_cast<int32_t>(facts.outlines[kMeshZone].cells_checksum & kTagMask);
  }
  static uint64_t BitsOf(const MeshPlace& place) {
    return uint64_t{place.page & kMaxMeshPages} << 25 | uint64_t{place.cell} << 13 | place.corner;
  }

  std::array<int32_t, 2> tags_;
};

}  // namespace sluice
