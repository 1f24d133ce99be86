#include "Core/Sources/PageCells.h"

#include "Core/Grid/Globe.h"
#include "Core/Grid/Masks.h"
#include "Core/Paging/ReadPages.h"
#include "Core/Sources/PageSearch.h"

namespace sluice {

std::vector<uint32_t> PageCells::ArraysFor(const PageSource& source, const ArrayAt& where,
                                           Detail detail) {
  const Catalog& catalog = source.catalog();
  std::vector<uint32_t> arrays;
  if (catalog.grid(where.zone).HasPagedPoints()) arrays.push_back(*FindCoordinates(catalog.arrays));
  if (const auto heights = HeightsOf(source, where.step, where.zone)) arrays.push_back(*heights);
  if (detail == Detail::kPoints) return arrays;
  // A mesh's cells know whether they are masked.
  if (catalog.IsMesh()) arrays.push_back(kCellsArray);
  for (uint32_t array = 0; array < catalog.arrays.size() && !catalog.IsMesh(); ++array) {
    const ArrayInfo& info = catalog.arrays[array];
    if (IsMask(info) && info.IsIn(where.zone) && source.FactsAt(where.step)->Has(array))
      arrays.push_back(array);
  }
  return arrays;
}

void PageCells::List(const PageSource& source, const Key& page, Detail detail,
                     std::vector<Key>& keys) {
  for (const uint32_t array : ArraysFor(source, {page.step, page.zone}, detail))
    keys.push_back(
        {StepOfPages(source, {page.step, page.zone, array}), page.zone, array, page.page});
}

PageCells::PageCells(const PageSource& source, const Key& page, Detail detail, PageViews& pages) {
  const Catalog& catalog = source.catalog();
  if (!catalog.IsMesh()) box_ = catalog.tiling(page.zone).Page(Centering::kPoints, page.page);
  Load(source, {page.step, page.zone}, detail, pages);
}

PageCells::PageCells(const PageSource& source, const ArrayAt& where, const Box& points,
                     Detail detail, PageViews& arrays)
    : box_(points) {
  Load(source, where, detail, arrays);
}

void PageCells::Load(const PageSource& source, const ArrayAt& where, Detail detail,
                     PageViews& arrays) {
  const Catalog& catalog = source.catalog();
  const Grid& grid = catalog.grid(where.zone);
  may_cross_seam_ = catalog.conventions.IsGeographic() && grid.HasPagedPoints();
  if (!catalog.IsMesh()) {
    cells_ = grid.Samples(Centering::kCells, box_);
    std::array<uint32_t, 3> strides{};
    for (int64_t axis = 0, stride = 1; axis < 3; stride *= box_.Sizes()[axis++]) {
      if (grid.points[axis] > 1) strides[dimension_++] = static_cast<uint32_t>(stride);
    }
    const auto [i, j, k] = strides;
    corner_offsets_ = {0, i, i + j, j, k, i + k, i + j + k, j + k};
  }
  if (!grid.HasPagedPoints()) {
    points_.reserve(box_.Count());
    ForEachIndex(box_, [&](const Index3& at) { points_.push_back(grid.PointAt(at)); });
  }
  for (const uint32_t array : ArraysFor(source, where, detail)) {
    const ByteView values = arrays.Take();
    if (array == kCellsArray) {
      mesh_ = values.data();
    } else if (const ArrayInfo& info = catalog.arrays[array]; info.IsCoordinates()) {
      WithScalarType(info.type, [&]<class T>(T) {
        for (const auto& [x, y, z] : ToVector<std::array<T, 3>>(values))
          points_.push_back(
              {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)});
      });
    } else {
      IsMask(info) ? Hide(info, values) : Lift(info, values, catalog.conventions);
    }
  }
  if (catalog.IsMesh() || hidden_[0].empty()) return;
  hidden_[1].resize(cells_.Count());
  ForEachOfBox(true, [&](const PageCell& cell) {
    for (const uint32_t point : cell.points) hidden_[1][cell.index] |= hidden_[0][point];
  });
}

// A point with no height is at zero, as readers show it.
void PageCells::Lift(const ArrayInfo& array, ByteView heights, const Conventions& conventions) {
  const MissingValues missing(conventions.fill_values);
  const std::vector<double> z = ToDoubles({.type = array.type}, heights, missing);
  const std::vector<Vec3> flat = std::exchange(points_, std::vector<Vec3>(z.size()));
  levels_ = array.components;
  for (size_t at = 0; at < z.size(); ++at) {
    const bool is_missing = missing.IsMissingComponent(z[at]);
    points_[at] = {flat[at / levels_][0], flat[at / levels_][1], is_missing ? 0 : z[at]};
    if (!is_missing) continue;
    hidden_[0].resize(z.size());
    hidden_[0][at] = 1;
  }
}

void PageCells::Hide(const ArrayInfo& mask, ByteView values) {
  std::vector<uint8_t>& hidden = hidden_[static_cast<int>(mask.centering)];
  const bool is_ghost_array = IsGhostArray(mask);
  WithScalarType(mask.type, [&]<class T>(T) {
    const std::vector<T> marks = ToVector<T>(values);
    for (size_t at = 0; at < marks.size(); ++at) {
      if (!Hides(is_ghost_array, mask.centering, static_cast<double>(marks[at]))) continue;
      hidden.resize(marks.size());
      hidden[at] = 1;
    }
  });
}

size_t PageCells::CountOf(Centering centering) const {
  if (centering == Centering::kPoints) return points_.size();
  return mesh_ != nullptr ? static_cast<size_t>(CellPage(mesh_).size()) * levels_ : cells_.Count();
}

std::vector<Vec3> PageCells::PlacesOf(Centering centering) const {
  if (centering == Centering::kPoints) return points_;
  std::vector<Vec3> centres;
  const auto add = [&](const auto& corners, int level) {
    Vec3 sum{};
    for (const size_t corner : corners) {
      Vec3 point = points_[corner * levels_ + level];
      if (may_cross_seam_)
        point[0] = NearLongitude(point[0], points_[size_t{corners[0]} * levels_][0]);
      sum = sum + point;
    }
    centres.push_back((1 / static_cast<double>(corners.size())) * sum);
  };
  if (mesh_ == nullptr) ForEachOfBox(true, [&](const PageCell& cell) { add(cell.points, 0); });
  for (int cell = 0; mesh_ != nullptr && cell < CellPage(mesh_).size(); ++cell) {
    for (int level = 0; level < levels_; ++level) add(CellPage(mesh_).PointsOf(cell), level);
  }
  return centres;
}

bool PageCells::CrossesSeam(const PageCell& cell) const {
  return may_cross_seam_ && std::ranges::any_of(cell.points, [&](uint32_t point) {
           return std::abs(points_[point][0] - points_[cell.points[0]][0]) > 180;
         });
}

void PageCells::ForEachOfMesh(uint8_t role,
                              const std::function<void(const PageCell&)>& visit) const {
  const CellPage cells(mesh_);
  std::vector<uint32_t> points;
  for (int number = 0; number < cells.size(); ++number) {
    const MeshCell cell = cells[number];
    if ((cell.head.roles & (role | kMaskedCell)) != role || cell.head.points == 0) continue;
    points.assign(cell.points, cell.points + cell.head.points);
    const PageCell own{cell.head.type, static_cast<uint32_t>(number), points, cell.faces};
    levels_ > 1 ? ForEachPrism(own, visit) : visit(own);
  }
}

// A polygon of more than four corners becomes a fan of wedges.
void PageCells::ForEachPrism(const PageCell& flat,
                             const std::function<void(const PageCell&)>& visit) const {
  const std::span<const uint32_t> ring = flat.points;
  const auto levels = static_cast<uint32_t>(levels_);
  std::vector<uint32_t> points;
  for (uint32_t layer = 0; layer + 1 < levels; ++layer) {
    bool is_dry = false;
    bool is_empty = true;
    for (const uint32_t column : ring) {
      const uint32_t top = column * levels + layer;
      is_dry = is_dry || IsHidden(Centering::kPoints, top) || IsHidden(Centering::kPoints, top + 1);
      is_empty = is_empty && points_[top][2] == points_[top + 1][2];
    }
    if (is_dry || is_empty) continue;
    const auto add = [&](uint8_t type, std::initializer_list<uint32_t> base,
                         std::array<uint32_t, 2> faces) {
      points.clear();
      for (const uint32_t level : faces) {
        for (const uint32_t column : base) points.push_back(column * levels + level);
      }
      visit({type, flat.index * levels + layer, points});
    };
    if (ring.size() == 4)
      add(kHexahedronCell, {ring[0], ring[1], ring[2], ring[3]}, {layer + 1, layer});
    for (size_t at = 2; at < ring.size() && ring.size() != 4; ++at)
      add(kWedgeCell, {ring[0], ring[at - 1], ring[at]}, {layer, layer + 1});
  }
}

}  // namespace sluice
