// What a blocklet reader shows of its store: a region of the field, or of the preview.
#pragma once

#include <vtkDataSet.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkSmartPointer.h>

#include "Core/Blocklets/BlockletStore.h"
#include "Core/Blocklets/Preview.h"

namespace sluice {

class StoreView {
 public:
  // `region` is a VTK extent, for every zone, and unset if inverted throughout. A preview shows a
  // small region whole. Throws Error, naming Region.
  StoreView(std::shared_ptr<BlockletStore> store, const int* region, bool wants_preview);

  [[nodiscard]] bool IsReduced() const;
  [[nodiscard]] int64_t PointCount() const;
  [[nodiscard]] bool HasOneZone() const { return zones_.size() == 1; }
  // Of the kind that Read fills.
  [[nodiscard]] vtkSmartPointer<vtkDataObject> NewOutput() const;

  [[nodiscard]] const Grid& grid(uint32_t zone) const {
    return zones_[zone].preview ? zones_[zone].preview->grid() : store_->catalog().grid(zone);
  }
  // In the user's indices.
  [[nodiscard]] Box Extent(uint32_t zone) const {
    return Shifted(zones_[zone].points, grid(zone).first_index);
  }

  // The part of the view that is wanted: within an extent of the one zone, or a share of several.
  struct Part {
    Box extent;
    int piece = 0;
    int pieces = 1;
  };
  // Inside Job::Together. `pages` is the store, or a layer in front of it.
  void Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
            vtkDataObject* output) const;

 private:
  struct ZoneView {
    std::optional<Preview> preview;
    Box points;
  };
  struct Reading {
    uint32_t zone;
    Box points;
  };

  [[nodiscard]] std::vector<Reading> Plan(const Part& part) const;
  void ReadArray(Job& job, PageSource& pages, const ArrayAt& which, const Box& points,
                 vtkDataSet* output) const;
  [[nodiscard]] Box SamplesOf(uint32_t zone, Centering centering, const Box& points) const;
  void CheckFits(const std::vector<uint32_t>& arrays, const std::vector<Reading>& plan) const;

  std::shared_ptr<BlockletStore> store_;
  std::vector<ZoneView> zones_;
};

}  // namespace sluice
