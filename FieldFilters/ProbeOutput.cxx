#include "FieldFilters/ProbeOutput.h"

#include <vtkCellArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkTable.h>

#include "Core/Base/Memory.h"
#include "Core/Grid/ArrayNames.h"
#include "Core/Pipeline/LeafArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Sources/PageValues.h"
#include "FieldFilters/Leaves.h"
#include "FieldFilters/Probing.h"

namespace sluice {
namespace {

constexpr int kMostSegments = 10'000'000;
constexpr int64_t kMostProbedPoints = 1 << 30;

ArrayInfo ValidMask() {
  return {"vtkValidPointMask", Centering::kPoints, ScalarType::kInt8, 1, VTK_CHAR};
}

std::vector<Vec3> PointsOfLeaves(Job& job, vtkDataObject* data) {
  std::vector<Vec3> points;
  job.Together([&] {
    for (vtkDataSet* leaf : NonEmptyLeaves(data)) {
      if (std::ssize(points) + leaf->GetNumberOfPoints() > kMostProbedPoints)
        throw Error("Source has over ", kMostProbedPoints, " points on one rank.");
      std::ranges::copy(LeafPlaces(leaf, Centering::kPoints).Run(0, leaf->GetNumberOfPoints()),
                        std::back_inserter(points));
    }
  });
  return points;
}

// All go to the points, so a cell array gives way to a point array of the same name.
std::vector<uint32_t> ArraysToProbe(const FieldInput& input,
                                    const std::vector<std::string>& names) {
  std::vector<uint32_t> arrays = input.ArraysNamed(names);
  std::erase_if(arrays, [&](uint32_t array) {
    const ArrayInfo& info = input.catalog().arrays[array];
    return info.name == ValidMask().name ||
           (info.centering == Centering::kCells &&
            FindArray(input.offered(), info.name, Centering::kPoints));
  });
  return arrays;
}

ArrayInfo SampleOf(const FieldInput& input, uint32_t array) {
  ArrayInfo info = input.catalog().AtOneLevel(input.catalog().arrays[array]);
  info.roles &= kActiveScalars | kActiveVectors;
  return info;
}

void AddValues(const ArrayInfo& info, std::span<const double> values, vtkFieldData* to) {
  const auto array = NewArray(info, std::ssize(values) / info.components);
  FromDoubles(values, info.type, DataOf(array));
  Attach(to, info, array);
}

// A table of doubles, whose columns may be added at any row.
class Columns {
 public:
  explicit Columns(size_t rows) : rows_(rows) {}

  void Set(const ArrayInfo& info, size_t first_row, std::span<const double> values) {
    auto column =
        std::ranges::find(columns_, info.name, [](const auto& each) { return each.first.name; });
    if (column == columns_.end()) {
      // The output takes as much again.
      if (2.0 * static_cast<double>(rows_) * info.components * sizeof(double) >
          static_cast<double>(FreeMemoryBytes()))
        throw Error("OverTime: a table of ", rows_,
                    " rows takes more memory than this process has left. Probe fewer points.");
      column = columns_.insert(column, {info, std::vector(rows_ * info.components, kNaN)});
    }
    if (column->first.components != info.components)
      throw Error("Input: the ", Describe(info), " changes its number of components.");
    std::ranges::copy(values, column->second.data() + first_row * info.components);
  }

  void MoveTo(vtkTable* table) {
    for (auto& [info, values] : columns_)
      AddValues(info, std::exchange(values, {}), table->GetRowData());
  }

 private:
  size_t rows_;
  std::vector<std::pair<ArrayInfo, std::vector<double>>> columns_;
};

}  // namespace

vtkSmartPointer<vtkDataObject> LineToProbe(Job& job, const Vec3& from, const Vec3& to,
                                           int segments) {
  if (segments < 0 || segments > kMostSegments)
    throw Error("Resolution is ", segments, "; it must be from 0 to ", kMostSegments, ".");
  if (!std::isfinite(Norm(from) + Norm(to))) throw Error("Point1 and Point2 must be finite.");
  const auto line = vtkSmartPointer<vtkPolyData>::New();
  job.Together([&] {
    if (job.ranks().rank() != 0) return;
    const ArrayInfo coordinates{"", Centering::kPoints, ScalarType::kFloat64, 3};
    const auto points = NewArray(coordinates, segments + 1);
    std::vector<double> lengths;
    vtkNew<vtkCellArray> cells;
    cells->InsertNextCell(segments + 1);
    for (int at = 0; at <= segments; ++at) {
      const double share = static_cast<double>(at) / std::max(segments, 1);
      for (int axis = 0; axis < 3; ++axis)
        DataOf<Vec3>(points)[at][axis] = std::lerp(from[axis], to[axis], share);
      lengths.push_back(share * Norm(to - from));
      cells->InsertCellPoint(at);
    }
    AttachToDataSet(line, coordinates, points);
    segments > 0 ? line->SetLines(cells) : line->SetVerts(cells);
    AddValues({"arc_length", Centering::kPoints, ScalarType::kFloat64}, lengths,
              line->GetPointData());
  });
  return line;
}

void ProbeAt(FieldInput& input, std::optional<double> time, const std::vector<std::string>& names,
             vtkDataObject* points) {
  input.Open(time, names);
  CheckArrayNames(names, input.offered(), "Arrays", "the input");
  const std::vector<uint32_t> arrays = ArraysToProbe(input, names);
  const ProbedValues probed = Probe(input, PointsOfLeaves(input.job(), points), arrays);
  input.job().Together([&] {
    const std::vector<double> valid(probed.is_inside.begin(), probed.is_inside.end());
    for (size_t first = 0; vtkDataSet * leaf : NonEmptyLeaves(points)) {
      const auto add = [&](const ArrayInfo& info, std::span<const double> all) {
        AddValues(info,
                  all.subspan(first * info.components, leaf->GetNumberOfPoints() * info.components),
                  leaf->GetPointData());
      };
      for (size_t at = 0; at < arrays.size(); ++at)
        add(SampleOf(input, arrays[at]), probed.arrays[at]);
      add(ValidMask(), valid);
      first += leaf->GetNumberOfPoints();
    }
  });
}

void ProbeOverTime(FieldInput& input, vtkDataObject* points, const std::vector<std::string>& names,
                   vtkTable* output) {
  Job& job = input.job();
  const std::vector<Vec3> places = PointsOfLeaves(job, points);
  std::vector<double> ids(places.size());
  std::iota(ids.begin(), ids.end(),
            static_cast<double>(SumOverLowerRanks(job.ranks(), std::ssize(places))));
  const std::vector<double> times = input.times();
  const size_t steps = std::max<size_t>(times.size(), 1);
  Columns columns(steps * places.size());
  std::vector<ArrayInfo> seen;
  for (size_t step = 0; step < steps; ++step) {
    job.BeginStage(static_cast<double>(step) / static_cast<double>(steps),
                   static_cast<double>(step + 1) / static_cast<double>(steps));
    input.Open(times.empty() ? std::nullopt : std::optional(times[step]), names);
    for (const ArrayInfo& array : input.offered()) IncludeArray(array, seen);
    const std::vector<uint32_t> arrays = ArraysToProbe(input, names);
    const ProbedValues probed = Probe(input, places, arrays);
    job.Together([&] {
      const size_t row = step * places.size();
      columns.Set({"Time", {}, ScalarType::kFloat64}, row,
                  std::vector(places.size(), input.time().value_or(0)));
      columns.Set({"PointId", {}, ScalarType::kInt64}, row, ids);
      columns.Set({"Point", {}, ScalarType::kFloat64, 3}, row,
                  ToVector<double>(std::as_bytes(std::span(places))));
      for (size_t at = 0; at < arrays.size(); ++at) {
        ArrayInfo info = SampleOf(input, arrays[at]);
        if (info.name == "Time" || info.name == "PointId" || info.name == "Point")
          info.name += " (array)";
        columns.Set(info, row, probed.arrays[at]);
      }
      columns.Set(ValidMask(), row,
                  std::vector<double>(probed.is_inside.begin(), probed.is_inside.end()));
    });
  }
  CheckArrayNames(names, seen, "Arrays", "the input");
  job.Together([&] { columns.MoveTo(output); });
}

}  // namespace sluice
