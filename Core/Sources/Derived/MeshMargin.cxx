#include "Core/Sources/Derived/MeshMargin.h"

#include <unordered_map>

#include "Core/Grid/BoxTree.h"
#include "Core/Mesh/CutPage.h"

namespace sluice {
namespace {

struct TreeOfPages : BoxTree {
  using BoxTree::BoxTree;
  [[nodiscard]] static int64_t Charge() { return 1; }
};

}  // namespace

std::vector<uint64_t> NeighbourPages::Around(const Key& page, Blocks blocks) const {
  const auto index = source_.MeshAt(page.step, kMeshZone);
  const ZoneOutline outline = source_.FactsAt(page.step)->outlines[kMeshZone];
  const auto tree = trees_.Get<TreeOfPages>({outline.checksum, outline.points_step}, [&] {
    std::vector<Bounds> boxes;
    for (const MeshPage& each : index->pages) boxes.push_back(FromFloatBounds(each.bounds));
    return std::make_shared<TreeOfPages>(boxes);
  });
  const MeshPage own = source_.MeshAt(page.step, page.zone)->pages.at(page.page);
  std::vector<uint64_t> around;
  // A page is its own neighbour even if it has no points.
  if (page.zone == kMeshZone) around.push_back(page.page);
  tree->ForEachTouching(FromFloatBounds(own.bounds), [&](uint32_t other) {
    const bool is_own = page.zone == kMeshZone && other == page.page;
    if (!is_own && (blocks == Blocks::kAll || index->pages.at(other).block == own.block))
      around.push_back(other);
  });
  std::ranges::sort(around);
  return around;
}

void MeshMargin::List(const PageSource& source, const Key& page, std::span<const uint64_t> around,
                      uint32_t array, std::vector<Key>& keys) {
  for (const uint64_t other : around) {
    const Key key{page.step, kMeshZone, array, other};
    PageCells::List(source, key, PageCells::Detail::kCells, keys);
    keys.push_back(key);
  }
}

MeshMargin::MeshMargin(const PageSource& source, const Key& page, std::span<const uint64_t> around,
                       uint32_t array, std::span<const ByteView> pages)
    : own_(std::ranges::find(around, page.page) - around.begin()),
      width_(source.catalog().AtOneLevel(source.catalog().arrays[array]).components) {
  PageViews views(pages);
  for (const uint64_t other : around) {
    PageCells cells(source, {page.step, kMeshZone, array, other}, PageCells::Detail::kCells, views);
    std::vector<double> values =
        ValuesOfPage(source.catalog(), source.catalog().arrays[array], views.Take());
    parts_.push_back({std::move(cells), std::move(values)});
  }
}

void MeshMargin::ForEachCell(uint8_t role, const Visit& visit) const {
  constexpr uint32_t kNone = ~uint32_t{0};
  const std::span<const Vec3> points = own().cells.points();
  // The page may have several points in one place, and each leads to the next.
  std::unordered_map<uint64_t, uint32_t> first_at(2 * points.size());
  std::vector<uint32_t> next(points.size());
  Bounds bounds;
  for (uint32_t point = 0; point < points.size(); ++point) {
    next[point] =
        std::exchange(first_at.try_emplace(HashOfPoint(points[point]), kNone).first->second, point);
    bounds.Include(points[point]);
  }
  std::vector<uint32_t> matches;
  std::vector<Contact> contacts;
  for (const Part& part : parts_) {
    matches.clear();
    for (const Vec3& point : part.cells.points()) {
      const auto found =
          Touch(bounds, {point, point}) ? first_at.find(HashOfPoint(point)) : first_at.end();
      matches.push_back(found != first_at.end() ? found->second : kNone);
    }
    part.cells.ForEachCell(role, [&](const PageCell& cell) {
      contacts.clear();
      for (uint32_t corner = 0; corner < cell.points.size(); ++corner) {
        for (uint32_t point = matches[cell.points[corner]]; point != kNone; point = next[point])
          contacts.push_back({corner, point});
      }
      if (!contacts.empty()) visit(part, cell, contacts);
    });
  }
}

std::vector<double> MeshMargin::MeansAtPoints() const {
  std::vector<double> means(own().cells.points().size() * width_);
  std::vector<double> counts(means.size());
  ForEachCell(kShownCell,
              [&](const Part& part, const PageCell& cell, std::span<const Contact> contacts) {
                for (const Contact& contact : contacts) {
                  for (size_t at = 0; at < width_; ++at) {
                    const double value = part.values[cell.index * width_ + at];
                    if (std::isnan(value)) continue;
                    means[contact.own_point * width_ + at] += value;
                    ++counts[contact.own_point * width_ + at];
                  }
                }
              });
  for (size_t at = 0; at < means.size(); ++at)
    means[at] = counts[at] > 0 ? means[at] / counts[at] : kNaN;
  return means;
}

}  // namespace sluice
