#include "Core/Formats/Hdf5Arrays.h"

#include "Core/Base/Words.h"
#include "Core/Formats/Velocity.h"

namespace sluice {
namespace {

constexpr int64_t kMostUsualComponents = 9;

// Arrays without components, and constant ones, may leave those dimensions out.
std::optional<AxisMap> PlainAxesOf(const Variable& array, const std::string& order) {
  const size_t rank = array.shape.size();
  if (order.empty()) {
    if (rank < 2 || rank > 4 || (rank == 4 && array.shape[3] > kMostUsualComponents))
      return std::nullopt;
    return ParseAxisOrder(rank == 2 ? "yx" : rank == 3 ? "zyx" : "zyxc");
  }
  std::string letters = Lowered(order);
  for (const char optional : {'c', 't'}) {
    if (letters.size() > rank) std::erase(letters, optional);
  }
  return letters.size() == rank ? std::optional(ParseAxisOrder(letters)) : std::nullopt;
}

Index3 PointsOf(const Variable& array, const AxisMap& map) {
  Index3 points{};
  for (int axis = 0; axis < 3; ++axis)
    points[axis] = map.space[axis] < 0 ? 1 : array.shape[map.space[axis]];
  return points;
}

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

std::optional<Grid> AddPlainArrays(const OpenedFile& file, const std::vector<Variable>& objects,
                                   const InPlaceOptions& options, Series& series,
                                   Interpretation& found) {
  std::vector<const Variable*> wanted;
  const Variable* largest = nullptr;
  for (const Variable& object : objects) {
    if (!object.is_numeric || object.shape.size() < 2 || object.Count() == 0 ||
        !options.Wants(object.name))
      continue;
    wanted.push_back(&object);
    if (largest == nullptr || object.Count() > largest->Count()) largest = &object;
  }
  if (largest == nullptr) return std::nullopt;
  const auto is_component = [&](const Variable* array) {
    return std::ranges::count(options.vector_components, array->name) > 0;
  };
  if (const auto first = std::ranges::find_if(wanted, is_component); first != wanted.end())
    largest = *first;
  const auto axes = PlainAxesOf(*largest, options.axis_order);
  if (!axes) {
    throw Error(Quoted(largest->name), " in ", Quoted(file.path()), " has ", largest->shape.size(),
                " dimensions. Say which is which with AxisOrder, slowest first, as in \"tzyx\" or "
                "\"czyx\".");
  }
  const Grid grid{
      .points = PointsOf(*largest, *axes), .origin = options.origin, .spacing = options.spacing};
  CheckGridSize(grid.points);
  std::vector<std::string> left_out;
  for (const Variable* array : wanted) {
    const auto map = PlainAxesOf(*array, options.axis_order);
    if (map && PointsOf(*array, *map) == grid.points) {
      const int64_t steps = map->time < 0 ? 1 : array->shape[map->time];
      if (steps > kMaxPointsPerAxis)
        throw Error(Quoted(array->name), " has over ", kMaxPointsPerAxis, " steps.");
      series.Add(ViewOfVariable(file, *array, *map, Centering::kPoints), file.path(),
                 RecordTimes(steps));
    } else if (is_component(array)) {
      throw Error("VectorComponents: ", Quoted(array->name), " has another shape than ",
                  Quoted(largest->name), ". Staggered components are not supported.");
    } else {
      left_out.push_back(array->name);
    }
  }
  if (!left_out.empty() && found.zones.empty())
    found.notes.push_back(Text("Left out, for their other shapes: ", QuotedList(left_out), "."));
  return grid;
}

Interpretation InterpretHdf5(SourceFiles& files, const InPlaceOptions& given) {
  InPlaceOptions options = given;
  std::ranges::transform(given.variables, options.variables.begin(), WithoutRoot);
  std::ranges::transform(given.vector_components, options.vector_components.begin(), WithoutRoot);
  Interpretation found;
  Series series;
  for (uint32_t number = 0; number < options.files.size(); ++number) {
    const OpenedFile file{&files, number, options.open_hdf5};
    const std::vector<Variable> objects = file.Get()->List();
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
  if (found.format == "HDF5") {
    found.notes.push_back(
        Text("Dimensions are taken as ",
             options.axis_order.empty() ? "z, y, x and components" : options.axis_order,
             " (AxisOrder), and placed by Origin and Spacing."));
  }
  if (!found.zones.empty()) AddVelocityByName(options, found);
  return found;
}

}  // namespace sluice
