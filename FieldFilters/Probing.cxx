#include "FieldFilters/Probing.h"

#include "Core/Grid/BoxTree.h"
#include "FieldFilters/VtkCell.h"

namespace sluice {
namespace {

// A point in one of a page's cells.
struct Hit {
  uint32_t point = 0;
  double outside = kInfinity;  // See VtkCell::Weigh.
  uint32_t cell = 0;
  std::vector<std::pair<uint32_t, double>> weights{};  // Of the page's points.
};

struct PageOfHits {
  Key key;
  std::vector<Hit> hits;
};

class Prober {
 public:
  Prober(const FieldInput& input, std::span<const Vec3> points)
      : input_(input), catalog_(input.catalog()), points_(points.begin(), points.end()) {
    Bounds field;
    for (uint32_t zone = 0; zone < ZonesOfField(catalog_); ++zone)
      field.Include(input.Search(zone).ZoneBounds());
    Vec3 period = catalog_.conventions.period;
    if (catalog_.conventions.IsGeographic() && period[0] == 0) period[0] = 360;
    for (int axis = 0; axis < 3; ++axis) {
      // A point that was meant to be on a side may be off it by the rounding of a float.
      const double size = std::max(std::abs(field.low[axis]), std::abs(field.high[axis]));
      slack_[axis] = std::isfinite(size) ? 2 * std::numeric_limits<float>::epsilon() * size : 0;
      for (Vec3& point : points_) {
        const bool is_outside = point[axis] < field.low[axis] - slack_[axis] ||
                                point[axis] > field.high[axis] + slack_[axis];
        if (is_outside && period[axis] > 0)
          point[axis] -= period[axis] * std::floor((point[axis] - field.low[axis]) / period[axis]);
      }
    }
  }

  // A point may be in or near cells of several pages. It is kept only in the page that it is least
  // outside of, and in a tie the first.
  [[nodiscard]] std::vector<PageOfHits> Locate() const {
    std::vector<PageOfHits> pages = FindCandidates();
    const auto list = [&](int64_t at, std::vector<PageId>& ids) {
      std::vector<Key> keys;
      PageCells::List(input_.source(), pages[at].key, PageCells::Detail::kCells, keys);
      for (const Key& key : keys) ids.push_back({key});
    };
    StreamPages(
        input_.job(), input_.pager(), std::ssize(pages), list,
        [&](int64_t at, std::span<const ByteView> read) { LocateIn(pages[at], PageViews(read)); });
    std::vector<double> least(points_.size(), kInfinity);
    for (const PageOfHits& page : pages) {
      for (const Hit& hit : page.hits) least[hit.point] = std::min(least[hit.point], hit.outside);
    }
    for (PageOfHits& page : pages) {
      std::erase_if(page.hits, [&](const Hit& hit) {
        return std::isinf(hit.outside) || hit.outside != least[hit.point];
      });
      for (const Hit& hit : page.hits) least[hit.point] = kNaN;
    }
    std::erase_if(pages, [](const PageOfHits& page) { return page.hits.empty(); });
    return pages;
  }

 private:
  // A point that is not finite is in no box.
  [[nodiscard]] Bounds BoxOf(uint32_t point) const {
    const Vec3& at = points_[point];
    return std::isfinite(at[0] + at[1] + at[2]) ? Bounds{at - slack_, at + slack_} : Bounds();
  }

  [[nodiscard]] std::vector<PageOfHits> FindCandidates() const {
    std::vector<Bounds> boxes;
    for (uint32_t point = 0; point < points_.size(); ++point) boxes.push_back(BoxOf(point));
    const BoxTree tree(boxes);
    std::vector<PageOfHits> pages;
    for (uint32_t zone = 0; zone < ZonesOfField(catalog_); ++zone) {
      input_.Search(zone).ForEachPage(
          [&](const Bounds& bounds) { return tree.Touches(bounds); },
          [&](uint64_t page, const Bounds& bounds) {
            PageOfHits& added = pages.emplace_back(PageOfHits{{input_.step(), zone, 0, page}});
            tree.ForEachTouching(bounds, [&](uint32_t point) { added.hits.push_back({point}); });
          });
      input_.job().Poll();
    }
    std::ranges::sort(pages, {}, &PageOfHits::key);
    return pages;
  }

  void LocateIn(PageOfHits& page, PageViews views) const {
    const PageCells cells(input_.source(), page.key, PageCells::Detail::kCells, views);
    const bool wraps =
        catalog_.conventions.IsGeographic() && catalog_.grid(page.key.zone).HasPagedPoints();
    // Cells of lower dimension beside a mesh's own, such as those of patches, are not probed.
    const int dimension =
        catalog_.IsMesh() ? input_.source().MeshAt(page.key.step, kMeshZone)->dimension : 0;
    std::vector<Bounds> boxes;
    for (const Hit& hit : page.hits) boxes.push_back(BoxOf(hit.point));
    const BoxTree tree(boxes);
    VtkCell shape(wraps);
    std::vector<double> weights;
    cells.ForEachCell(kShownCell, [&](const PageCell& cell) {
      bool is_loaded = false;
      const auto consider = [&](uint32_t at) {
        Hit& hit = page.hits[at];
        if (hit.outside == 0) return;
        if (!std::exchange(is_loaded, true)) shape.Load(cells, cell);
        const double outside = shape.dimension() < dimension
                                   ? kInfinity
                                   : shape.Weigh(points_[hit.point], Norm(slack_), weights);
        if (!(outside < hit.outside)) return;
        hit = {hit.point, outside, cell.index};
        for (size_t corner = 0; corner < weights.size(); ++corner)
          hit.weights.emplace_back(cell.points[corner], weights[corner]);
      };
      const Bounds bounds = shape.BoundsOf(cells, cell);
      tree.ForEachTouching(bounds, consider);
      if (!cells.CrossesSeam(cell)) return;
      for (const Vec3& turn : {Vec3{-360, 0, 0}, Vec3{360, 0, 0}})
        tree.ForEachTouching({bounds.low + turn, bounds.high + turn}, consider);
    });
  }

  const FieldInput& input_;
  const Catalog& catalog_;
  std::vector<Vec3> points_;
  Vec3 slack_{};
};

// A point with next to no weight does not count, so a probe at a wet point beside a dry one has a
// value.
void Interpolate(const Hit& hit, Centering centering, std::span<const double> values,
                 std::span<double> out) {
  constexpr double kLeastWeight = 1e-9;
  for (size_t component = 0; component < out.size(); ++component) {
    const auto value_at = [&](size_t tuple) { return values[tuple * out.size() + component]; };
    double sum = 0;
    for (const auto& [point, weight] : hit.weights) {
      if (centering == Centering::kPoints &&
          (std::abs(weight) > kLeastWeight || !std::isnan(value_at(point))))
        sum += weight * value_at(point);
    }
    out[component] = centering == Centering::kPoints ? sum : value_at(hit.cell);
  }
}

}  // namespace

ProbedValues Probe(FieldInput& input, std::span<const Vec3> points,
                   std::span<const uint32_t> arrays) {
  const Catalog& catalog = input.catalog();
  ProbedValues probed;
  input.Together([&] {
    probed.is_inside.resize(points.size());
    for (const uint32_t array : arrays)
      probed.arrays.emplace_back(
          points.size() * catalog.AtOneLevel(catalog.arrays[array]).components, kNaN);
    if (points.empty()) return;
    const std::vector<PageOfHits> pages = Prober(input, points).Locate();
    const auto list = [&](int64_t at, std::vector<PageId>& ids) {
      const Key& key = pages[at].key;
      for (const uint32_t array : arrays) {
        if (catalog.arrays[array].IsIn(key.zone))
          ids.push_back(input.PageOf(key.zone, array, key.page));
      }
    };
    StreamPages(input.job(), input.pager(), std::ssize(pages), list,
                [&](int64_t at, std::span<const ByteView> read) {
                  PageViews views(read);
                  for (const Hit& hit : pages[at].hits) probed.is_inside[hit.point] = 1;
                  for (size_t place = 0; place < arrays.size(); ++place) {
                    const ArrayInfo& info = catalog.arrays[arrays[place]];
                    if (!info.IsIn(pages[at].key.zone)) continue;
                    const std::vector<double> values = ValuesOfPage(catalog, info, views.Take());
                    const size_t width = probed.arrays[place].size() / points.size();
                    for (const Hit& hit : pages[at].hits)
                      Interpolate(
                          hit, info.centering, values,
                          std::span(probed.arrays[place]).subspan(hit.point * width, width));
                  }
                });
  });
  return probed;
}

}  // namespace sluice
