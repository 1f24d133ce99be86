#include "Core/Sources/InPlace/Hdf5/Hdf5Arrays.h"

#include <set>

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Velocity.h"

namespace sluice {
namespace {

std::string WithoutRoot(const std::string& name) {
  return name.substr(name.starts_with('/') ? 1 : 0);
}

}  // namespace

AxisMap ParseAxisOrder(const std::string& letters) {
  AxisMap map;
  const std::array places{&map.space[0], &map.space[1], &map.space[2], &map.time, &map.components};
  int dimension = 0;
  for (const char letter : Lowered(letters)) {
    const size_t role = std::string_view("xyztc").find(letter);
    if (role == std::string_view::npos || *places[role] >= 0) {
      throw Error("AxisOrder is ", Quoted(letters),
                  "; it may have each of x, y, z, t and c once, slowest first, as in \"tzyx\".");
    }
    *places[role] = dimension++;
  }
  return map;
}

Interpretation InterpretHdf5(SourceFiles& files, const InPlaceOptions& given) {
  InPlaceOptions options = given;
  std::ranges::transform(given.variables, options.variables.begin(), WithoutRoot);
  std::ranges::transform(given.vector_components, options.vector_components.begin(), WithoutRoot);
  Interpretation found;
  Series series;
  std::set<std::string> other_files;
  for (uint32_t number = 0; number < options.files.size(); ++number) {
    const OpenedFile file{&files, number, options.open_hdf5};
    const std::vector<Variable> objects = file.Get()->List();
    for (const Variable& object : objects)
      other_files.insert(object.other_files.begin(), object.other_files.end());
    found.format = FindVariable(objects, "VTKHDF") != nullptr ? "VTKHDF" : "HDF5";
    const std::optional<Grid> grid = found.format == "VTKHDF"
                                         ? AddVtkHdfArrays(file, objects, options, series)
                                         : AddPlainArrays(file, objects, options, series, found);
    if (grid && found.zones.empty()) found.zones.push_back({*grid});
    if (grid && *grid != found.zones[0].grid) {
      throw Error(Quoted(file.path()),
                  " has another grid than the files before it: ", Describe(*grid), ".");
    }
  }
  series.Finish(options.times, found);
  if (found.times.size() < 2 && found.conventions.time_units == kUnknownTimeUnit)
    found.conventions.time_units.clear();
  // They are watched for changes too.
  for (const std::string& path : other_files) files.Add(path);
  if (!found.zones.empty()) AddVelocityByName(options, found);
  return found;
}

}  // namespace sluice
