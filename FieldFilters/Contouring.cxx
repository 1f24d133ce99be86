#include "FieldFilters/Contouring.h"

#include "Core/Sources/BoxLayout.h"
#include "Core/Sources/Derived/MeshMargin.h"
#include "Core/Sources/Derived/SeamlessValues.h"

namespace sluice {
namespace {

// Finds the pages of one zone whose points may have one of the values between them. Those of a cell
// array take their values from neighbouring pages too.
class PageFinder {
 public:
  PageFinder(const FieldInput& input, const ContourRequest& request, uint32_t zone,
             const RangeIndex& index)
      : input_(input),
        request_(request),
        zone_(zone),
        has_margin_(input.catalog().arrays[request.array].centering == Centering::kCells),
        ranges_(index),
        neighbours_(input.source()) {}

  void AddTo(PageKeys& pages) {
    for (const PageRange& group : ranges_.groups()) {
      input_.job().Poll();
      if (!MayHoldValue(group)) continue;
      for (const uint64_t page : PagesOf(group.number)) {
        if (Holds(RangeAround(page))) pages.push_back({input_.step(), zone_, request_.array, page});
      }
    }
  }

 private:
  [[nodiscard]] bool Holds(const PageRange& range) const {
    const auto value = std::ranges::upper_bound(request_.values, range.low);
    return value != request_.values.end() && *value <= range.high;
  }

  [[nodiscard]] bool MayHoldValue(PageRange group) const {
    if (has_margin_ && input_.catalog().IsMesh()) return true;
    ForEachIndex(has_margin_ ? WithMargin(BoxAt(MortonIndex(group.number))) : Box(),
                 [&](const Index3& at) {
                   if (std::ranges::min(at) >= 0) group.Include(ranges_.OfGroup(MortonCode(at)));
                 });
    return Holds(group);
  }

  [[nodiscard]] std::vector<uint64_t> PagesOf(uint64_t group) const {
    if (!input_.catalog().IsMesh())
      return MortonCodes(BlockletsOfGroup(input_.catalog().tiling(zone_), group));
    const auto index = input_.source().MeshAt(input_.step(), zone_);
    std::vector<uint64_t> pages;
    for (uint64_t page = group << kGroupBits;
         page >> kGroupBits == group && page < index->pages.size(); ++page) {
      if (index->pages[page].traced_cells > 0) pages.push_back(page);
    }
    return pages;
  }

  PageRange RangeAround(uint64_t page) {
    PageRange range = ranges_.OfPage(page);
    if (!has_margin_ || range.low > range.high) return range;
    const std::vector<uint64_t> around =
        input_.catalog().IsMesh()
            ? neighbours_.Around({input_.step(), zone_, 0, page})
            : MortonCodes(Intersection(WithMargin(BoxAt(MortonIndex(page))),
                                       input_.catalog().tiling(zone_).Blocklets()));
    for (const uint64_t other : around) range.Include(ranges_.OfPage(other));
    return range;
  }

  const FieldInput& input_;
  const ContourRequest& request_;
  uint32_t zone_;
  bool has_margin_;
  RangeLookup ranges_;
  NeighbourPages neighbours_;
};

}  // namespace

void Contour(FieldInput& input, ContourRequest request, std::span<const uint32_t> arrays,
             vtkPolyData* output) {
  const Catalog& catalog = input.catalog();
  const ArrayInfo& array = catalog.arrays[request.array];
  const int components = catalog.AtOneLevel(array).components;
  if (components == 1) request.component = 0;
  if (request.component < kMagnitude || request.component >= components) {
    throw Error("Component is ", request.component, ", but the ", Describe(array),
                " has the components 0 to ", components - 1, ". -1 is the magnitude.");
  }
  if (!std::ranges::all_of(request.values, [](double value) { return std::isfinite(value); }))
    throw Error("Isosurfaces must be finite.");
  std::ranges::sort(request.values);
  request.values.erase(std::unique(request.values.begin(), request.values.end()),
                       request.values.end());

  input.job().BeginStage(0, 0.3);
  const RangesByZone ranges =
      request.values.empty() ? RangesByZone() : input.RangesOf(request.array, request.component);
  PageKeys pages;
  const PageTransform* means = nullptr;
  input.Together([&] {
    for (const auto& [zone, index] : ranges) PageFinder(input, request, zone, *index).AddTo(pages);
    if (array.centering == Centering::kCells)
      means = input.pager().Adopt(PlainMeans(input.source(), request.array, request.component));
  });
  const auto source = [&](const Key& page) {
    return means != nullptr ? PageId{page, means}
                            : input.PageOf(page.zone, request.array, page.page);
  };
  const auto scalars = [&](const PageCells&, ByteView page) {
    if (means != nullptr) return ToVector<double>(page);
    std::vector<double> values = ValuesOfPage(catalog, array, page);
    KeepComponent(components, request.component, values);
    return values;
  };
  CutPages(input, std::move(pages), {source, scalars, request.values}, arrays, output);
}

}  // namespace sluice
