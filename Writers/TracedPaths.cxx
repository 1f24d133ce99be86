#include "Writers/TracedPaths.h"

#include <vtkCellData.h>
#include <vtkIdList.h>
#include <vtkNew.h>
#include <vtkPointData.h>

#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/LeafArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Sources/Blocklets/Schema.h"
#include "Core/Trajectories/TrajectoryAxes.h"

namespace sluice {
namespace {

using Shape = TrajectoryVariable::Shape;

// Where one particle is in the two outputs.
struct TracedPath {
  std::vector<vtkIdType> points;
  vtkIdType line = -1;
  vtkIdType end = -1;
};

vtkDataArray* PointArray(vtkPolyData* data, const std::string& name) {
  return data != nullptr ? data->GetPointData()->GetArray(name.c_str()) : nullptr;
}

int64_t IdAt(vtkPolyData* data, vtkIdType point) {
  return PointArray(data, "ParticleId")->GetVariantValue(point).ToLongLong();
}

// The pieces of a curve that was cut at a seam both have the point on it.
std::map<int64_t, TracedPath> FindPaths(vtkPolyData* curves, vtkPolyData* ends) {
  std::map<int64_t, TracedPath> paths;
  vtkNew<vtkIdList> points;
  for (vtkIdType at = 0; curves != nullptr && at < curves->GetNumberOfLines(); ++at) {
    curves->GetLines()->GetCellAtId(at, points);
    if (points->GetNumberOfIds() == 0) continue;
    TracedPath& path = paths[IdAt(curves, points->GetId(0))];
    path.line = curves->GetNumberOfVerts() + at;
    path.points.insert(path.points.end(), points->begin(), points->end());
  }
  const auto age = [times = PointArray(curves, "IntegrationTime")](vtkIdType point) {
    return std::abs(times->GetComponent(point, 0));
  };
  for (auto& [id, path] : paths) {
    if (!std::ranges::is_sorted(path.points, {}, age))
      std::ranges::stable_sort(path.points, {}, age);
    const auto alike = [&](vtkIdType a, vtkIdType b) { return age(a) == age(b); };
    path.points.erase(std::unique(path.points.begin(), path.points.end(), alike),
                      path.points.end());
  }
  for (vtkIdType at = 0; ends != nullptr && at < ends->GetNumberOfPoints(); ++at)
    paths[IdAt(ends, at)].end = at;
  return paths;
}

// Collective. Returns the arrays of all ranks, and the conventions that their field data states.
// Arrays that have one value for each particle are listed as on cells.
std::pair<std::vector<ArrayInfo>, Conventions> Survey(Job& job, vtkPolyData* curves,
                                                      vtkPolyData* ends) {
  std::vector<FieldValue> mine;
  std::string stated;
  job.Together([&] {
    for (vtkPolyData* data : {curves, ends}) {
      if (data == nullptr || data->GetNumberOfPoints() == 0) continue;
      if (PointArray(data, "ParticleId") == nullptr ||
          PointArray(data, "IntegrationTime") == nullptr)
        throw Error(
            "Save the output of a Sluice tracer: trajectories need the point arrays ParticleId and "
            "IntegrationTime.");
    }
    for (const Centering centering : {Centering::kPoints, Centering::kCells}) {
      for (const ArrayInfo& array :
           curves != nullptr ? NumericArraysOf(curves, centering) : std::vector<ArrayInfo>())
        mine.push_back({array});
    }
    for (ArrayInfo array :
         ends != nullptr ? NumericArraysOf(ends, Centering::kPoints) : std::vector<ArrayInfo>()) {
      if (array.name != "LonLat" && PointArray(curves, array.name) == nullptr)
        array.centering = Centering::kCells;
      mine.push_back({array});
    }
    stated = EncodeFieldData(ReadFieldData((curves != nullptr ? curves : ends)->GetFieldData()));
  });
  std::vector<ArrayInfo> arrays;
  for (const Bytes& theirs : DistinctOverRanks(job.ranks(), AsBytes(EncodeFieldData(mine)))) {
    for (const FieldValue& value : DecodeFieldData(theirs, "Input"))
      IncludeArray(value.info, arrays);
  }
  vtkNew<vtkFieldData> field_data;
  for (const Bytes& theirs : DistinctOverRanks(job.ranks(), AsBytes(stated)))
    WriteFieldData(DecodeFieldData(theirs, "Input"), field_data);
  return {arrays, ReadConventions(field_data)};
}

// Collective. Points with no lines are taken as the particles' ends.
void CheckOnePointEach(Job& job, vtkPolyData* ends) {
  std::vector<uint64_t> ids;
  job.Together([&] {
    for (vtkIdType at = 0; at < ends->GetNumberOfPoints(); ++at) ids.push_back(IdAt(ends, at));
    std::ranges::sort(ids);
  });
  const std::vector<bool> are_elsewhere = AreHeldByLowerRanks(job.ranks(), ids);
  if (AnyRank(job.ranks(), std::ranges::adjacent_find(ids) != ids.end() ||
                               std::count(are_elsewhere.begin(), are_elsewhere.end(), true) > 0)) {
    throw Error(
        "Save it as .csv or .lodparticles: Input has several points of one particle, and no lines "
        "that join them into trajectories.");
  }
}

class PathColumns {
 public:
  PathColumns(vtkPolyData* curves, vtkPolyData* ends, const std::vector<ArrayInfo>& arrays,
              const Conventions& conventions)
      : curves_(curves), ends_(ends), clock_({conventions.time_units, conventions.time_calendar}) {
    const auto lon_lat = FindArray(arrays, "LonLat", Centering::kPoints);
    Add(clock_.variable(), {"IntegrationTime", {}, ScalarType::kFloat64}, 0);
    for (int at = 0;
         TrajectoryVariable & variable : PositionVariables(conventions, lon_lat.has_value())) {
      Add(std::move(variable),
          at < 3 ? ArrayInfo{"", {}, ScalarType::kFloat64, 3} : arrays[*lon_lat], at % 3);
      ++at;
    }
    const std::string coordinates =
        lon_lat || conventions.IsGeographic() ? "time lat lon z" : "time y x z";
    for (const ArrayInfo& array : arrays) {
      constexpr std::array kImplied{"IntegrationTime", "ParticleId",  "LonLat",
                                    "SeedPosition",    "ReleaseTime", "vtkGhostType"};
      for (int component = 0;
           component < array.components && std::ranges::count(kImplied, array.name) == 0;
           ++component)
        AddArray(array, component, coordinates);
    }
    release_ = ColumnOf({"ReleaseTime", Centering::kCells, ScalarType::kFloat64}, 0);
  }

  void Append(const TracedPath& path, size_t variable, Bytes& out) const {
    const Column& column = columns_[variable];
    if (set.variables[variable].shape != Shape::kBoth || path.points.empty()) {
      const bool is_at_end = column.of_ends != nullptr && path.end >= 0;
      if (is_at_end || (column.of_curves != nullptr && path.line >= 0 &&
                        column.info.centering == Centering::kCells))
        column.Append(is_at_end ? column.of_ends : column.of_curves,
                      is_at_end ? path.end : path.line, out);
    } else if (column.of_curves != nullptr) {
      for (const vtkIdType point : path.points) column.Append(column.of_curves, point, out);
    }
    if (variable > 0) return;
    const bool has_line = path.line >= 0 && release_.of_curves != nullptr;
    const double release = has_line ? release_.of_curves->GetComponent(path.line, 0)
                           : path.end >= 0 && release_.of_ends != nullptr
                               ? release_.of_ends->GetComponent(path.end, 0)
                               : 0;
    for (double& time :
         std::span(reinterpret_cast<double*>(out.data()), out.size() / sizeof(double)))
      time = clock_.Of(release + time);
  }

  TrajectorySet set;

 private:
  struct Column {
    ArrayInfo info;
    int component = 0;
    vtkSmartPointer<vtkDataArray> of_curves;
    vtkSmartPointer<vtkDataArray> of_ends;

    void Append(vtkDataArray* from, vtkIdType tuple, Bytes& out) const {
      const size_t size = SizeOf(info.type);
      sluice::Append(out,
                     ByteView(DataOf(from) + tuple * info.TupleBytes() + component * size, size));
    }
  };

  [[nodiscard]] Column ColumnOf(const ArrayInfo& info, int component) const {
    const auto find = [&](vtkPolyData* data, Centering centering) -> vtkSmartPointer<vtkDataArray> {
      if (data == nullptr || data->GetNumberOfPoints() == 0) return nullptr;
      vtkDataArray* array = info.name.empty()
                                ? data->GetPoints()->GetData()
                                : AttributesOf(data, centering)->GetArray(info.name.c_str());
      return array != nullptr && array->GetNumberOfComponents() == info.components
                 ? ContiguousAs(info, array)
                 : nullptr;
    };
    return {info, component, find(curves_, info.centering), find(ends_, Centering::kPoints)};
  }

  void Add(TrajectoryVariable variable, ArrayInfo info, int component) {
    info.type = *variable.type;
    set.variables.push_back(std::move(variable));
    columns_.push_back(ColumnOf(info, component));
  }

  // Along a path, only floats can say that there is no value.
  void AddArray(const ArrayInfo& array, int component, const std::string& coordinates) {
    const std::string suffix = array.components == 1   ? ""
                               : array.components <= 3 ? Text("_", std::string(1, "xyz"[component]))
                                                       : Text("_", component);
    TrajectoryVariable variable{FreeVariableName(array.name + suffix, set.variables), array.type,
                                Shape::kTrajectory};
    if (array.centering == Centering::kPoints)
      variable = {variable.name,
                  IsFloating(array.type) ? array.type : ScalarType::kFloat64,
                  Shape::kBoth,
                  {{"coordinates", coordinates}}};
    if (array.name == "ReasonForTermination")
      variable = {variable.name, ScalarType::kInt32, variable.shape, FateAttributes()};
    if (array.name == "SeedIds") {
      variable.type = ScalarType::kInt64;
      set.text_index = set.variables.size();
    }
    Add(std::move(variable), array, component);
  }

  vtkPolyData* curves_;
  vtkPolyData* ends_;
  TrajectoryClock clock_;
  std::vector<Column> columns_;
  Column release_;
};

}  // namespace

void WriteTracedPaths(Job& job, const std::string& path, vtkPolyData* curves, vtkPolyData* ends,
                      const std::vector<std::pair<std::string, std::vector<std::string>>>& texts) {
  const auto surveyed = Survey(job, curves, ends);
  if (!AnyRank(job.ranks(), curves != nullptr)) CheckOnePointEach(job, ends);
  std::optional<PathColumns> columns;
  std::vector<TracedPath> paths;
  TrajectoryPart mine{.append = [&](size_t particle, size_t variable, Bytes& out) {
    columns->Append(paths[particle], variable, out);
  }};
  job.Together([&] {
    TrajectorySet& set = columns.emplace(curves, ends, surveyed.first, surveyed.second).set;
    set.attributes = {
        {"Conventions", "CF-1.8"}, {"featureType", "trajectory"}, {"source", "Sluice"}};
    for (const auto& [name, values] : texts) {
      if (set.text_index == 0) break;
      set.texts[set.variables.size()] = values;
      set.variables.push_back(
          {FreeVariableName(name, set.variables), std::nullopt, Shape::kTrajectory});
    }
    for (auto& [id, found] : FindPaths(curves, ends)) {
      mine.particles.push_back(
          {id, std::max<int64_t>(std::ssize(found.points), 1), found.points.empty() ? 0 : 1});
      paths.push_back(std::move(found));
    }
  });
  WriteTrajectories(job, path, columns->set, mine);
}

}  // namespace sluice
