#include "Core/Pipeline/GridInput.h"

#include "Core/Grid/ChunkPlan.h"
#include "Core/Grid/Masks.h"
#include "Core/Grid/Staggering.h"
#include "Core/Grid/Times.h"
#include "Core/Pipeline/DistributedMesh.h"
#include "Core/Pipeline/GridCrop.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Sources/ReadBox.h"

namespace sluice {
namespace {

// What a point's arrays are taken to need, before any have been seen.
constexpr int64_t kLargePointBytes = 256;

// The cell at the lower corner, or the row of cells from there along one axis.
Box Corner(const Box& extent, std::optional<int> along = {}) {
  Box corner = extent;
  for (int axis = 0; axis < 3; ++axis) {
    if (axis != along) corner.end[axis] = std::min(extent.end[axis], extent.begin[axis] + 2);
  }
  return corner;
}

LocalGrid Delivered(vtkDataObject* data, const Box& extent) {
  if (const auto leaves = NonEmptyLeaves(data); leaves.size() == 1) {
    LocalGrid local(leaves[0]);
    if (!local.Empty() && Contains(local.grid().Extent(), extent)) return local;
  }
  throw Error("Input gave less than the extent that was asked of it.");
}

}  // namespace

bool GridInput::streams() const {
  return paged_ != nullptr ||
         (!(mesh_options_ && mesh_options_->is_forced) && upstream_.CanStream() &&
          upstream_.WholeExtent().Count() > choice_.budget_bytes / kLargePointBytes);
}

StepDescription GridInput::Open(std::optional<double> time) {
  requested_time_ = step_.time = time;
  if (paged_ != nullptr) {
    OpenPaged();
  } else if (streams()) {
    OpenStreamed();
  } else {
    OpenWhole();
  }
  if (mesh() != nullptr) return step_;
  if (first_zones_.empty()) first_zones_ = step_.zones;
  if (mesh_options_ && !AreSameZones(first_zones_, step_.zones)) throw ZonesChange();
  if (choice_.bounds) CropToBounds();
  return step_;
}

void GridInput::CropToBounds() {
  if (step_.zones.size() > 1) {
    throw Error("Bounds needs one grid, but the input has ", step_.zones.size(),
                " zones. Apply Resample To Image with those bounds instead.");
  }
  if (!crop_) crop_ = FindPointsWithin(*choice_.bounds);
  if (crop_->Empty()) throw Error("Bounds holds no part of the input's grid.");
  if (!Contains(step_.zones[0].grid.PointBox(), *crop_))
    throw Error("Input changes its grid's size. Apply Resample To Image with fixed bounds first.");
  CropStep(*crop_, step_);
}

Box GridInput::FindPointsWithin(const Bounds& bounds) {
  const Grid& grid = step_.zones[0].grid;
  const auto coordinates = FindCoordinates(step_.arrays);
  if (!coordinates) return StraightPointsWithin(bounds, grid, step_.conventions);
  Box points;
  ForEachPiece(
      [&](uint32_t array) { return array == coordinates; },
      [&](const Piece& piece) { points = Hull(points, CurvedPointsWithin(bounds, step_, piece)); });
  return ReduceValue(job_.ranks(), points,
                     [](Box& all, const Box& more) { all = Hull(all, more); });
}

void GridInput::CheckNotEmpty() const {
  if (has_values_ || choice_.allows_empty) return;
  throw Error("Input has a grid, but no arrays other than masks, so there is nothing to store.");
}

void GridInput::OpenPaged() {
  const Catalog& catalog = paged_->field()->catalog();
  step_.zones = catalog.zones;
  step_.conventions = catalog.conventions;
  step_.arrays = Select(ReadPagedDetails(step_.time, step_.field_data));
  if (catalog.IsMesh()) OpenPagedMesh();
}

void GridInput::OpenWhole() {
  vtkDataObject* data = upstream_.Update(requested_time_);
  if (mesh_options_ && (mesh_options_->is_forced || HasUnstructuredPart(job_, data))) {
    if (!first_zones_.empty()) throw ZonesChange();
    mesh_options_->is_forced = true;
    return OpenMesh(data);
  }
  whole_.emplace(job_, data);
  ReadStepDetails(data, *whole_);
}

// One cell shows the arrays and an image's geometry. A rectilinear grid's takes three rows more.
void GridInput::OpenStreamed() {
  const Box extent = upstream_.WholeExtent();
  vtkDataObject* data = upstream_.Update(requested_time_, Corner(extent));
  const DistributedGrid corner(job_, data);
  ReadStepDetails(data, corner);
  if (step_.zones.size() > 1)
    throw Error("Input offers one extent, but gives several zones for it.");
  Grid& grid = step_.zones[0].grid;
  grid.first_index = extent.begin;
  grid.points = extent.Sizes();
  for (int axis = 0; axis < 3 && grid.kind == GridKind::kRectilinear; ++axis) {
    const Box row = Corner(extent, axis);
    data = upstream_.Update(requested_time_, row);
    job_.Together([&] {
      const LocalGrid local = Delivered(data, row);
      grid.coordinates[axis] = Crop(local.grid(), local.grid().FromExtent(row)).coordinates[axis];
    });
  }
}

void GridInput::ReadStepDetails(vtkDataObject* data, const DistributedGrid& grid) {
  step_.zones = grid.zones();
  WarnOfUnusable(grid.OtherArrays());
  ReadDetails(data, grid.Leaves(), step_.time, step_.field_data);
  step_.conventions = Inherit(grid.conventions(), step_.field_data);
  step_.arrays = Select(grid.arrays());
}

std::vector<ArrayInfo> GridInput::Select(const std::vector<ArrayInfo>& offered) {
  std::vector<ArrayInfo> selected;
  for (const ArrayInfo& array : offered) {
    // Without its masks and heights, the data would seem to be where it is not.
    const bool is_geometry =
        IsMask(array) || array.IsCoordinates() || array.name == step_.conventions.vertical;
    const bool has_fluxes = std::ranges::any_of(offered, [&](const ArrayInfo& vectors) {
      const auto faces = IsChosen(vectors) ? FindStaggered(offered, vectors) : std::nullopt;
      return faces && &offered[faces->array] == &array;
    });
    if (!Offer(array) && !is_geometry && !has_fluxes) continue;
    selected.push_back(array);
    has_values_ = has_values_ || !(IsMask(array) || array.IsCoordinates());
  }
  return selected;
}

std::vector<Piece> GridInput::Pieces() {
  std::vector<Piece> pieces = whole_->Pieces(step_.arrays, false);
  if (crop_) CropPieces(*crop_, pieces);
  return pieces;
}

void GridInput::ForEachPiece(const std::function<bool(uint32_t)>& is_wanted,
                             const std::function<void(const Piece&)>& visit) {
  const auto visit_all = [&](const std::vector<Piece>& pieces) {
    job_.Together([&] { std::ranges::for_each(pieces, visit); });
  };
  if (!streams()) return visit_all(Pieces());
  const Catalog catalog{step_.zones, kDefaultBlockletCells, step_.arrays};
  const auto plan =
      PlanChunks(catalog, choice_.budget_bytes / kLargePointBytes, job_.ranks().size());
  const std::vector<Chunk>& mine = plan[job_.ranks().rank()];
  const size_t rounds = std::ranges::max(plan, {}, &std::vector<Chunk>::size).size();
  for (size_t round = 0; round < rounds; ++round) {
    const uint32_t zone = round < mine.size() ? mine[round].zone : 0;
    const Box points = round < mine.size()
                           ? catalog.tiling(zone).Samples(Centering::kPoints, mine[round].blocklets)
                           : Box();
    visit_all(Load(zone, points, [&](uint32_t array) {
      return is_wanted(array) && step_.arrays[array].IsIn(zone);
    }));
  }
}

std::vector<Piece> GridInput::Load(uint32_t zone, const Box& points,
                                   const std::function<bool(uint32_t)>& is_wanted) {
  const Grid& grid = step_.zones[zone].grid;
  const Box extent = points.Empty() ? Corner(grid.Extent()) : Shifted(points, grid.first_index);
  vtkDataObject* data = paged_ == nullptr ? upstream_.Update(requested_time_, extent) : nullptr;
  std::vector<Piece> pieces;
  job_.Together([&] {
    if (points.Empty()) return;
    if (paged_ != nullptr) return pieces.push_back(LoadPaged(zone, points, is_wanted));
    const LocalGrid local = Delivered(data, extent);
    if (Crop(local.grid(), local.grid().FromExtent(extent)) != Crop(grid, points)) {
      throw Error("Input changes its origin, spacing or coordinates with the extent asked of it.");
    }
    pieces.push_back(local.PieceOf(zone, grid.FromExtent(local.grid().Extent()).begin, step_.arrays,
                                   is_wanted, false));
    // A source may give more than it was asked for, and so points that Bounds leaves out.
    pieces.back().valid = Intersection(pieces.back().valid, grid.PointBox());
  });
  return pieces;
}

Piece GridInput::LoadPaged(uint32_t zone, const Box& points,
                           const std::function<bool(uint32_t)>& is_wanted) const {
  PagedField& field = *paged_->field();
  const Catalog& catalog = field.catalog();
  const uint32_t step = StepAt(catalog.times, requested_time_.value_or(0));
  auto kept = std::make_shared<std::vector<vtkSmartPointer<vtkDataArray>>>();
  Piece piece{zone, points, points, std::vector<const std::byte*>(step_.arrays.size()), kept};
  for (uint32_t at = 0; at < step_.arrays.size(); ++at) {
    if (!is_wanted(at)) continue;
    const ArrayInfo& array = step_.arrays[at];
    const Box samples =
        catalog.grid(zone).Samples(array.centering, Shifted(points, crop_.value_or(Box()).begin));
    kept->push_back(NewArray(array, samples.Count()));
    ReadBox(job_, field, {step, zone, *FindArray(catalog.arrays, array.name, array.centering)},
            samples, DataOf(kept->back()));
    piece.arrays[at] = DataOf(kept->back());
  }
  return piece;
}

}  // namespace sluice
