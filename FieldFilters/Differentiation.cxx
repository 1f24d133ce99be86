#include "FieldFilters/Differentiation.h"

#include <vtkPointData.h>

#include "Core/Grid/Masks.h"
#include "Core/Pipeline/BlockTree.h"
#include "Core/Pipeline/LeafArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Sources/InMemory/PieceSource.h"
#include "Core/Sources/PageValues.h"
#include "FieldFilters/GhostLayers.h"
#include "FieldFilters/Leaves.h"
#include "FieldFilters/MeshGradient.h"
#include "FieldFilters/PieceGradient.h"

namespace sluice {
namespace {

// The pages of one data set, whose points are filed under its only step.
class LeafPages final : public PieceSource {
 public:
  using PieceSource::PieceSource;

  [[nodiscard]] std::shared_ptr<const StepFacts> FactsAt(uint32_t step) const override {
    auto facts = std::make_shared<StepFacts>(*PieceSource::FactsAt(step));
    facts->outlines = {{.points_step = 0}};
    return facts;
  }
};

Bytes FrameOf(PageSource& source, const PageTransform& transform, const Key& frame) {
  std::vector<Key> keys;
  transform.ListPages(frame, keys);
  std::vector<Bytes> pages(keys.size());
  source.Read(keys, [&](size_t at, ByteView page) { Append(pages[at], page); });
  Bytes out(transform.FrameBytes(frame));
  transform.Fill(frame, std::vector<ByteView>(pages.begin(), pages.end()), out.data());
  return out;
}

class Differentiation final : public Derivation {
 public:
  Differentiation(const Catalog& catalog, const GradientOptions& options)
      : array_(options.array.In(catalog.arrays, "ScalarArray")),
        input_(catalog.arrays[array_]),
        conventions_(catalog.conventions) {
    for (const auto& [part, name] : options.parts)
      CheckResultName(
          products_.emplace_back(catalog.AtOneLevel(input_), part, name, conventions_).result(),
          conventions_);
  }

  [[nodiscard]] std::string Signature() const override {
    std::string all;
    for (const GradientProduct& product : products_) all += product.Signature();
    return all;
  }
  [[nodiscard]] std::vector<ArrayInfo> Inputs() const override { return {input_}; }
  [[nodiscard]] std::vector<ArrayInfo> Results() const override {
    std::vector<ArrayInfo> results;
    for (const GradientProduct& product : products_) results.push_back(product.result());
    return results;
  }
  [[nodiscard]] bool IsPointwise() const override { return false; }

  [[nodiscard]] std::vector<DerivedArray> OfPages(const PageSource& source) const override {
    std::vector<DerivedArray> arrays;
    for (const GradientProduct& product : products_)
      arrays.push_back(
          {(source.catalog().IsMesh() ? GradientInMesh : GradientInBoxes)(source, array_, product),
           {array_}});
    return arrays;
  }

  // All are computed before any is added, since one may replace the input.
  void AddTo(Job& job, vtkDataSet* leaf) const override {
    const Arrays arrays = OfGrid(job, leaf);
    for (size_t at = 0; at < arrays.size(); ++at)
      AttachToDataSet(leaf, products_[at].result(), arrays[at]);
  }

  void AddToPieces(Job& job, vtkDataObject* data) const override {
    AddGhostLayers(job, data);
    std::vector<MeshPiece> pieces;
    job.Together([&] {
      for (const Leaf& leaf : LeavesOf(data)) {
        if (!HasInputs(leaf.data)) continue;
        if (IsStructured(leaf.data)) {
          AddTo(job, leaf.data);
          continue;
        }
        uint64_t block = 0;
        for (const BlockName& level : leaf.path) block = Mix(block + level.index + 1);
        const auto given = ArrayOfLeaf(leaf.data, input_, false);
        const ByteView tuples(DataOf(given), given->GetNumberOfTuples() * input_.TupleBytes());
        pieces.push_back(
            {leaf.data, block, ToDoubles(input_, tuples, MissingValues(conventions_.fill_values))});
      }
    });
    const auto slopes = SlopesInPieces(job, pieces, input_, conventions_.IsGeographic());
    job.Together([&] {
      for (size_t at = 0; at < pieces.size(); ++at) AddToMesh(pieces[at], slopes[at]);
    });
  }

 private:
  using Arrays = std::vector<vtkSmartPointer<vtkDataArray>>;

  // It is cut into pages, ghost layers and all, so that it has the values that a store would.
  [[nodiscard]] Arrays OfGrid(Job& job, vtkDataSet* leaf) const {
    Catalog catalog{{{GridOf(leaf)}}, {32, 32, 8}, {input_}, {}, conventions_};
    catalog.arrays[0].absent_from.clear();
    for (const Centering centering : {Centering::kPoints, Centering::kCells}) {
      for (const ArrayInfo& array : NumericArraysOf(leaf, centering)) {
        if (IsMask(array) || array.name == conventions_.vertical)
          IncludeArray(array, catalog.arrays);
      }
    }
    if (catalog.grid(0).HasPagedPoints())
      catalog.arrays.push_back({"", Centering::kPoints, ScalarType::kFloat64, 3});
    const Box points = catalog.grid(0).PointBox();
    Piece piece{0, points, points};
    Arrays held;
    for (const ArrayInfo& array : catalog.arrays)
      piece.arrays.push_back(DataOf(held.emplace_back(ArrayOfLeaf(leaf, array, false))));
    const auto alone = SingleProcess();
    LeafPages source(*alone, catalog);
    source.exchange().Hold(0, {piece});
    const Box samples = catalog.grid(0).Samples(input_.centering, points);
    const std::vector<uint64_t> pages = MortonCodes(catalog.tiling(0).Blocklets());
    Arrays results;
    for (const GradientProduct& product : products_) {
      std::byte* out = DataOf(results.emplace_back(NewArray(product.result(), samples.Count())));
      const auto transform = GradientInBoxes(source, 0, product);
      job.ForEach(std::ssize(pages), [&](int64_t at) {
        CopyBox(catalog.tiling(0).Owned(input_.centering, pages[at]), product.result().TupleBytes(),
                FrameOf(source, *transform, {.page = pages[at]}).data(),
                catalog.tiling(0).Page(input_.centering, pages[at]), out, samples);
      });
    }
    return results;
  }

  void AddToMesh(const MeshPiece& piece, const std::vector<Vec3>& found) const {
    const LeafPlaces places(piece.mesh, input_.centering);
    for (const GradientProduct& product : products_) {
      std::vector<Vec3> slopes = found;
      const auto array = NewArray(product.result(), places.size());
      FromDoubles(product.From(places.Run(0, places.size()), piece.values, slopes),
                  product.result().type, DataOf(array));
      AttachToDataSet(piece.mesh, product.result(), array);
    }
  }

  uint32_t array_;
  ArrayInfo input_;
  Conventions conventions_;
  std::vector<GradientProduct> products_;
};

}  // namespace

std::shared_ptr<const Derivation> NewDifferentiation(const Catalog& catalog,
                                                     const GradientOptions& options) {
  return std::make_shared<Differentiation>(catalog, options);
}

}  // namespace sluice
