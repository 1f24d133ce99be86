#include "FieldFilters/CutSurface.h"

#include "Core/Base/Memory.h"
#include "Core/Grid/Interpolation.h"
#include "FieldFilters/SurfaceParts.h"

namespace sluice {
namespace {

class PageCutter {
 public:
  PageCutter(FieldInput& input, const CutRule& rule, std::span<const uint32_t> arrays)
      : input_(input), rule_(rule), arrays_(arrays) {}

  // Drops the pages that no level passes through.
  void Sift(PageKeys& pages) const {
    std::vector<uint8_t> is_cut(pages.size());
    StreamPages(
        input_.job(), input_.pager(), std::ssize(pages),
        [&](int64_t at, std::vector<PageId>& ids) {
          List(pages[at], PageCells::Detail::kPoints, ids);
        },
        [&](int64_t at, std::span<const ByteView> read) {
          PageViews views(read);
          const PageCells cells(input_.source(), pages[at], PageCells::Detail::kPoints, views);
          PageRange range;
          for (const double value : rule_.scalars(cells, {})) range.Include({0, value, value});
          is_cut[at] = range.low < rule_.levels[0] && range.high >= rule_.levels[0] ? 1 : 0;
        });
    std::erase_if(pages, [&](const Key& page) { return is_cut[&page - pages.data()] == 0; });
  }

  [[nodiscard]] std::vector<SurfacePart> Cut(const PageKeys& pages) const {
    std::vector<SurfacePart> parts(pages.size());
    // Joining them takes as much again.
    std::atomic<int64_t> room = FreeMemoryBytes() / 3;
    const auto list = [&](int64_t at, std::vector<PageId>& ids) {
      List(pages[at], PageCells::Detail::kCells, ids);
      for (const uint32_t array : arrays_) {
        if (input_.catalog().arrays[array].IsIn(pages[at].zone))
          ids.push_back(input_.PageOf(pages[at].zone, array, pages[at].page));
      }
    };
    StreamPages(input_.job(), input_.pager(), std::ssize(pages), list,
                [&](int64_t at, std::span<const ByteView> read) {
                  parts[at] = CutOne(pages[at], PageViews(read));
                  if ((room -= parts[at].ByteCount()) < 0)
                    throw Error(
                        "The surface takes more memory than this process has left. Choose fewer "
                        "Arrays, or use more nodes.");
                });
    return parts;
  }

 private:
  void List(const Key& page, PageCells::Detail detail, std::vector<PageId>& ids) const {
    std::vector<Key> keys;
    PageCells::List(input_.source(), page, detail, keys);
    for (const Key& key : keys) ids.push_back({key});
    if (rule_.source) ids.push_back(rule_.source(page));
  }

  [[nodiscard]] SurfacePart CutOne(const Key& page, PageViews views) const {
    const Catalog& catalog = input_.catalog();
    const PageCells cells(input_.source(), page, PageCells::Detail::kCells, views);
    const std::vector<double> scalars =
        rule_.scalars(cells, rule_.source ? views.Take() : ByteView());
    PageCut cut(cells, scalars);
    for (const double level : rule_.levels) cut.AddLevel(level);
    if (rule_.levels.empty()) cut.AddFlatCells();
    SurfacePart part{catalog.IsMesh()
                         ? input_.source().MeshAt(page.step, kMeshZone)->pages[page.page].block
                         : page.zone,
                     cut.corners_per_piece()};
    if (cut.sources().empty()) return part;
    part.corners = cut.corners();
    part.points.reserve(cut.crossings().size());
    for (uint32_t at = 0; at < cut.crossings().size(); ++at) part.points.push_back(cut.PlaceOf(at));
    for (const uint32_t array : arrays_) {
      const ArrayInfo& info = catalog.arrays[array];
      part.arrays.push_back(TuplesOf(cut, info, info.IsIn(page.zone) ? views.Take() : ByteView()));
    }
    return part;
  }

  // `page` is empty in a zone that lacks the array.
  [[nodiscard]] Bytes TuplesOf(const PageCut& cut, const ArrayInfo& info, ByteView page) const {
    const std::vector<double> all = ValuesOfPage(input_.catalog(), info, page);
    const size_t width = input_.catalog().AtOneLevel(info).components;
    const bool is_on_points = info.centering == Centering::kPoints;
    const size_t count = is_on_points ? cut.crossings().size() : cut.sources().size();
    std::vector<double> values(count * width, kNaN);
    for (size_t at = 0; at < count && !all.empty(); ++at) {
      const PageCut::Crossing from = is_on_points
                                         ? cut.crossings()[at]
                                         : PageCut::Crossing{cut.sources()[at], cut.sources()[at]};
      for (size_t component = 0; component < width; ++component)
        values[at * width + component] = Blend(all[from.below * width + component],
                                               all[from.above * width + component], from.weight);
    }
    Bytes tuples(values.size() * SizeOf(info.type));
    FromDoubles(values, info.type, tuples.data());
    return tuples;
  }

  const FieldInput& input_;
  const CutRule& rule_;
  std::span<const uint32_t> arrays_;
};

}  // namespace

void CutPages(FieldInput& input, PageKeys pages, const CutRule& rule,
              std::span<const uint32_t> arrays, vtkPolyData* output) {
  Job& job = input.job();
  const Catalog& catalog = input.catalog();
  std::ranges::sort(pages);
  const auto [first, last] = ShareOf(std::ssize(pages), job.ranks());
  PageKeys mine(pages.begin() + first, pages.begin() + last);
  std::vector<ArrayInfo> infos;
  for (const uint32_t array : arrays) infos.push_back(catalog.AtOneLevel(catalog.arrays[array]));
  const PageCutter cutter(input, rule, arrays);
  input.Together([&] {
    job.BeginStage(0.1, 0.3);
    // The bounds of a page say exactly whether a plane cuts it only in an upright lattice.
    const bool are_exact = catalog.IsOneStraightGrid() && catalog.grid(0).direction == kIdentity &&
                           catalog.conventions.vertical.empty();
    if (!rule.source && !rule.levels.empty() && !are_exact) cutter.Sift(mine);
    job.BeginStage(0.3, 0.9);
    std::vector<SurfacePart> parts = cutter.Cut(mine);
    job.BeginStage(0.9, 1);
    JoinParts(job, std::move(parts), infos, output);
  });
}

}  // namespace sluice
