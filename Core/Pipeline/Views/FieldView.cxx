#include "Core/Pipeline/Views/FieldView.h"

#include <vtkPointData.h>

#include "Core/Base/Memory.h"
#include "Core/Grid/Masks.h"
#include "Core/Grid/Staggering.h"
#include "Core/Pipeline/VtkArrays.h"

namespace sluice {
std::vector<uint32_t> ArraysToShow(const PagedField& field, uint32_t step,
                                   const FieldView::Part& part) {
  const Catalog& catalog = field.catalog();
  std::vector<uint32_t> arrays = field.FactsAt(step)->arrays;
  if (part.arrays.empty()) return arrays;
  std::set<uint32_t> chosen;
  for (const uint32_t array : arrays) {
    const ArrayInfo& info = catalog.arrays[array];
    if (std::ranges::count(part.arrays, info.name) > 0) {
      chosen.insert(array);
      if (const auto faces = FindStaggered(catalog.arrays, info)) chosen.insert(faces->array);
    }
    if (IsMask(info) || info.IsCoordinates() || info.name == catalog.conventions.vertical)
      chosen.insert(array);
  }
  std::erase_if(arrays, [&](uint32_t array) { return !chosen.contains(array); });
  return arrays;
}

void LiftPoints(const Grid& grid, const Conventions& conventions, vtkDataSet* output) {
  const MissingValues missing(conventions.fill_values);
  vtkDataArray* heights = output->GetPointData()->GetArray(conventions.vertical.c_str());
  const ArrayInfo info{"", Centering::kPoints, ScalarType::kFloat64, 3};
  const auto lifted = NewArray(info, grid.PointBox().Count());
  Vec3* points = DataOf<Vec3>(lifted);
  for (int64_t at = 0; at < grid.PointBox().Count(); ++at) {
    if (grid.kind == GridKind::kCurvilinear) {
      output->GetPoint(at, points[at].data());
    } else {
      points[at] = grid.PointAt(grid.PointBox().IndexAt(at));
    }
    const double height = heights != nullptr ? heights->GetComponent(at, 0) : kNaN;
    points[at][2] = missing.IsMissingComponent(height) ? 0 : height;
  }
  AttachToDataSet(output, info, lifted);
}

bool IsLayered(const Catalog& catalog, uint32_t zone) {
  if (catalog.conventions.vertical.empty()) return false;
  const auto heights = FindArray(catalog.arrays, catalog.conventions.vertical, Centering::kPoints);
  return heights && catalog.arrays[*heights].IsIn(zone);
}

Grid ShownGrid(const Catalog& catalog, uint32_t zone, const Grid& grid, const Box& points) {
  Grid shown = Crop(grid, points);
  if (!IsLayered(catalog, zone)) return shown;
  return {GridKind::kCurvilinear, shown.first_index, shown.points};
}

Box SamplesToShow(const Grid& grid, Centering centering, const Box& points) {
  Box samples = grid.Samples(centering, points);
  for (int axis = 0; axis < 3; ++axis) {
    if (samples.Size(axis) > 0) continue;
    samples.begin[axis] = std::min(samples.begin[axis], grid.Cells(axis) - 1);
    samples.end[axis] = samples.begin[axis] + 1;
  }
  return samples;
}

double BytesToShow(const Grid& grid, const ArrayInfo& array, const Box& points) {
  return static_cast<double>(SamplesToShow(grid, array.centering, points).Count()) *
         static_cast<double>(array.TupleBytes());
}

void CheckFitsInMemory(const PagedField& field, double bytes) {
  if (bytes <= static_cast<double>(FreeMemoryBytes())) return;
  throw Error(
      "One step of ", Quoted(field.name()), " at full resolution takes ",
      static_cast<int64_t>(bytes / kMiB), " MiB, more memory than this process has left. ",
      "SluiceSlice, SluiceContour, SluiceProbe, SluiceCalculator and SluiceGradient need little ",
      "memory when attached directly, as do Sluice's tracers and writers. Or set ",
      field.catalog().IsMesh() ? "a box" : "a Region",
      " or fewer Arrays on the reader, or use more nodes. ",
      "To work on the coarse copy instead, set Resolution to Preview.");
}

}  // namespace sluice
