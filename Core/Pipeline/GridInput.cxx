#include "Core/Pipeline/GridInput.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>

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

void CheckDelivered(const LocalGrid& local, const Box& extent) {
  if (!local.Empty() && Contains(local.grid().Extent(), extent)) return;
  throw Error("Input gave less than the extent that was asked of it.");
}

}  // namespace

GridInput::GridInput(Job& job, vtkAlgorithm* writer, std::vector<std::string> array_names,
                     int64_t budget_bytes)
    : job_(job),
      upstream_(job, writer, 0, "Input"),
      paged_(upstream_.FindPagedSource()),
      names_(std::move(array_names)),
      streams_(paged_ != nullptr ||
               (upstream_.CanStream() &&
                upstream_.WholeExtent().Count() > budget_bytes / kLargePointBytes)) {
  if (paged_ != nullptr) upstream_.UpdateForDisplay(*paged_);
}

std::vector<std::optional<double>> GridInput::Times(bool all) const {
  const std::vector<double> times = upstream_.Times();
  if (all && !times.empty()) return {times.begin(), times.end()};
  if (times.empty() || upstream_.RequestedTime()) return {upstream_.RequestedTime()};
  return {times[0]};
}

StepDescription GridInput::Open(std::optional<double> time) {
  requested_time_ = step_.time = time;
  if (paged_ != nullptr) {
    OpenPaged();
  } else if (streams_) {
    OpenStreamed();
  } else {
    OpenWhole();
  }
  return step_;
}

void GridInput::OpenPaged() {
  const PagedField& field = *paged_->field();
  const Catalog& catalog = field.catalog();
  const uint32_t step = StepAt(catalog.times, requested_time_.value_or(0));
  if (!catalog.times.empty()) step_.time = catalog.times[step];
  step_.grid = catalog.grid;
  std::vector<ArrayInfo> offered;
  job_.Together([&] {
    for (const uint32_t array : field.ArraysAt(step)) offered.push_back(catalog.arrays[array]);
    if (job_.ranks().rank() == 0) step_.field_data = field.FieldDataAt(step);
  });
  step_.arrays = Select(offered);
}

void GridInput::OpenWhole() {
  vtkDataObject* data = upstream_.Update(requested_time_);
  whole_.emplace(job_, data);
  step_.grid = whole_->grid();
  step_.arrays = Select(whole_->arrays());
  ReadStepDetails(data, whole_->local());
}

// One cell shows the arrays and an image's geometry. A rectilinear grid's takes three rows more.
void GridInput::OpenStreamed() {
  const Box extent = upstream_.WholeExtent();
  vtkDataObject* data = upstream_.Update(requested_time_, Corner(extent));
  const DistributedGrid corner(job_, data);
  step_.arrays = Select(corner.arrays());
  ReadStepDetails(data, corner.local());
  Grid grid = corner.grid();
  grid.first_index = extent.begin;
  grid.points = extent.Sizes();
  for (int axis = 0; axis < 3 && grid.kind == GridKind::kRectilinear; ++axis) {
    const Box row = Corner(extent, axis);
    data = upstream_.Update(requested_time_, row);
    job_.Together([&] {
      const LocalGrid local(data);
      CheckDelivered(local, row);
      grid.coordinates[axis] = Crop(local.grid(), local.grid().FromExtent(row)).coordinates[axis];
    });
  }
  step_.grid = std::move(grid);
}

void GridInput::ReadStepDetails(vtkDataObject* data, const LocalGrid& local) {
  Bytes time;
  job_.Together([&] {
    if (job_.ranks().rank() != 0 || data == nullptr) return;
    const auto leaves = NonEmptyLeaves(data);
    step_.field_data = ReadFieldData((leaves.empty() ? data : leaves[0])->GetFieldData());
    if (data->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP())) {
      AppendValue(time, data->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP()));
    }
    if (local.Empty() || !names_.empty()) return;
    for (const std::string& note : local.OtherArrays()) {
      if (warned_.insert(note).second) job_.Warn(note + ", so it is not stored.");
    }
  });
  // Asked for a time between two steps, a source says which one it gave.
  time = job_.ranks().Broadcast(std::move(time));
  const std::vector<double> steps = upstream_.Times();
  if (step_.time && std::ranges::binary_search(steps, *step_.time)) return;
  if (!time.empty()) step_.time = ByteReader(time).Value<double>();
}

std::vector<ArrayInfo> GridInput::Select(const std::vector<ArrayInfo>& offered) {
  std::vector<ArrayInfo> selected;
  for (const ArrayInfo& array : offered) {
    if (!FindArray(seen_, array.name, array.centering)) seen_.push_back(array);
    // Without its blanking, the data would look valid where it is not.
    if (names_.empty() || IsGhostArray(array) || std::ranges::count(names_, array.name) > 0) {
      selected.push_back(array);
    }
  }
  return selected;
}

std::vector<Piece> GridInput::Pieces() { return whole_->Pieces(step_.arrays, false); }

std::vector<Piece> GridInput::Load(const Box& points) {
  const Box extent =
      points.Empty() ? Corner(step_.grid.Extent()) : Shifted(points, step_.grid.first_index);
  vtkDataObject* data = paged_ == nullptr ? upstream_.Update(requested_time_, extent) : nullptr;
  std::vector<Piece> pieces;
  job_.Together([&] {
    if (points.Empty()) return;
    if (paged_ != nullptr) return pieces.push_back(LoadPaged(points));
    const LocalGrid local(data);
    CheckDelivered(local, extent);
    if (Crop(local.grid(), local.grid().FromExtent(extent)) != Crop(step_.grid, points)) {
      throw Error("Input changes its origin, spacing or coordinates with the extent asked of it.");
    }
    pieces.push_back(local.PieceOf(step_.grid, step_.arrays, false));
  });
  return pieces;
}

Piece GridInput::LoadPaged(const Box& points) const {
  PagedField& field = *paged_->field();
  const Catalog& catalog = field.catalog();
  const uint32_t step = StepAt(catalog.times, requested_time_.value_or(0));
  auto kept = std::make_shared<std::vector<vtkSmartPointer<vtkDataArray>>>();
  Piece piece{points, points, {}, kept};
  for (const ArrayInfo& array : step_.arrays) {
    const Box samples = catalog.grid.Samples(array.centering, points);
    kept->push_back(NewArray(array, samples.Count()));
    ReadBox(job_, field, step, *FindArray(catalog.arrays, array.name, array.centering), samples,
            DataOf(kept->back()));
    piece.arrays.push_back(DataOf(kept->back()));
  }
  return piece;
}

void GridInput::Expect(const std::vector<std::string>& names, const char* property) {
  for (const std::string& name : names) expected_.emplace_back(name, property);
}

void GridInput::CheckNames() const {
  for (const auto& [name, property] : expected_) {
    if (std::ranges::find(seen_, name, &ArrayInfo::name) != seen_.end()) continue;
    throw Error(property, ": the input has no numeric array called ", Quoted(name), ". It has ",
                Describe(seen_), ".");
  }
}

}  // namespace sluice
