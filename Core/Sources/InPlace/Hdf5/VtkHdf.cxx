#include "Core/Sources/InPlace/Hdf5/Hdf5Arrays.h"
#include "Core/Sources/InPlace/Packing.h"

namespace sluice {
namespace {

Grid GridOfVtkHdf(const OpenedFile& file, const Variable& root) {
  const std::string& type = root["Type"].text;
  if ((!type.empty() && type != "ImageData") || root["WholeExtent"].numbers.empty()) {
    throw Error(Quoted(file.path()),
                " is VTKHDF, but not image data. Open it with ParaView's own reader.");
  }
  const auto numbers = [&](const char* name, size_t count) {
    const std::vector<double>& found = root[name].numbers;
    if (found.size() == count &&
        std::ranges::all_of(found, [](double x) { return std::isfinite(x); }))
      return found;
    throw Error(Quoted(file.path()), ": the attribute ", name, " must be ", count, " numbers.");
  };
  const std::vector<double> extent = numbers("WholeExtent", 6);
  if (std::ranges::any_of(extent, [](double x) { return std::abs(x) >= INT32_MAX; })) {
    throw Error(Quoted(file.path()), " has an impossible WholeExtent.");
  }
  Grid grid;
  for (size_t axis = 0; axis < 3; ++axis) {
    grid.first_index[axis] = static_cast<int64_t>(extent[2 * axis]);
    grid.points[axis] = static_cast<int64_t>(extent[2 * axis + 1]) - grid.first_index[axis] + 1;
    grid.origin[axis] = numbers("Origin", 3)[axis];
    grid.spacing[axis] = numbers("Spacing", 3)[axis];
    if (root.attributes.contains("Direction"))
      std::copy_n(&numbers("Direction", 9)[3 * axis], 3, grid.direction[axis].begin());
  }
  CheckGridSize(grid.points);
  return grid;
}

// Time comes first, and then z, y, x and any components. A flat axis may be left out.
std::optional<AxisMap> MatchShape(const Variable& array, const Index3& size, bool has_time) {
  AxisMap map{.time = has_time ? 0 : -1};
  int next = has_time ? 1 : 0;
  const int rank = static_cast<int>(array.shape.size());
  for (int axis = 2; axis >= 0; --axis) {
    if (next < rank && array.shape[next] == size[axis]) {
      map.space[axis] = next++;
    } else if (size[axis] != 1) {
      return std::nullopt;
    }
  }
  if (next + 1 == rank) map.components = next++;
  return next == rank && rank > 0 ? std::optional(map) : std::nullopt;
}

// The record of each step: its offset if the file lists those, and else its number.
std::vector<double> RecordsOfSteps(const OpenedFile& file, const Variable* offsets,
                                   const Variable& array, size_t steps) {
  std::vector<double> records =
      offsets != nullptr ? ReadSmallVariable(file, *offsets) : std::vector<double>();
  while (offsets == nullptr && records.size() < steps)
    records.push_back(static_cast<double>(records.size()));
  const auto exists = [&](double record) {
    return record >= 0 && record < static_cast<double>(array.shape[0]) && record < UINT32_MAX;
  };
  if (records.size() >= steps &&
      std::all_of(records.begin(), records.begin() + static_cast<int64_t>(steps), exists))
    return records;
  throw Error(Quoted(file.path()), ": ", Quoted(array.name), " lacks some of the ", steps,
              " steps.");
}

}  // namespace

Grid AddVtkHdfArrays(const OpenedFile& file, const std::vector<Variable>& objects,
                     const InPlaceOptions& options, Series& series) {
  for (const char* name : {"VTKHDF", "VTKHDF/Steps", "VTKHDF/PointData", "VTKHDF/CellData"}) {
    if (const Variable* group = FindVariable(objects, name)) CheckReadable(file, *group);
  }
  Grid grid = GridOfVtkHdf(file, *FindVariable(objects, "VTKHDF"));
  RecordTimes times{std::nullopt};
  const Variable* values = FindVariable(objects, "VTKHDF/Steps/Values");
  if (values != nullptr) {
    const std::vector<double> read = ReadSmallVariable(file, *values);
    times.assign(read.begin(), read.end());
    for (const double count : (*FindVariable(objects, "VTKHDF/Steps"))["NSteps"].numbers) {
      if (count >= 0 && count < static_cast<double>(times.size()))
        times.resize(static_cast<size_t>(count));
    }
  }
  for (const Centering centering : {Centering::kPoints, Centering::kCells}) {
    const std::string kind = centering == Centering::kPoints ? "PointData" : "CellData";
    const std::string folder = "VTKHDF/" + kind;
    for (const Variable& object : objects) {
      if (!object.name.starts_with(folder + "/")) continue;
      const std::string name = object.name.substr(folder.size() + 1);
      if (!options.Wants(name)) continue;
      CheckReadable(file, object);
      if (!object.is_numeric) continue;
      const auto map =
          MatchShape(object, grid.Samples(centering, grid.PointBox()).Sizes(), values != nullptr);
      if (!map)
        throw Error(Quoted(file.path()), ": ", Quoted(object.name), " does not have the shape of ",
                    Describe(grid), ".");
      LazyArray array = Packing(object, DefaultFill::kValue)
                            .Unpacked(ViewOfVariable(file, object, *map, centering));
      array.info.name = name;
      const Variable& group = *FindVariable(objects, folder);
      array.info.roles =
          (group["Scalars"].text == name ? kActiveScalars : 0) |
          (group["Vectors"].text == name && array.info.components == 3 ? kActiveVectors : 0);
      if (values != nullptr) {
        const Variable* offsets =
            FindVariable(objects, Text("VTKHDF/Steps/", kind, "Offsets/", name));
        array.read = [read = array.read,
                      records = RecordsOfSteps(file, offsets, object, times.size())](
                         uint32_t step, uint32_t zone, auto targets) {
          read(static_cast<uint32_t>(records[step]), zone, targets);
        };
      }
      series.Add(std::move(array), file.path(), times);
    }
  }
  return grid;
}

}  // namespace sluice
