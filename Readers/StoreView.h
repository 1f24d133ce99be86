// What a blocklet reader shows of its store: a region of the field, or of the preview.
#pragma once

#include <vtkDataSet.h>

#include "Core/Blocklets/BlockletStore.h"
#include "Core/Blocklets/Preview.h"

namespace sluice {

class StoreView {
 public:
  // `region` is a VTK extent, unset if inverted throughout. A preview shows a small region whole.
  // Throws Error, naming Region.
  StoreView(std::shared_ptr<BlockletStore> store, const int* region, bool wants_preview);

  [[nodiscard]] bool IsReduced() const { return preview_.has_value(); }
  [[nodiscard]] const Grid& grid() const {
    return preview_ ? preview_->grid() : store_->catalog().grid;
  }
  // In the user's indices.
  [[nodiscard]] Box Extent() const { return Shifted(points_, grid().first_index); }

  // Inside Job::Together. Fills `output` with the part of the view within `extent`.
  // `pages` is the store, or a layer in front of it.
  void Read(Job& job, PageSource& pages, uint32_t step, const Box& extent,
            vtkDataSet* output) const;

 private:
  [[nodiscard]] Box SamplesOf(Centering centering, const Box& points) const;
  void CheckFits(const std::vector<uint32_t>& arrays, const Box& points) const;

  std::shared_ptr<BlockletStore> store_;
  std::optional<Preview> preview_;
  Box points_;
};

}  // namespace sluice
