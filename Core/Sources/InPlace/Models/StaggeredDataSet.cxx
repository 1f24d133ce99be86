#include "Core/Sources/InPlace/Models/StaggeredDataSet.h"

#include "Core/Base/Words.h"
#include "Core/Grid/Staggering.h"
#include "Core/Sources/InPlace/Cf/MapOfGrid.h"
#include "Core/Sources/InPlace/Models/FaceVelocity.h"
#include "Core/Sources/InPlace/Velocity.h"

namespace sluice {
namespace {

// A packed 0 comes back a little off, and a partial cell is never this small.
constexpr double kLeastWet = 1e-3;

class StaggeredDataSet {
 public:
  StaggeredDataSet(std::span<const CfFile> files, Arrangement& grid)
      : files_(files), grid_(grid), model_(grid.model), options_(grid.options()), levels_(grid) {
    found_.format = files[0].Format();
  }

  Interpretation Interpret() && {
    const CoordinatePair& pair = grid_.plane.pair;
    found_.Note("The grid is a ", model_.is_b_grid ? "B" : "C", "-grid",
                model_.name.empty() ? "" : " of ", model_.name,
                ". Its points are the corners of the cells, from ",
                pair[0] == pair[1] ? "DX and DY"
                                   : Text(Quoted(pair[0].name()), " and ", Quoted(pair[1].name())),
                ".");
    DescribePlane();
    FindMasks();
    const ModelVariables variables = ReadVariables();
    CellColumns columns(grid_, variables, found_);
    PlaceOnEarth(columns);
    const std::vector<double> z = levels_.Describe(found_);
    const Index3 points{columns.cells[0] + 1, columns.cells[1] + 1, std::ssize(z)};
    CheckGridSize(points);
    found_.zones.push_back({{.kind = GridKind::kCurvilinear, .points = points}});
    found_.arrays.push_back(Joined({"", Centering::kPoints, ScalarType::kFloat64, 3},
                                   {columns.corners, AlongAxis(z, 2)}));
    found_.has_straight_columns = true;
    AddOtherArrays(columns, variables);
    std::optional<LazyArray> heights;
    if (levels_.follows_terrain()) {
      const bool is_of_columns = mask_ && mask_->placed.axes[2].size == 1 && !is_level_count_;
      heights = levels_.Heights(columns, variables,
                                is_of_columns ? Wet(columns, variables, -0.5, 0.5) : std::nullopt,
                                found_);
      found_.arrays.push_back(*heights);
    }
    AddVelocity(columns, variables, heights);
    return std::move(found_);
  }

 private:
  [[nodiscard]] Coordinate Component(int which) const {
    return {grid_.components[which].placed.file, grid_.components[which].placed.variable};
  }

  // Models that are known by name give metres, whatever they say of a grid that is not on the
  // globe.
  void DescribePlane() {
    const GridPlane& plane = grid_.plane;
    found_.conventions.coordinates =
        plane.is_globe ? Coordinates::kGeographic : Coordinates::kCartesian;
    if (options_.component_directions == ComponentDirections::kEastNorth)
      throw Error("ComponentDirections is EastNorth, but ", Component(0).NameAndFile(),
                  " is staggered, and so along the grid.");
    if (!options_.axis_order.empty() || options_.origin != Vec3{} ||
        options_.spacing != Vec3{1, 1, 1})
      found_.Warn("AxisOrder, Origin and Spacing do not apply to a staggered grid.");
    if (plane.is_globe) return;
    const std::optional<Unit> unit = ParseUnit(plane.pair[0].Units());
    const bool is_length = unit && unit->dimension == kLength;
    found_.conventions.meters_per_length_unit = is_length             ? unit->in_si
                                                : model_.name.empty() ? 0
                                                                      : 1;
    if (is_length ? plane.pair[0].Units() == plane.pair[1].Units()
                  : !model_.name.empty() || !Component(0).IsIn(kSpeed))
      return;
    found_.Refuse(plane.pair[0].NameAndFile(), " and ", Quoted(plane.pair[1].name()),
                  " need one unit of length. ", "Set Units, as in [", Quoted(plane.pair[0].name()),
                  ", \"m\"], for each.");
  }

  void PlaceOnEarth(CellColumns& columns) {
    constexpr double kLastTrueLatitude = 66;
    const GridPlane& plane = grid_.plane;
    if (plane.is_globe) {
      if (!options_.projection.empty())
        found_.Warn("Projection does not apply to a grid that has only longitudes and latitudes.");
      if (IsAboutRotatedPole(plane.pair[0])) return ShowRotated(columns);
      if (model_.has_nominal_axes && plane.is_straight && options_.coordinate_variables.empty() &&
          PeriodOfPlane(plane) > 0 &&
          std::ranges::max(plane.pair[1].Values()) > kLastTrueLatitude) {
        found_.Refuse(plane.pair[0].NameAndFile(),
                      " is only nominal where the grid is tripolar. Add the file that has ",
                      "\"geolon_c\" to FileName or, if these axes are true, name them in "
                      "CoordinateVariables.");
      }
      return;
    }
    const double meters = found_.conventions.meters_per_length_unit;
    const MapOfGrid map =
        Lowered(Trimmed(options_.projection)) == "none" || plane.pair[0] == plane.pair[1]
            ? MapOfGrid()
            : FindMap(columns, {.meters_per_unit = meters});
    if (!map.fault.empty())
      found_.Refuse(Component(0).NameAndFile(),
                    " is on a map whose scale is not known: ", map.fault, ". Set Projection.");
    if (options_.positions == Positions::kLonLat) return ShowAsLonLat(map, columns);
    if (!map.map) return;
    found_.conventions.map_scale = map.Scale();
    found_.conventions.map_places = map.Places();
    found_.Note("The grid is on a map, whose scale is taken from ", map.source, ".");
  }

  [[nodiscard]] MapOfGrid FindMap(const CellColumns& columns, MapRequest request) const {
    Placement corners = grid_.components[0].placed;
    for (const int axis : {0, 1}) corners.axes[axis].size = columns.cells[axis] + 1;
    request.x_y = columns.corners;
    return FindMapOfGrid(corners, CfAxes(grid_.file(), grid_.shared, nullptr), request);
  }

  void ShowRotated(CellColumns& columns) {
    const MapOfGrid map = FindMap(columns, {.is_in_degrees = true});
    if (options_.positions == Positions::kLonLat) return ShowAsLonLat(map, columns);
    if (map.map) found_.conventions.map_places = map.Places();
    found_.Note(
        "x and y are degrees about a rotated pole, and so are seeds and curves. Set Positions to "
        "LonLat for true ones.");
  }

  void ShowAsLonLat(const MapOfGrid& map, CellColumns& columns) {
    if (!map.map) {
      throw Error("Positions is LonLat, but nothing says where on the Earth ",
                  Component(0).NameAndFile(), " is. Set Projection or CoordinateVariables.");
    }
    columns.corners = map.LonLatOf(columns.corners);
    columns.is_globe = true;
    found_.conventions.coordinates = Coordinates::kGeographic;
    found_.conventions.meters_per_length_unit = 0;
    found_.Note("x and y are longitude and latitude, by ", map.source, ".");
  }

  [[nodiscard]] std::optional<Site> MaskSite(const Coordinate& mask, const Site& like) {
    const std::optional<Placement> placed = grid_.axes.Learn(mask);
    if (!placed) return std::nullopt;
    std::optional<Site> site = grid_.SiteOf(mask);
    if (placed->Points()[0] == like.placed.Points()[0] &&
        placed->Points()[1] == like.placed.Points()[1])
      site = Site{*placed, like.shift};
    const int64_t layers = placed->axes[2].size;
    return layers == 1 || layers == levels_.layers() ? site : std::nullopt;
  }

  // Takes the first mask of cells that fits the grid, or else the masks of the faces. A count of
  // wet layers is of no use if the velocity is one layer chosen from several.
  void FindMasks() {
    const std::string names = Text(model_.cell_masks, " ", model_.level_counts, " mask_rho");
    for (const std::string& name : SplitWords(names)) {
      const Coordinate mask = grid_.shared.Find(name);
      is_level_count_ = IsAmong(name, model_.level_counts);
      const bool is_of_one_layer =
          levels_.is_flat() &&
          Component(0).variable->shape.size() > (grid_.components[0].placed.map.time < 0 ? 2U : 3U);
      if (!mask || (is_level_count_ && is_of_one_layer)) continue;
      mask_ = MaskSite(mask, grid_.centres);
      if (mask_) return found_.Note("Land is where ", Quoted(name), " says.");
    }
    const std::vector<Coordinate> both = FindListed(model_.face_masks, grid_.shared);
    for (size_t which = 0; which < both.size(); ++which)
      face_masks_[which] = MaskSite(both[which], grid_.components[which]);
  }

  ModelVariables ReadVariables() {
    std::set<std::string> needed = levels_.Needs();
    needed.insert({Component(0).name(), Component(1).name()});
    if (model_.has_nests) needed.insert({grid_.plane.pair[0].name(), grid_.plane.pair[1].name()});
    std::set<std::string> fixed;
    for (const std::optional<Site>& mask : {mask_, face_masks_[0], face_masks_[1]}) {
      if (mask) fixed.insert(mask->placed.variable->name);
    }
    std::set<std::string> left_out;
    const auto place = [&](const Coordinate& variable) -> std::optional<Placement> {
      const std::string& name = variable.name();
      if (!variable.variable->is_numeric || variable.variable->shape.size() < 2)
        return std::nullopt;
      const bool is_of_grid = !model_.grid_file.empty() &&
                              variable.file->Find(std::string(model_.grid_file)) != nullptr &&
                              variable.file->Find(Component(0).name()) == nullptr;
      std::optional<Site> site = options_.Wants(name) && !is_of_grid && !IsVelocity(name)
                                     ? grid_.SiteOf(variable)
                                     : std::nullopt;
      if (site && levels_.PlaceAlongZ(*site)) others_.try_emplace(name, *site);
      if (others_.contains(name) || needed.contains(name) || fixed.contains(name))
        return grid_.axes.Place(variable);
      if (options_.Wants(name) && !is_of_grid) left_out.insert(name);
      return std::nullopt;
    };
    const bool has_units = Component(0).IsIn(kSpeed) || !model_.name.empty();
    ModelVariables variables(files_, place, fixed, has_units, found_);
    if (!model_.has_nests && grid_.plane.pair[0] != grid_.plane.pair[1])
      CheckSamePlaces(files_, Component(0), grid_.plane.pair,
                      [&](const Coordinate& part) { return grid_.axes.Place(part); });
    if (!left_out.empty())
      found_.Note("Left out, for their other dimensions: ",
                  QuotedList({left_out.begin(), left_out.end()}), ".");
    return variables;
  }

  [[nodiscard]] bool IsVelocity(const std::string& name) const {
    return (name == Component(0).name() || name == Component(1).name()) &&
           std::ranges::count(options_.variables, name) == 0;
  }

  // 1 for water and 0 for land, from those positions on along x and y, and along z.
  [[nodiscard]] std::optional<LazyArray> Wet(const CellColumns& columns,
                                             const ModelVariables& variables, double across,
                                             double up) const {
    if (!mask_) return std::nullopt;
    const LazyArray mask =
        columns.At(variables[mask_->placed.variable->name], *mask_, {across, across, up});
    std::vector<double> least(levels_.layers() + 2, kLeastWet);
    for (size_t at = 0; at < least.size() && is_level_count_; ++at)
      least[at] = std::max(static_cast<double>(at) + up, 0.5);
    // Inside the files, a mask's fill value is land.
    const LazyArray inside =
        columns.At(AlongAxis(std::vector<double>(mask_->placed.axes[0].size), 0), *mask_,
                   {across, across, up});
    return Derive({.type = ScalarType::kFloat32}, {mask, AlongAxis(least, 2), inside},
                  [](const double* in, double* out) {
                    *out = std::isnan(in[2]) ? kNaN : in[0] > in[1] ? 1 : 0;
                  });
  }

  // Adds the other variables as cell arrays. For one on faces, each cell gets the mean of its
  // faces.
  void AddOtherArrays(const CellColumns& columns, const ModelVariables& variables) {
    const std::optional<LazyArray> wet = Wet(columns, variables, 0.5, 0.5);
    for (const std::string& name : variables.names()) {
      const auto other = others_.find(name);
      if (other == others_.end() || !variables.Has(name) || name == kVelocityName) continue;
      Vec3 position{};
      Index3 reach{};
      for (int axis = 0; axis < 3; ++axis) {
        reach[axis] = other->second.IsOnFaces(axis) ? 1 : 0;
        position[axis] = reach[axis] == 1 ? 0 : 0.5;
      }
      LazyArray array =
          MeanOfNeighbours(columns.At(variables[name], other->second, position), reach);
      array.info.centering = Centering::kCells;
      if (wet)
        array = Derive(array.info, {array, *wet},
                       [](const double* in, double* out) { *out = in[1] == 0 ? kNaN : in[0]; });
      found_.arrays.push_back(std::move(array));
    }
  }

  [[nodiscard]] LazyArray ComponentAtFaces(int which, const CellColumns& columns,
                                           const ModelVariables& variables) {
    const Coordinate own = Component(which);
    const Unit unit = own.file->UnitOf(*own.variable, own.Units(), {kSpeed});
    if (unit.dimension != kSpeed && model_.name.empty() &&
        (columns.is_globe || found_.conventions.meters_per_length_unit > 0))
      found_.Refuse(own.NameAndFile(), " has no units. Set Units, as in [", Quoted(own.name()),
                    ", \"m/s\"].");
    const Site& site = grid_.components[which];
    const Vec3 position{site.IsOnFaces(0) ? 0 : 0.5, site.IsOnFaces(1) ? 0 : 0.5, 0.5};
    LazyArray values = ScaledArray(columns.At(variables[own.name()], site, position),
                                   unit.in_si * columns.directions[which]);
    const std::optional<Site>& mask = face_masks_[which];
    if (!mask) return values;
    return Derive(values.info,
                  {values, columns.At(variables[mask->placed.variable->name], *mask, position)},
                  [](const double* in, double* out) { *out = in[1] > kLeastWet ? in[0] : kNaN; });
  }

  [[nodiscard]] bool StartsFromRest(const ModelVariables& variables) const {
    return found_.times.size() > 1 && std::ranges::all_of(std::array{0, 1}, [&](int which) {
             const LazyArray& component = variables[Component(which).name()];
             if (!component.IsAt(0) || !component.IsAt(1)) return false;
             const Index3 size = grid_.components[which].placed.Points();
             const auto moves = [](double value) { return std::abs(value) > 0; };
             for (const int64_t row : SpreadIndices(size[1], 9)) {
               const BoxTarget line{{{0, row, 0}, {size[0], row + 1, 1}}};
               if (std::ranges::any_of(ReadAsDoubles(component, 0, 0, {&line, 1}), moves))
                 return false;
             }
             return true;
           });
  }

  void AddVelocity(const CellColumns& columns, const ModelVariables& variables,
                   const std::optional<LazyArray>& heights) {
    const auto rising = levels_.Velocity(columns, variables, found_);
    FaceInputs inputs{.wet = Wet(columns, variables, -0.5, -0.5), .is_b_grid = model_.is_b_grid};
    for (const int which : {0, 1})
      inputs.components[which] = ComponentAtFaces(which, columns, variables);
    if (!found_.refusal.empty()) return;
    inputs.zero_is_land = model_.zero_is_land && !mask_ && !face_masks_[0];
    if (rising) inputs.rising = rising->values;
    if (!columns.moves.empty()) {
      Site nest = grid_.centres;
      nest.placed.axes[2] = {};
      inputs.present = columns.At(AlongAxis(std::vector<double>(nest.placed.axes[0].size), 0), nest,
                                  {0.5, 0.5, 0.5});
    }
    LazyArray faces = FaceVelocities(inputs, columns);
    if (inputs.zero_is_land && StartsFromRest(variables)) faces = StartingFromRest(faces);
    const bool is_omega = rising && rising->is_omega;
    faces.info.name = Text(kVelocityName, is_omega ? kOmegaSuffix : kStaggeredSuffix);
    faces.info.component_names =
        SplitWords(Text(model_.is_b_grid ? "U00 U10 U01 U11 V00 V10 V01 V11" : "U0 U1 V0 V1",
                        rising ? " W0 W1" : ""));
    found_.arrays.push_back(faces);
    found_.arrays.push_back(CentreVectors(
        {faces, found_.conventions.MetersPerLengthUnit(), is_omega ? heights : std::nullopt},
        columns));
    found_.arrays.back().info.name = kVelocityName;
    std::vector names{Component(0).name(), Component(1).name()};
    if (rising) names.push_back(rising->name);
    found_.Note("Velocity is made of ", QuotedList(names), ". It shows the cells' centres, ",
                columns.is_globe ? "to the east and north" : "along x and y",
                ". Tracers follow the fluxes through the faces.");
    if (!rising && !levels_.is_flat())
      found_.Note("It has no vertical velocity, so particles keep their depth.");
  }

  std::span<const CfFile> files_;
  Arrangement& grid_;
  const Model& model_;
  const InPlaceOptions& options_;
  ModelLevels levels_;
  Interpretation found_;
  std::optional<Site> mask_;
  bool is_level_count_ = false;
  std::array<std::optional<Site>, 2> face_masks_;
  std::map<std::string, Site> others_;
};

}  // namespace

std::optional<Interpretation> InterpretStaggered(std::span<const CfFile> files,
                                                 const SharedVariables& shared) {
  std::optional<Arrangement> grid = FindArrangement(files, shared);
  if (!grid) return std::nullopt;
  return StaggeredDataSet(files, *grid).Interpret();
}

}  // namespace sluice
