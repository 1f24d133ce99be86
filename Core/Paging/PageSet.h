// Which pages are needed together.
#pragma once

#include <bit>
#include <memory>
#include <optional>

#include "Core/Paging/PageCache.h"
#include "Core/Paging/StepFacts.h"

namespace sluice {

// A part of a zone, which has a page of each array; or a node of the zone's search tree.
struct PageRef {
  static constexpr int kAllPages = -1;
  static constexpr int kOnlyPoints = 0;
  // Between time steps with different meshes. The halves of `page` name a page of each, or kNoPage.
  static constexpr int kTwoMeshes = -2;

  uint32_t zone = 0;
  int level = kAllPages;  // Above 0 for a node.
  uint64_t page = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): a false alarm on defaulted comparisons.
  auto operator<=>(const PageRef&) const = default;

  static PageRef InTwoMeshes(uint32_t first, uint32_t second) {
    return {0, kTwoMeshes, first | uint64_t{second} << 32};
  }
};

// Each kind of page has a slot for each of two time steps. The second is empty if one page serves
// both.
inline constexpr int kValuesSlot = 0;
inline constexpr int kHeightsSlot = 2;
inline constexpr int kCellsSlot = 2;   // A mesh has no heights.
inline constexpr int kOuterSlot = 2;   // Nor has a grid that is cubic in time.
inline constexpr int kPointsSlot = 4;  // Also for the nodes of a search tree.
inline constexpr int kSlots = 6;

using Frames = std::array<const std::byte*, kSlots>;

class PageList {
 public:
  PageList() = default;
  explicit PageList(const PageId& only) { Set(0, only); }

  void Set(int slot, const PageId& id) {
    ids_[slot] = id;
    filled_ |= 1U << slot;
  }

  // Calls visit(slot, id).
  template <class Visit>
  void ForEach(const Visit& visit) const {
    for (unsigned rest = filled_; rest != 0; rest &= rest - 1) {
      visit(std::countr_zero(rest), ids_[std::countr_zero(rest)]);
    }
  }

 private:
  std::array<PageId, kSlots> ids_;
  unsigned filled_ = 0;
};

// The arrays that are needed at every PageRef, at one or two time steps.
struct PageSet {
  struct Array {
    uint32_t number = 0;
    const PageTransform* transform = nullptr;
  };

  std::array<uint32_t, 2> time_steps{};  // Equal if one is enough.
  Array values;
  std::optional<Array> heights;
  std::optional<Array> points;
  std::array<std::shared_ptr<const StepFacts>, 2> facts;  // Needed with points.
  // Where the most memory is needed, if that is not at page 0 of each zone.
  std::optional<PageRef> largest;
  // Further time steps of the values, for a cubic in time.
  int outer_count = 0;
  std::array<uint32_t, 2> outer_steps{};

  [[nodiscard]] PageList PagesAt(const PageRef& ref) const;
};

}  // namespace sluice
