#include "FieldFilters/Calculation.h"

#include <vtkPointData.h>

#include "Core/Base/Words.h"
#include "Core/Pipeline/LeafArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Sources/PageCells.h"
#include "FieldFilters/Formula.h"
#include "FieldFilters/Leaves.h"

namespace sluice {
namespace {

// In a layered mesh, the result has levels if anything that it is made from has.
int LevelsOf(const Catalog& catalog, const FormulaText& text) {
  const auto has_levels = [&](uint32_t array) {
    return catalog.AtOneLevel(catalog.arrays[array]).components < catalog.arrays[array].components;
  };
  return text.UsesCoordinates() || std::ranges::any_of(text.inputs, has_levels)
             ? catalog.MeshLevels()
             : 1;
}

class CalculatedPages final : public ArrayTransform {
 public:
  CalculatedPages(const PageSource& source, ArrayInfo result, std::string signature,
                  std::shared_ptr<const Formula> formula)
      : ArrayTransform(source, std::move(result), std::move(signature)),
        formula_(std::move(formula)) {}

  void ListPages(const Key& frame, std::vector<Key>& pages) const override {
    if (formula_->text().UsesCoordinates()) PageCells::List(source_, frame, Detail(), pages);
    for (const uint32_t array : formula_->text().inputs)
      pages.push_back({frame.step, frame.zone, array, frame.page});
  }

  void Fill(const Key& frame, std::span<const ByteView> pages, std::byte* out) const override {
    const FormulaText& text = formula_->text();
    const MissingValues missing(catalog().conventions.fill_values);
    const size_t count = FrameBytes(frame) / (formula_->components() * SizeOf(result().type));
    PageViews views(pages);
    std::vector<Vec3> places;
    if (text.UsesCoordinates())
      places = PageCells(source_, frame, Detail(), views).PlacesOf(text.centering);
    std::vector<Formula::Input> inputs;
    for (const uint32_t array : text.inputs) {
      const ArrayInfo sample = catalog().AtOneLevel(catalog().arrays[array]);
      const int repeats =
          LevelsOf(catalog(), text) * sample.components / catalog().arrays[array].components;
      inputs.push_back({ToDoubles(sample, views.Take(), missing),
                        static_cast<size_t>(sample.components), static_cast<size_t>(repeats)});
    }
    FromDoubles(formula_->Evaluate(count, inputs, places), result().type, out);
  }

 private:
  [[nodiscard]] PageCells::Detail Detail() const {
    const bool needs_cells = catalog().IsMesh() && result().centering == Centering::kCells;
    return needs_cells ? PageCells::Detail::kCells : PageCells::Detail::kPoints;
  }

  std::shared_ptr<const Formula> formula_;
};

class NoCalculation final : public Derivation {
 public:
  [[nodiscard]] std::string Signature() const override { return {}; }
  [[nodiscard]] std::vector<ArrayInfo> Inputs() const override { return {}; }
  [[nodiscard]] std::vector<ArrayInfo> Results() const override { return {}; }
  [[nodiscard]] bool IsPointwise() const override { return true; }
  [[nodiscard]] std::vector<DerivedArray> OfPages(const PageSource& /*source*/) const override {
    return {};
  }
  void AddTo(Job& /*job*/, vtkDataSet* /*leaf*/) const override {}
};

class Calculation final : public Derivation {
 public:
  Calculation(const Catalog& catalog, const CalculationOptions& options)
      : formula_(std::make_shared<Formula>(options.function, catalog, options.centering,
                                           options.replacement)),
        options_(options),
        conventions_(catalog.conventions),
        result_{options.result_name, formula_->text().centering, options.type,
                formula_->components() * LevelsOf(catalog, formula_->text())} {
    result_.roles = formula_->components() == 3 ? kActiveVectors : kActiveScalars;
    CheckResultName(result_, conventions_);
    for (const uint32_t array : formula_->text().inputs) inputs_.push_back(catalog.arrays[array]);
  }

  [[nodiscard]] std::string Signature() const override {
    return Text(Describe(result_), " ", NameOf(result_.type), " ", options_.replacement, " ",
                options_.function);
  }
  [[nodiscard]] std::vector<ArrayInfo> Inputs() const override { return inputs_; }
  [[nodiscard]] std::vector<ArrayInfo> Results() const override { return {result_}; }
  [[nodiscard]] bool IsPointwise() const override { return true; }

  // Only a result of doubles is sure to be finite: a float may overflow where the double did not.
  [[nodiscard]] std::vector<DerivedArray> OfPages(const PageSource& source) const override {
    return {{std::make_shared<CalculatedPages>(source, result_, Signature(), formula_),
             formula_->text().inputs, true,
             std::isfinite(options_.replacement) && result_.type == ScalarType::kFloat64}};
  }

  void AddTo(Job& job, vtkDataSet* leaf) const override {
    constexpr int64_t kRun = 4096;
    vtkDataArray* heights = conventions_.vertical.empty()
                                ? nullptr
                                : leaf->GetPointData()->GetArray(conventions_.vertical.c_str());
    const LeafPlaces places(
        leaf, result_.centering,
        heights != nullptr && heights->GetNumberOfComponents() == 1 ? heights : nullptr);
    const MissingValues missing(conventions_.fill_values);
    std::vector<vtkSmartPointer<vtkDataArray>> arrays;
    for (const ArrayInfo& input : inputs_) arrays.push_back(ArrayOfLeaf(leaf, input, false));
    const auto values = NewArray(result_, places.size());
    job.ForEach((places.size() + kRun - 1) / kRun, [&](int64_t run) {
      const int64_t first = run * kRun;
      const int64_t count = std::min(kRun, places.size() - first);
      std::vector<Formula::Input> inputs;
      for (const ArrayInfo& input : inputs_) {
        const ByteView tuples(DataOf(arrays[inputs.size()]) + first * input.TupleBytes(),
                              count * input.TupleBytes());
        inputs.push_back(
            {ToDoubles(input, tuples, missing), static_cast<size_t>(input.components)});
      }
      FromDoubles(
          formula_->Evaluate(count, inputs,
                             places.Run(first, formula_->text().UsesCoordinates() ? count : 0)),
          result_.type, DataOf(values) + first * result_.TupleBytes());
    });
    // A tracer takes the active vectors of points before those of cells.
    if (result_.roles == kActiveVectors) leaf->GetPointData()->SetActiveVectors(nullptr);
    AttachToDataSet(leaf, result_, values);
  }

 private:
  std::shared_ptr<const Formula> formula_;
  CalculationOptions options_;
  Conventions conventions_;
  ArrayInfo result_;
  std::vector<ArrayInfo> inputs_;
};

}  // namespace

std::shared_ptr<const Derivation> NewCalculation(const Catalog& catalog,
                                                 const CalculationOptions& options) {
  if (Trimmed(options.function).empty()) return std::make_shared<NoCalculation>();
  return std::make_shared<Calculation>(catalog, options);
}

}  // namespace sluice
