// A region of each zone of a field, or of its preview.
#pragma once

#include "Core/Grid/ArrayRanges.h"
#include "Core/Pipeline/Views/FieldView.h"
#include "Core/Sources/Blocklets/Preview.h"
#include "Core/Sources/ReadBox.h"

namespace sluice {

struct PreviewSource {
  std::vector<Index3> points;  // For each zone; its own size if it needs no preview.
  // Reads one array's whole preview.
  std::function<Bytes(const ArrayAt&, const Preview&)> read;
};

class ZonesView final : public FieldView {
 public:
  // Without `previews`, or for a small region, it shows the field itself.
  ZonesView(std::shared_ptr<PagedField> field, const ShownRegion& region,
            std::optional<PreviewSource> previews);

  [[nodiscard]] std::unique_ptr<FieldView> AtFinest(const ShownRegion& region) const override {
    return std::make_unique<ZonesView>(field_, region, std::nullopt);
  }
  [[nodiscard]] bool IsReduced() const override;
  [[nodiscard]] int64_t PointCount() const override;
  [[nodiscard]] std::optional<Grid> OnlyGrid() const override;
  [[nodiscard]] vtkSmartPointer<vtkDataObject> NewOutput() const override;
  void Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
            vtkDataObject* output) const override;

 private:
  struct ZoneView {
    std::optional<Preview> preview;
    Box points;
  };
  struct Reading {
    uint32_t zone;
    Box points;
  };

  [[nodiscard]] bool HasOneZone() const { return zones_.size() == 1; }
  [[nodiscard]] const Grid& grid(uint32_t zone) const {
    return zones_[zone].preview ? zones_[zone].preview->grid() : field_->catalog().grid(zone);
  }
  [[nodiscard]] bool IsLayered(uint32_t zone) const {
    return sluice::IsLayered(field_->catalog(), zone);
  }
  [[nodiscard]] Grid ShownGrid(uint32_t zone, const Box& points) const {
    return sluice::ShownGrid(field_->catalog(), zone, grid(zone), points);
  }
  [[nodiscard]] std::vector<Reading> Plan(const Part& part) const;
  void ReadArray(Job& job, PageSource& pages, const ArrayAt& which, const Box& points,
                 vtkDataSet* output) const;

  std::shared_ptr<PagedField> field_;
  std::optional<PreviewSource> previews_;
  std::vector<ZoneView> zones_;
};

}  // namespace sluice
