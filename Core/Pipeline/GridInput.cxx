#include "Core/Pipeline/GridInput.h"

#include "Core/Grid/Masks.h"
#include "Core/Grid/Times.h"
#include "Core/Paging/ReadBox.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"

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

GridInput::GridInput(Job& job, vtkAlgorithm* writer, std::vector<std::string> array_names,
                     int64_t budget_bytes)
    : WriterInput(job, writer, std::move(array_names)), budget_bytes_(budget_bytes) {}

bool GridInput::streams() const {
  return paged_ != nullptr || (upstream_.CanStream() &&
                               upstream_.WholeExtent().Count() > budget_bytes_ / kLargePointBytes);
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
  return step_;
}

void GridInput::OpenPaged() {
  const Catalog& catalog = paged_->field()->catalog();
  step_.zones = catalog.zones;
  step_.conventions = catalog.conventions;
  step_.arrays = Select(ReadPagedDetails(step_.time, step_.field_data));
}

void GridInput::OpenWhole() {
  vtkDataObject* data = upstream_.Update(requested_time_);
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
  step_.conventions = grid.conventions();
  step_.arrays = Select(grid.arrays());
  ReadDetails(data, grid.OtherArrays(), step_.time, step_.field_data);
}

std::vector<ArrayInfo> GridInput::Select(const std::vector<ArrayInfo>& offered) {
  std::vector<ArrayInfo> selected;
  for (const ArrayInfo& array : offered) {
    // Without its masks and heights, the data would seem to be where it is not.
    const bool is_geometry =
        IsMask(array) || array.IsCoordinates() || array.name == step_.conventions.vertical;
    if (Offer(array) || is_geometry) {
      selected.push_back(array);
    }
  }
  return selected;
}

std::vector<Piece> GridInput::Pieces() { return whole_->Pieces(step_.arrays, false); }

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
    const Box samples = catalog.grid(zone).Samples(array.centering, points);
    kept->push_back(NewArray(array, samples.Count()));
    ReadBox(job_, field, {step, zone, *FindArray(catalog.arrays, array.name, array.centering)},
            samples, DataOf(kept->back()));
    piece.arrays[at] = DataOf(kept->back());
  }
  return piece;
}

}  // namespace sluice
