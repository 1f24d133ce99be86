// HDF5 files that follow no convention but the usual names: x, y, z and time.
#include <numeric>

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Hdf5/Hdf5Arrays.h"
#include "Core/Sources/InPlace/Hdf5/PlainUnits.h"
#include "Core/Sources/InPlace/Packing.h"
#include "Core/Sources/InPlace/Velocity.h"

namespace sluice {
namespace {

constexpr int64_t kMostUsualComponents = 9;
constexpr std::array kCoordinateNames{"x xc x_coord x_coords xcoord coord_x",
                                      "y yc y_coord y_coords ycoord coord_y",
                                      "z zc z_coord z_coords zcoord coord_z", "time times t"};
constexpr int kTimeRole = 3;

// Arrays without components, and constant ones, may leave those dimensions out.
std::optional<AxisMap> PlainAxesOf(const Variable& array, std::string letters) {
  const size_t rank = array.shape.size();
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

std::string GroupOf(const std::string& name) { return name.substr(0, name.rfind('/') + 1); }

class PlainFile {
 public:
  PlainFile(const OpenedFile& file, const std::vector<Variable>& objects,
            const InPlaceOptions& options)
      : file_(file), objects_(objects), options_(options) {
    for (const Variable& object : objects) {
      if (!options.Wants(object.name)) continue;
      CheckReadable(file, object);
      if (object.is_numeric && object.shape.size() >= 2 && object.Count() > 0)
        wanted_.push_back(&object);
    }
    FindMain();
  }

  std::optional<Grid> AddArrays(Series& series, Interpretation& found) {
    if (main_ == nullptr) return std::nullopt;
    const std::string order = FindOrder();
    const AxisMap axes = *PlainAxesOf(*main_, order);
    const Index3 points = PointsOf(*main_, axes);
    CheckGridSize(points);
    const PlainUnits units(file_.path(), options_, wanted_, coordinates_);
    units.Describe(found.zones.empty(), found);
    std::vector<std::string> left_out;
    for (const Variable* array : wanted_) {
      const auto map = PlainAxesOf(*array, order);
      const bool has_usual_width = map && (map->components < 0 || !options_.axis_order.empty() ||
                                           array->shape[map->components] <= kMostUsualComponents);
      if (has_usual_width && PointsOf(*array, *map) == points) {
        RecordTimes times = TimesOf(*array, *map, axes);
        for (std::optional<double>& time : times) {
          if (time) time = units.InTimeOf(found, *time);
        }
        series.Add(units.InCommonUnits(*array, View(*array, *map)), file_.path(), std::move(times));
      } else if (std::ranges::count(components_, array->name) > 0) {
        throw Error("VectorComponents: ", Quoted(array->name), " has another shape than ",
                    Quoted(main_->name), ". Staggered components are not supported.");
      } else {
        left_out.push_back(array->name);
      }
    }
    if (!left_out.empty() && found.zones.empty())
      found.notes.push_back(Text("Left out, for their other shapes: ", QuotedList(left_out), "."));
    return MakeGrid(axes, points, order, found);
  }

 private:
  [[nodiscard]] std::string Name(const Variable& variable) const {
    return Text(Quoted(variable.name), " in ", Quoted(file_.path()));
  }

  [[nodiscard]] LazyArray View(const Variable& array, const AxisMap& map) const {
    return Packing(array, DefaultFill::kValue)
        .Unpacked(ViewOfVariable(file_, array, map, Centering::kPoints));
  }

  [[nodiscard]] std::vector<double> Values(const Variable& variable) const {
    std::vector<double> values = ReadSmallVariable(file_, variable);
    const Packing packing(variable, DefaultFill::kValue);
    for (double& value : values) value = packing.Unpack(value);
    return values;
  }

  // Whether its shape is that of a table and not a grid, as with the coordinates of nodes or
  // particles, or the nodes of cells.
  static bool IsTable(const Variable& array) {
    const std::vector<int64_t>& shape = array.shape;
    if (shape.size() != 2) return false;
    return std::ranges::min(shape) <= 4 ||
           (shape[1] <= kMostUsualComponents && shape[0] > 4 * shape[1]);
  }

  // The velocity's first component, or else the largest array that is no table.
  void FindMain() {
    std::vector<std::string> names;
    for (const Variable* array : wanted_) names.push_back(array->name);
    if (std::ranges::count(names, kVelocityName) > 0) names.clear();
    const auto usual = UsualComponents(names);
    components_ = options_.vector_components;
    const std::vector<std::string>& likely =
        components_.empty() && !usual.empty() ? usual[0] : components_;
    const auto rank = [&](const Variable* array) {
      return std::tuple(std::ranges::count(likely, array->name) > 0, !IsTable(*array),
                        array->Count());
    };
    if (wanted_.empty()) return;
    main_ = *std::ranges::max_element(wanted_, {}, rank);
    is_component_ = std::get<0>(rank(main_));
    for (int role = 0; role < 4; ++role) coordinates_[role] = FindCoordinate(role);
  }

  // One in the main array's own group is best. A "T" of several dimensions is a temperature.
  [[nodiscard]] const Variable* FindCoordinate(int role) const {
    const Variable* best = nullptr;
    for (const Variable& object : objects_) {
      const std::string name = object.name.substr(GroupOf(object.name).size());
      if (!object.is_numeric ||
          std::ranges::count(SplitWords(kCoordinateNames[role]), Lowered(name)) == 0 ||
          (role == kTimeRole ? object.shape.size() > 1 || name == "T" : object.shape.empty()))
        continue;
      if (best == nullptr || GroupOf(object.name) == GroupOf(main_->name)) best = &object;
    }
    return best;
  }

  // Whether the file's lists of coordinates have the lengths that this order gives them.
  // Those of cells' edges have one more.
  [[nodiscard]] bool FitsCoordinates(const std::string& order, bool has_edges) const {
    const auto map = PlainAxesOf(*main_, order);
    if (!map || (map->components >= 0 && main_->shape[map->components] > kMostUsualComponents))
      return false;
    for (int role = 0; role < 4; ++role) {
      const Variable* list = coordinates_[role];
      const int dimension = role == kTimeRole ? map->time : map->space[role];
      if (list == nullptr || list->shape.size() > 1) {
        if (role == kTimeRole && dimension >= 0) return false;
      } else if (const double extra =
                     list->Count() -
                     static_cast<double>(dimension < 0 ? 1 : main_->shape[dimension]);
                 extra != (role != kTimeRole && dimension >= 0 && has_edges ? 1 : 0)) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::string FindOrder() const {
    const std::vector<int64_t>& shape = main_->shape;
    const auto is_list = [](const Variable* list) {
      return list != nullptr && list->shape.size() == 1;
    };
    const bool has_lists = is_list(coordinates_[0]) && is_list(coordinates_[1]);
    std::string order = Lowered(options_.axis_order);
    if (order.empty() &&
        (has_lists || (is_list(coordinates_[kTimeRole]) && coordinates_[kTimeRole]->Count() > 1))) {
      // With x and y but no z, a third dimension is time or components, if it can be.
      const char* orders = has_lists
                               ? "yxc tyxc zyxc tzyxc xyc txyc xyzc txyzc czyx cxyz tczyx tcxyz"
                               : "tyxc tzyxc";
      for (const std::string& tried : SplitWords(orders)) {
        const bool keeps_all = tried.size() - (tried.ends_with('c') ? 1 : 0) <= shape.size();
        const bool is_vector = tried.size() == shape.size() && tried.find('c') != std::string::npos;
        if (keeps_all && !(is_component_ && is_vector) &&
            (FitsCoordinates(tried, false) || FitsCoordinates(tried, true)))
          return tried;
      }
    }
    if (order.empty()) {
      const bool may_be_vectors =
          shape.size() == 3 && shape[2] <= 3 && shape[2] > 1 && std::min(shape[0], shape[1]) > 3;
      if (!is_component_ && (IsTable(*main_) || may_be_vectors)) {
        throw Error(
            Name(*main_), " has ", shape[shape.size() - 2], " rows of ", shape.back(),
            " numbers, like a table of nodes or particles. Only grids are read in place, so open "
            "such a file with ParaView's own reader. If it is a grid, say which dimension is which "
            "with AxisOrder, as in ",
            shape.size() == 2 ? "\"yx\"." : R"("yxc" or "zyx".)");
      }
      // A component of the velocity has no components of its own.
      const bool is_usual = shape.size() <= 3 ||
                            (!is_component_ && shape.back() <= kMostUsualComponents) ||
                            shape.back() == 1;
      if (is_usual) order = shape.size() == 2 ? "yxc" : "zyxc";
    }
    if (!order.empty() && PlainAxesOf(*main_, order)) return order;
    throw Error(Name(*main_), " has ", shape.size(),
                " dimensions. Say which is which with AxisOrder, slowest first, as in \"tzyx\" or "
                "\"czyx\".");
  }

  // An attribute of the main array or of a group above it. Its name may be in any letter case.
  [[nodiscard]] std::vector<double> Inherited(std::string_view attribute) const {
    for (std::string name = main_->name;;
         name.resize(std::max<size_t>(GroupOf(name).size(), 1) - 1)) {
      if (const Variable* object = FindVariable(objects_, name)) {
        for (const auto& [key, value] : object->attributes) {
          if (Lowered(key) == attribute) return value.numbers;
        }
      }
      if (name.empty()) return {};
    }
  }

  [[nodiscard]] RecordTimes TimesOf(const Variable& array, const AxisMap& map,
                                    const AxisMap& main) const {
    const int64_t steps = map.time < 0 ? 1 : array.shape[map.time];
    if (steps > kMaxPointsPerAxis)
      throw Error(Name(array), " has over ", kMaxPointsPerAxis, " steps.");
    const Variable* list = coordinates_[kTimeRole];
    const std::vector<double> times = list != nullptr && list->Count() == static_cast<double>(steps)
                                          ? Values(*list)
                                          : Inherited("time");
    const bool is_constant = map.time < 0 && main.time >= 0;
    if (is_constant || std::ssize(times) != steps || !options_.times.empty())
      return RecordTimes(steps);
    return {times.begin(), times.end()};
  }

  // For the first file, `found` gets a note, and the points of a curvilinear grid.
  Grid MakeGrid(const AxisMap& axes, const Index3& points, const std::string& order,
                Interpretation& found) const {
    Grid grid{.points = points, .origin = options_.origin, .spacing = options_.spacing};
    const InPlaceOptions unset;
    std::vector<std::string> used;
    if (grid.origin == unset.origin && grid.spacing == unset.spacing) {
      for (const auto& [name, vector] :
           {std::pair("origin", &grid.origin), {"spacing", &grid.spacing}}) {
        const std::vector<double> given = Inherited(name);
        if (given.size() < 2 || given.size() > 3) continue;
        std::ranges::copy(given, vector->begin());
        used.emplace_back(name);
      }
      for (int axis = 0; axis < 3; ++axis) {
        if (!std::isfinite(grid.origin[axis] + grid.spacing[axis]) ||
            (grid.spacing[axis] == 0 && points[axis] > 1))
          throw Error(Name(*main_),
                      " has an impossible origin or spacing. Set Origin and Spacing.");
        if (grid.spacing[axis] == 0) grid.spacing[axis] = 1;
      }
      PlaceByCoordinates(axes, order, grid, used, found);
    }
    if (found.zones.empty()) {
      found.notes.push_back(Text("Dimensions are taken as ", order, " (AxisOrder), and placed by ",
                                 used.empty() ? "Origin and Spacing" : QuotedList(used), "."));
    }
    return grid;
  }

  void PlaceByCoordinates(const AxisMap& axes, const std::string& order, Grid& grid,
                          std::vector<std::string>& used, Interpretation& found) const {
    Grid placed{.kind = GridKind::kRectilinear, .points = grid.points};
    std::vector<LazyArray> parts;
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double>& along = placed.coordinates[axis];
      for (int64_t at = 0; at < grid.points[axis]; ++at)
        along.push_back(grid.origin[axis] + grid.spacing[axis] * static_cast<double>(at));
      const Variable* given = coordinates_[axis];
      const auto map = given != nullptr ? PlainAxesOf(*given, order) : std::nullopt;
      if (map && map->time < 0 && map->components < 0 && PointsOf(*given, *map) == grid.points) {
        placed.kind = GridKind::kCurvilinear;
        parts.push_back(View(*given, *map));
        used.push_back(given->name);
        continue;
      }
      if (given != nullptr && given->Count() == static_cast<double>(along.size())) {
        along = Values(*given);
        used.push_back(given->name);
      } else if (given != nullptr && given->Count() == static_cast<double>(along.size() + 1)) {
        const std::vector<double> edges = Values(*given);
        for (size_t at = 0; at < along.size(); ++at)
          along[at] = std::midpoint(edges[at], edges[at + 1]);
        used.push_back(given->name);
      } else if (given != nullptr && axes.space[axis] >= 0) {
        throw Error(
            Name(*given), " does not have a coordinate for each of the ", along.size(),
            " points of ", Quoted(main_->name),
            " along that axis. Set AxisOrder, or place the points with Origin and Spacing.");
      }
      parts.push_back(AlongAxis(along, axis));
    }
    if (placed.kind == GridKind::kCurvilinear) {
      grid = {.kind = GridKind::kCurvilinear, .points = grid.points};
      AddPoints(Joined({"", Centering::kPoints, ScalarType::kFloat64, 3}, std::move(parts)), grid,
                found);
    } else if (std::ranges::any_of(std::span(coordinates_).first(3),
                                   [](const Variable* given) { return given != nullptr; })) {
      grid = std::move(placed);
    }
  }

  // The first file gives the points. Those of later files are only compared with them, at a few
  // places along the grid's diagonal.
  void AddPoints(LazyArray points, const Grid& grid, Interpretation& found) const {
    if (found.zones.empty()) return found.arrays.push_back(std::move(points));
    if (found.zones[0].grid != grid) return;
    std::vector<BoxTarget> samples;
    for (int64_t part = 0; part <= 4; ++part) {
      samples.push_back({BoxAt({(grid.points[0] - 1) * part / 4, (grid.points[1] - 1) * part / 4,
                                (grid.points[2] - 1) * part / 4})});
    }
    if (ReadAsDoubles(points, 0, 0, samples) != ReadAsDoubles(*found.Find(""), 0, 0, samples))
      throw Error(Quoted(file_.path()), " has other points than the files before it.");
  }

  const OpenedFile& file_;
  const std::vector<Variable>& objects_;
  const InPlaceOptions& options_;
  std::vector<const Variable*> wanted_;
  std::vector<std::string> components_;  // Those that the user has named.
  const Variable* main_ = nullptr;
  bool is_component_ = false;
  std::array<const Variable*, 4> coordinates_{};  // Of x, y, z and time.
};

}  // namespace

std::optional<Grid> AddPlainArrays(const OpenedFile& file, const std::vector<Variable>& objects,
                                   const InPlaceOptions& options, Series& series,
                                   Interpretation& found) {
  return PlainFile(file, objects, options).AddArrays(series, found);
}

}  // namespace sluice
