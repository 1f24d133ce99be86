// The blocklets that tracers see, where they differ from the source's: with a cell that closes a
// periodic axis, or with whole columns.
#pragma once

#include <memory>

#include "Core/Grid/Catalog.h"
#include "Core/Paging/PageTransform.h"

namespace sluice {

// A closed axis has its first layer of points again after its last. Its closing cell has the cell
// values of the one before it. The catalog must outlive it.
class Retiling {
 public:
  Retiling(const Catalog& catalog, const std::array<bool, 3>& closed, bool whole_columns);

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Tiling& tiling(uint32_t zone) const { return tilings_[zone]; }
  [[nodiscard]] bool IsClosed(int axis) const { return closed_[axis]; }
  [[nodiscard]] bool ChangesNothing() const { return changes_nothing_; }
  [[nodiscard]] std::string Signature() const;

  [[nodiscard]] bool HasPage(uint32_t zone, uint64_t page) const {
    return Contains(tiling(zone).Blocklets(), BoxAt(MortonIndex(page)));
  }
  [[nodiscard]] Box Page(const Key& page) const {
    return tiling(page.zone).Page(catalog_.arrays[page.array].centering, page.page);
  }
  // Appends the keys of the source's pages that make up one of these.
  void ListParts(const Key& page, std::vector<Key>& parts) const;
  // Takes them from the front of `parts`. The page lies there or in `scratch`.
  ByteView Assemble(const Key& page, std::span<const ByteView>& parts, Bytes& scratch) const;

 private:
  // Calls visit(source's blocklet, samples of the page, from the source's indices to the page's).
  template <class Visit>
  void ForEachPart(const Key& page, const Visit& visit) const;

  const Catalog& catalog_;
  std::array<bool, 3> closed_;
  bool whole_columns_;
  bool changes_nothing_ = true;
  std::vector<Tiling> tilings_;
};

// Frames that are the retiled pages themselves.
class RetilingTransform final : public PageTransform {
 public:
  explicit RetilingTransform(std::shared_ptr<const Retiling> retiling)
      : retiling_(std::move(retiling)) {}

  [[nodiscard]] std::string Signature() const override { return retiling_->Signature(); }
  [[nodiscard]] bool HasFrame(const Key& frame) const override {
    return retiling_->HasPage(frame.zone, frame.page);
  }
  [[nodiscard]] int64_t FrameBytes(const Key& frame) const override {
    return retiling_->Page(frame).Count() * retiling_->catalog().arrays[frame.array].TupleBytes();
  }
  void ListPages(const Key& frame, std::vector<Key>& pages) const override {
    retiling_->ListParts(frame, pages);
  }
  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override {
    Bytes scratch;
    std::ranges::copy(retiling_->Assemble(frame, pages, scratch), out);
  }

 private:
  std::shared_ptr<const Retiling> retiling_;
};

}  // namespace sluice
