// A region of a .patches data set at one level, or at the finest around a focus.
#pragma once

#include "Core/Sources/Patches/PatchStore.h"
#include "Readers/FieldView.h"

namespace sluice {

class PatchView final : public FieldView {
 public:
  // No `level` is the preview, and -1 the finest. Throws Error, naming the property.
  PatchView(std::shared_ptr<PatchStore> store, const int* region, std::optional<int> level,
            const std::optional<Bounds>& focus);

  [[nodiscard]] std::unique_ptr<FieldView> AtFinest(const int* region) const override;
  [[nodiscard]] bool IsReduced() const override { return is_reduced_; }
  [[nodiscard]] int64_t PointCount() const override;
  [[nodiscard]] std::optional<Grid> OnlyGrid() const override;
  [[nodiscard]] vtkSmartPointer<vtkDataObject> NewOutput() const override;
  void Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
            vtkDataObject* output) const override;

 private:
  struct Brick {
    int level = 0;
    Box points;  // In that level's indices.
  };

  [[nodiscard]] Grid GridAt(int level) const {
    return Coarsen(store_->catalog().grid(0), store_->pyramid().Strides(level));
  }
  [[nodiscard]] Brick BrickAt(int level, const Box& region) const;
  void Focus(const Bounds& focus, const Box& region);
  [[nodiscard]] std::vector<Brick> Plan(const Part& part) const;
  void AddReports(uint32_t step, vtkFieldData* to) const;

  std::shared_ptr<PatchStore> store_;
  std::vector<Brick> bricks_;  // They share only faces.
  bool is_reduced_ = false;
  bool is_mixed_ = false;
};

}  // namespace sluice
