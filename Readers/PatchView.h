// A region of a .patches data set at one level, or at the finest around a focus.
#pragma once

#include "Core/Pipeline/Views/FieldView.h"
#include "Core/Sources/Patches/PatchStore.h"

namespace sluice {

class PatchView final : public FieldView {
 public:
  // No `level` is the preview, and -1 the finest. `focus` has the points of each zone that are to
  // be at the finest level, or is empty. Throws Error, naming the property.
  PatchView(std::shared_ptr<PatchStore> store, const ShownRegion& region, std::optional<int> level,
            std::span<const Box> focus);

  [[nodiscard]] std::unique_ptr<FieldView> AtFinest(const ShownRegion& region) const override;
  [[nodiscard]] bool IsReduced() const override { return is_reduced_; }
  [[nodiscard]] int64_t PointCount() const override;
  [[nodiscard]] std::optional<Grid> OnlyGrid() const override;
  [[nodiscard]] vtkSmartPointer<vtkDataObject> NewOutput() const override;
  void Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
            vtkDataObject* output) const override;

 private:
  struct Brick {
    uint32_t zone = 0;
    int level = 0;
    Box points;  // In that level's indices.
  };

  [[nodiscard]] Grid GridOf(const Brick& brick) const {
    return Coarsen(store_->catalog().grid(brick.zone),
                   store_->pyramids()[brick.zone].Strides(brick.level));
  }
  [[nodiscard]] Grid ShownGridOf(const Brick& brick) const {
    return ShownGrid(store_->catalog(), brick.zone, GridOf(brick), brick.points);
  }
  [[nodiscard]] bool HasOneGrid() const { return !is_mixed_ && store_->pyramids().size() == 1; }
  void LayBricks(int level, const ShownRegion& region);
  void Focus(const Brick& coarse, const Box& focus, const Box& region);
  void ReadBrick(Job& job, uint32_t step, const Brick& brick, std::span<const uint32_t> arrays,
                 const Vec2& stage, vtkDataSet* output) const;
  [[nodiscard]] std::vector<Brick> Plan(const Part& part) const;
  void AddReports(uint32_t step, vtkFieldData* to) const;

  std::shared_ptr<PatchStore> store_;
  std::vector<Brick> bricks_;  // They share only faces.
  bool is_reduced_ = false;
  bool is_mixed_ = false;
};

}  // namespace sluice
