#include "Core/Sources/MeshLayout.h"

namespace sluice {

PageShape ShapeOf(const Catalog& catalog, uint32_t array, const MeshPage& page) {
  if (array == kCellsArray) return {{page.cell_bytes / 2, 1, 1}, ScalarType::kUInt16};
  if (array == kIdsArray) return {{page.cells + page.points, 1, 1}, ScalarType::kInt64};
  const ArrayInfo& info = catalog.Array(array);
  if (IsContinuous(array)) return {{page.points, 1, 1}, ContinuousForm(info).type, info.components};
  return {{info.centering == Centering::kPoints ? page.points : page.cells, 1, 1},
          info.type,
          info.components};
}

Bytes PageOfNothing(const PageShape& shape) {
  Bytes page(shape.Tuples() * shape.TupleBytes());
  WithScalarType(shape.type, [&]<class T>(T) {
    std::fill_n(reinterpret_cast<T*>(page.data()), page.size() / sizeof(T),
                std::numeric_limits<T>::quiet_NaN());
  });
  return page;
}

PageShape MeshLayout::ShapeOf(const Key& key) const {
  const auto index = source_.MeshAt(key.step, key.zone);
  if (key.page >= index->pages.size()) throw Error("The mesh has no page ", key.page, ".");
  return sluice::ShapeOf(source_.catalog(), key.array, index->pages[key.page]);
}

bool MeshLayout::IsAbsent(const Key& key) const {
  if (IsArrayOfCells(key.array) || source_.catalog().Array(key.array).IsCoordinates()) return false;
  const auto facts = source_.FactsAt(key.step);
  return !facts->absences.empty() && HasPage(key) &&
         facts->absences.contains(
             {SourceOf(key.array), source_.MeshAt(key.step, key.zone)->pages[key.page].block});
}

bool MeshLayout::HasPage(const Key& key) const {
  return key.page < source_.MeshAt(key.step, key.zone)->pages.size();
}

int64_t MeshLayout::BytesOf(const Key& key) const {
  const PageShape shape = ShapeOf(key);
  return shape.Tuples() * shape.TupleBytes();
}

PageTotals MeshLayout::TotalsOf(const ArrayAt& which) const {
  const auto index = source_.MeshAt(which.step, which.zone);
  PageTotals totals{static_cast<double>(index->pages.size())};
  for (const MeshPage& page : index->pages) {
    const PageShape shape = sluice::ShapeOf(source_.catalog(), which.array, page);
    totals.bytes += static_cast<double>(shape.Tuples() * shape.TupleBytes());
    totals.largest_bytes = std::max(totals.largest_bytes, shape.Tuples() * shape.TupleBytes());
  }
  return totals;
}

std::vector<uint32_t> MeshLayout::CompanionsOf(uint32_t zone, uint32_t array) const {
  const ArrayInfo& info = source_.catalog().arrays[array];
  if (info.IsCoordinates()) return {kCellsArray, kIdsArray};
  if (zone == kMeshZone && HasContinuousForm(info)) return {kContinuous + array};
  return {};
}

std::vector<PageGroup> MeshLayout::GroupsOf(uint32_t zone, int64_t most_pages) const {
  size_t count = 0;
  for (uint32_t step = 0; step < source_.catalog().StepCount(); ++step)
    count = std::max(count, source_.MeshAt(step, zone)->pages.size());
  std::vector<PageGroup> groups;
  for (uint64_t first = 0; first < count; first += most_pages)
    groups.push_back({zone, first, most_pages});
  return groups;
}

std::vector<uint64_t> MeshLayout::PagesOf(const PageGroup& group, uint32_t step,
                                          uint32_t /*array*/) const {
  const uint64_t end = std::min<uint64_t>(group.first_page + group.most_pages,
                                          source_.MeshAt(step, group.zone)->pages.size());
  std::vector<uint64_t> pages;
  for (uint64_t page = group.first_page; page < end; ++page) pages.push_back(page);
  return pages;
}

}  // namespace sluice
