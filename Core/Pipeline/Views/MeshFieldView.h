// A paged mesh, or its outer surface.
#pragma once

#include "Core/Mesh/MeshIndex.h"
#include "Core/Pipeline/Views/FieldView.h"

namespace sluice {

class MeshFieldView final : public FieldView {
 public:
  // Inside Job::Together. A mesh with no volumes is its own surface, and a large layered one shows
  // whole columns instead. A small box shows all its cells.
  MeshFieldView(std::shared_ptr<PagedField> field, const ShownRegion& region, bool shows_surface);

  [[nodiscard]] std::unique_ptr<FieldView> AtFinest(const ShownRegion& region) const override;
  [[nodiscard]] bool IsReduced() const override {
    return zone_ == kSurfaceZone || shows_whole_columns_;
  }
  [[nodiscard]] int64_t PointCount() const override;
  [[nodiscard]] std::string DescribePreview() const override {
    return shows_whole_columns_ ? "a preview, with one cell for each column"
                                : "a preview, the outer surface";
  }
  [[nodiscard]] std::optional<Grid> OnlyGrid() const override { return std::nullopt; }
  [[nodiscard]] vtkSmartPointer<vtkDataObject> NewOutput() const override;
  void Read(Job& job, PageSource& pages, uint32_t step, const Part& part,
            vtkDataObject* output) const override;

 private:
  [[nodiscard]] std::vector<uint64_t> PagesInBox(const MeshIndex& index) const;
  void CheckFits(const MeshIndex& index, uint32_t step, std::span<const uint64_t> pages,
                 std::span<const uint32_t> arrays) const;

  std::shared_ptr<PagedField> field_;
  std::shared_ptr<const MeshIndex> first_;  // Of the first step's cells.
  std::optional<Bounds> box_;
  uint32_t zone_ = kMeshZone;
  bool shows_whole_columns_ = false;
};

}  // namespace sluice
