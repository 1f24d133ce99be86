#include "FieldFilters/DerivedView.h"

#include "Core/Pipeline/Views/MeshFieldView.h"
#include "Core/Pipeline/Views/ZonesView.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

class DerivedPreview final : public FieldView {
 public:
  DerivedPreview(const PagedHandle& input, std::shared_ptr<PagedField> field,
                 std::shared_ptr<const Derivation> derivation)
      : input_(input.shown.view),
        input_field_(input.field()),
        input_pages_(input.caches()->pages()),
        field_(std::move(field)),
        derivation_(std::move(derivation)) {}

  [[nodiscard]] std::unique_ptr<FieldView> AtFinest(const ShownRegion& region) const override {
    return std::make_unique<ZonesView>(field_, region, std::nullopt);
  }
  [[nodiscard]] bool IsReduced() const override { return true; }
  [[nodiscard]] int64_t PointCount() const override { return input_->PointCount(); }
  [[nodiscard]] std::optional<Grid> OnlyGrid() const override { return input_->OnlyGrid(); }
  [[nodiscard]] vtkSmartPointer<vtkDataObject> NewOutput() const override {
    return input_->NewOutput();
  }

  // A gradient needs the cells around a rank's own, which are cut off again.
  void Read(Job& job, PageSource& /*pages*/, uint32_t step, const Part& part,
            vtkDataObject* output) const override {
    Part wider = part;
    const auto grid = derivation_->IsPointwise() || part.extent.Empty() ? std::nullopt : OnlyGrid();
    if (grid) wider.extent = Intersection(WithMargin(part.extent), grid->Extent());
    input_->Read(job, *input_pages_, step, wider, output);
    AddToLeaves(job, *derivation_, output);
    if (wider.extent != part.extent) output->Crop(ToExtent(part.extent).data());
  }

 private:
  std::shared_ptr<const FieldView> input_;
  std::shared_ptr<PagedField> input_field_;  // Its view may only refer to it.
  std::shared_ptr<PageSource> input_pages_;
  std::shared_ptr<PagedField> field_;
  std::shared_ptr<const Derivation> derivation_;
};

}  // namespace

PagedHandle::Shown ShowDerived(const PagedHandle& input, const std::shared_ptr<PagedField>& field,
                               const std::shared_ptr<const Derivation>& derivation) {
  PagedHandle::Shown shown{.region = input.shown.region, .arrays = input.shown.arrays};
  if (!shown.arrays.empty()) {
    for (const auto& arrays : {derivation->Inputs(), derivation->Results()}) {
      for (const ArrayInfo& array : arrays) shown.arrays.push_back(array.name);
    }
  }
  const bool is_reduced = input.shown.view->IsReduced();
  if (field->catalog().IsMesh()) {
    shown.view = std::make_shared<MeshFieldView>(field, shown.region, is_reduced);
  } else if (is_reduced) {
    shown.view = std::make_shared<DerivedPreview>(input, field, derivation);
  } else {
    shown.view = std::make_shared<ZonesView>(field, shown.region, std::nullopt);
  }
  if (input.shown.true_view) shown.true_view = shown.view->AtFinest(shown.region);
  return shown;
}

}  // namespace sluice
