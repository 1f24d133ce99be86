// A paged mesh, or its outer surface.
#pragma once

#include "Core/Mesh/MeshIndex.h"
#include "Readers/FieldView.h"

namespace sluice {

class MeshFieldView final : public FieldView {
 public:
  // Inside Job::Together. A mesh with no volumes is its own surface, and a large layered one shows
  // whole columns instead. Throws Error, naming Region, if that is set.
  MeshFieldView(std::shared_ptr<PagedField> field, const int* region, bool shows_surface);

  [[nodiscard]] std::unique_ptr<FieldView> AtFinest(const int* region) const override;
  [[nodiscard]] bool IsReduced() const override {
    return zone_ == kSurfaceZone || shows_whole_columns_;
  }
  [[nodiscard]] int64_t PointCount() const override;
  [[nodiscard]] std::optional<Grid> OnlyGrid() const override { return std::nullopt; }
  [[nodiscard]] vtkSmartPointer<vtkDataObject> NewOutput() const override;
  void Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
            vtkDataObject* output) const override;

 private:
  void CheckFits(const MeshIndex& index, uint32_t step, std::pair<uint64_t, uint64_t> run) const;

  std::shared_ptr<PagedField> field_;
  std::shared_ptr<const MeshIndex> first_;  // Of the first step's cells.
  uint32_t zone_;
  bool shows_whole_columns_ = false;
};

}  // namespace sluice
