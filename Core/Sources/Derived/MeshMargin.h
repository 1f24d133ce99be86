// A page of a mesh, with the cells of other pages that meet it.
#pragma once

#include "Core/Base/LruCache.h"
#include "Core/Mesh/MeshIndex.h"
#include "Core/Sources/PageCells.h"

namespace sluice {

// Thread-safe. The source must outlive it.
class NeighbourPages {
 public:
  explicit NeighbourPages(const PageSource& source) : source_(source) {}

  enum class Blocks : uint8_t { kOwn, kAll };
  // The pages of kMeshZone whose bounds touch those of a page of either zone, ascending.
  [[nodiscard]] std::vector<uint64_t> Around(const Key& page, Blocks blocks = Blocks::kOwn) const;

 private:
  const PageSource& source_;
  mutable LruCache<std::array<uint64_t, 2>> trees_{3};
};

// Cells are joined where their points have equal coordinates, so the pieces that the mesh was
// written from leave no seams.
class MeshMargin {
 public:
  // Appends the keys that the constructor takes the pages of.
  static void List(const PageSource& source, const Key& page, std::span<const uint64_t> around,
                   uint32_t array, std::vector<Key>& keys);

  // `around` is from NeighbourPages.
  MeshMargin(const PageSource& source, const Key& page, std::span<const uint64_t> around,
             uint32_t array, std::span<const ByteView> pages);

  struct Part {
    PageCells cells;
    std::vector<double> values;  // See ValuesOfPage.
  };
  [[nodiscard]] const Part& own() const { return parts_[own_]; }

  // A corner of a cell, and a point of the page itself that is there.
  struct Contact {
    uint32_t corner;
    uint32_t own_point;
  };
  using Visit = std::function<void(const Part&, const PageCell&, std::span<const Contact>)>;
  // For the cells with that role that meet the page. All pages see their cells in the same order.
  void ForEachCell(uint8_t role, const Visit& visit) const;

  // Leaves one value of each tuple; see KeepComponent.
  void KeepComponent(int component) {
    for (Part& part : parts_)
      sluice::KeepComponent(static_cast<int>(width_), component, part.values);
    width_ = 1;
  }

  // For each of the page's points, the plain mean of a cell array's values that are not missing.
  [[nodiscard]] std::vector<double> MeansAtPoints() const;

 private:
  std::vector<Part> parts_;
  size_t own_ = 0;
  size_t width_;
};

}  // namespace sluice
