#include "Core/Sources/InPlace/Cf/CfHorizontal.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Cf/MapOfGrid.h"
#include "Core/Sources/InPlace/Cf/StraightAxis.h"
#include "Core/Sources/InPlace/Cf/Turns.h"

namespace sluice {
namespace {

class HorizontalReader {
 public:
  HorizontalReader(const Placement& grid, const CfAxes& axes, std::vector<double> z,
                   Interpretation& found)
      : grid_(grid), axes_(axes), options_(grid.file->options()), z_(std::move(z)), found_(found) {}

  Horizontal Read() && {
    const Coordinate& x = grid_.axes[0].coordinate;
    const Coordinate& y = grid_.axes[1].coordinate;
    const bool are_angles =
        x && y && (IsLongitude(x) || IsInDegrees(x)) && (IsLatitude(y) || IsInDegrees(y));
    angle_ = FindGridAngle(grid_, axes_);
    result_.has_angle =
        angle_ || axes_.FindPlane(grid_, "COSALPHA") || axes_.FindPlane(grid_, "AngleCS");
    if (grid_.lon_lat[0]) lon_lat_ = Curved(grid_.lon_lat, true);
    if (grid_.x_y[0]) {
      ReadCurvedLengths();
    } else if (lon_lat_ && !are_angles && !(x && y && x.IsIn(kLength) && y.IsIn(kLength))) {
      ReadCurvedGlobe();
    } else {
      straight_ = {ReadAxis(grid_, 0), ReadAxis(grid_, 1)};
      are_angles ? ReadAngles() : ReadStraightLengths();
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] static std::string Names(const CoordinatePair& pair) {
    return Text(Quoted(pair[0].name()), " and ", Quoted(pair[1].name()));
  }

  [[nodiscard]] bool WantsLonLat() const { return options_.positions == Positions::kLonLat; }
  [[nodiscard]] bool WantsNoMap() const { return Lowered(Trimmed(options_.projection)) == "none"; }

  SharedPlane Curved(const CoordinatePair& pair, bool is_globe) {
    LazyArray both = grid_.PlaneOf(pair);
    chunks_.Add(both.chunks);
    return std::make_shared<CurvedPlane>(std::move(both), grid_.Points(), is_globe,
                                         Text(Names(pair), " in ", Quoted(pair[0].file->path())));
  }

  [[nodiscard]] LazyArray StraightPlane() const {
    return OverPlane([x = straight_[0].values, y = straight_[1].values](const Box& box) {
      std::vector<Vec2> points;
      ForEachIndex(box, [&](const Index3& at) { points.push_back({x[at[0]], y[at[1]]}); });
      return points;
    });
  }

  void AddStraightZone(Coordinates coordinates) {
    found_.zones.push_back({StraightGrid({straight_[0].values, straight_[1].values, z_})});
    found_.conventions.coordinates = coordinates;
    for (const int axis : {0, 1}) {
      if (!grid_.axes[axis].dimension.empty())
        found_.Note(axis == 0 ? "x is " : "y is ", straight_[axis].Describe(), ".");
    }
  }

  void AddCurvedZone(const SharedPlane& plane, Coordinates coordinates) {
    found_.zones.push_back({{.kind = GridKind::kCurvilinear, .points = grid_.Points()}});
    found_.arrays.push_back(Joined({"", Centering::kPoints, ScalarType::kFloat64, 3},
                                   {FilledPoints(plane), AlongAxis(z_, 2)}));
    found_.arrays.back().chunks = chunks_;
    found_.has_straight_columns = true;
    found_.conventions.coordinates = coordinates;
    for (auto* turn : {&result_.from_grid_axes, &result_.from_east_north}) {
      *turn = WhereKnown(plane, *turn);
      (*turn)->chunks = chunks_;
    }
  }

  [[nodiscard]] bool Turns(const LazyArray& turn, double least) const {
    return TurnsAnywhere(turn, grid_.Points(), least);
  }

  [[nodiscard]] std::optional<LazyArray> IfItTurns(LazyArray turn, double least) const {
    return Turns(turn, least) ? std::optional(std::move(turn)) : std::nullopt;
  }

  void ReadCurvedGlobe() {
    found_.Note("x and y are the longitude and latitude ", Names(grid_.lon_lat), ".");
    if (!options_.projection.empty())
      found_.Warn("Projection does not apply to a grid that has only longitudes and latitudes.");
    const LazyArray turn = TurnByAngle(grid_, angle_, 1).value_or(TurnByShape(grid_, lon_lat_));
    chunks_.Add(turn.chunks);
    result_.from_grid_axes = turn;
    result_.is_turned = Turns(WhereKnown(lon_lat_, turn), kSlightTurn);
    AddCurvedZone(lon_lat_, Coordinates::kGeographic);
  }

  // Ocean models with a displaced or a second pole give their axes nominal degrees.
  [[nodiscard]] bool AreAxesNominal() const {
    if (!lon_lat_) return false;
    const std::vector<double> nominal = SamplePlane(StraightPlane(), grid_.Points());
    const std::vector<double> real = SamplePlane(KnownPoints(lon_lat_), grid_.Points());
    for (size_t at = 0; at < real.size(); ++at) {
      if (std::abs(std::remainder(real[at] - nominal[at], 360)) > 1e-4) return true;
    }
    return false;
  }

  void ReadAngles() {
    const Coordinate& x = grid_.axes[0].coordinate;
    const bool is_rotated = IsAboutRotatedPole(x);
    const bool has_mapping = !(*grid_.variable)["grid_mapping"].text.empty() || !IsLongitude(x);
    const bool may_be_rotated = is_rotated || !options_.projection.empty() ||
                                (has_mapping && x.Attribute("standard_name") != "longitude");
    const MapOfGrid map =
        may_be_rotated && !WantsNoMap()
            ? FindMap({.x_y = StraightPlane(), .is_in_degrees = true, .may_be_fitted = is_rotated})
            : MapOfGrid();
    if (map.map) return ReadRotatedPole(map);
    if (AreAxesNominal() && (!is_rotated || WantsLonLat())) return ReadCurvedGlobe();
    if (is_rotated) {
      RequireNoLonLat(map);
      AddStraightZone(Coordinates::kGeographic);
      found_.Note("x and y are degrees about a rotated pole, whose place the files do not give.");
      if (!WantsNoMap()) result_.way_to_east = "Set Projection.";
      result_.is_turned = !WantsNoMap();
      return;
    }
    CheckAnglesAreTrue();
    UnwrapLongitudes(straight_[0].values);
    result_.columns = JoinAcrossSeam(straight_[0].values);
    AddStraightZone(Coordinates::kGeographic);
    DescribeLongitudes();
  }

  void CheckAnglesAreTrue() {
    const CoordinatePair own{grid_.axes[0].coordinate, grid_.axes[1].coordinate};
    if (lon_lat_ || !options_.coordinate_variables.empty() || !options_.projection.empty()) return;
    if (!IsLongitude(own[0]) || !IsLatitude(own[1])) {
      found_.Refuse("Nothing says whether ", Names(own), " in ", Quoted(grid_.file->path()),
                    " are longitude and latitude. If they are, name them in CoordinateVariables. ",
                    "If their pole is rotated, set Projection.");
    }
    // MOM's grids part from their nominal axes north of this.
    constexpr double kLastTrueLatitude = 65;
    for (const std::string& name : SplitWords((*grid_.variable)["coordinates"].text)) {
      if (!name.starts_with("geolon") || axes_.Find(name) ||
          std::ranges::max(straight_[1].values) <= kLastTrueLatitude)
        continue;
      found_.Refuse(grid_.Name(), " has its true longitudes in ", Quoted(name), ". Add the file ",
                    "that has those to FileName, or name ", Names(own), " in CoordinateVariables.");
    }
  }

  void DescribeLongitudes() {
    const std::vector<double>& x = straight_[0].values;
    if (x.size() < 2) return;
    const double width = std::abs(x.back() - x[0]);
    if (result_.columns.first > 0)
      found_.Note("Its two parts are joined, from ", Rounded(x[0]), " to ", Rounded(x.back()), ".");
    if (360 - width <= 1.5 * width / static_cast<double>(x.size() - 1))
      found_.Note("Longitude wraps, with a period of 360.");
    if (const auto gap = FindLongitudeGap(x)) {
      found_.Refuse(grid_.axes[0].coordinate.NameAndFile(), " has a gap from ", Rounded(x[*gap]),
                    " to ", Rounded(x[*gap + 1]),
                    ", in which there is no data. Put the two regions ",
                    "in files of their own, and give one to FileName.");
    }
  }

  [[nodiscard]] MapOfGrid FindMap(MapRequest request) const {
    if (lon_lat_) request.lon_lat = KnownPoints(lon_lat_);
    return FindMapOfGrid(grid_, axes_, request);
  }

  void RequireNoLonLat(const MapOfGrid& map) const {
    if (!WantsLonLat()) return;
    throw Error("Positions is LonLat, but nothing says where on the Earth ", grid_.Name(), " is",
                map.fault.empty() ? "" : ": ", map.fault,
                ". Set Projection or CoordinateVariables.");
  }

  // The rotated sphere is a globe like any other, so lengths on it need no scale.
  void ReadRotatedPole(const MapOfGrid& map) {
    // No direction is east at the pole of the rotated grid itself.
    const LazyArray x_y = Pointwise(StraightPlane(), [](double x, double y) {
      return Vec2{x, std::clamp(y, -89.99, 89.99)};
    });
    if (WantsLonLat()) {
      ShowMapAsLonLat(map, StraightPlane(), x_y);
      return found_.Note("The file's own grid is rotated.");
    }
    UnwrapLongitudes(straight_[0].values);
    AddStraightZone(Coordinates::kGeographic);
    found_.conventions.map_places = map.Places();
    found_.Note("x and y are degrees about a rotated pole, by ", map.source,
                ", and so are seeds and curves. Set Positions to LonLat for true ones.");
    TurnOnMap(*map.map, x_y);
  }

  void TurnOnMap(const GroundMap& map, const LazyArray& x_y) {
    const LazyArray from_east =
        Pointwise(x_y, [map](double x, double y) { return map.JacobianAt(x, y).from_east_north; });
    result_.from_east_north = IfItTurns(from_east, 1e-7);
    // Unless the map is conformal, its axes may not be square to each other on the ground.
    result_.from_grid_axes =
        IfItTurns(Pointwise(x_y,
                            [map](double x, double y) {
                              const MapJacobian frame = map.JacobianAt(x, y);
                              return Product(frame.from_east_north, frame.axes);
                            }),
                  kSlightTurn / 10);
    result_.is_turned = Turns(from_east, kSlightTurn) || result_.from_grid_axes;
  }

  void ShowMapAsLonLat(const MapOfGrid& map, const LazyArray& x_y, const LazyArray& for_turns) {
    const LazyArray turn = Pointwise(for_turns, [ground = *map.map](double x, double y) {
      return ground.JacobianAt(x, y).axes;
    });
    result_.from_grid_axes = turn;
    result_.is_turned = Turns(turn, kSlightTurn);
    AddCurvedZone(lon_lat_ && options_.projection.empty()
                      ? lon_lat_
                      : std::make_shared<CurvedPlane>(map.LonLatOf(x_y), grid_.Points(), true,
                                                      "The longitudes and latitudes"),
                  Coordinates::kGeographic);
    found_.Note("x and y are longitude and latitude, by ", map.source, ".");
    found_.conventions.meters_per_length_unit = 0;
    const Figure figure = map.map->figure;
    if (figure == Figure()) return;
    found_.conventions.map_scale = MapScale::Fit(
        {-180, 180, -90, 90}, [&](double, double y) { return figure.ToSphereAt(y); }, 1e-5);
  }

  // Returns the metres in one unit of x and y, or 0 if they have no unit of length.
  double FindLengthUnit(const std::array<std::string, 2>& names,
                        const std::array<std::string, 2>& units) {
    std::vector<Unit> found;
    for (const int axis : {0, 1}) {
      if (grid_.axes[axis].size == 1) continue;
      const auto unit = ParseUnit(units[axis]);
      if (!unit || (unit->dimension != kLength && unit->dimension != kPureNumber)) {
        found_.Refuse(Quoted(names[axis]), " in ", Quoted(grid_.file->path()), " has the units ",
                      Quoted(units[axis]), ", which Sluice cannot use for it. Set Units, as in [",
                      Quoted(names[axis]), ", \"km\"], or CoordinateVariables.");
        return 0;
      }
      found.push_back(*unit);
    }
    if (found.size() == 2 &&
        (found[0].in_si != found[1].in_si || found[0].dimension != found[1].dimension)) {
      found_.Refuse(Quoted(names[0]), " and ", Quoted(names[1]), " in ", Quoted(grid_.file->path()),
                    " have different units. Set Units.");
    }
    return !found.empty() && found[0].dimension == kLength ? found[0].in_si : 0;
  }

  // Returns whether it has added the zone, in longitude and latitude.
  bool PlaceOnEarth(const LazyArray& x_y, double meters, bool has_places) {
    found_.conventions.meters_per_length_unit = meters;
    const MapOfGrid map = has_places && !WantsNoMap()
                              ? FindMap({.x_y = x_y, .meters_per_unit = meters})
                              : MapOfGrid();
    if (WantsLonLat() && (map.map || lon_lat_)) {
      found_.conventions.meters_per_length_unit = 0;
      map.map ? ShowMapAsLonLat(map, x_y, x_y) : ReadCurvedGlobe();
      return true;
    }
    RequireNoLonLat(map);
    if (map.map) {
      found_.conventions.meters_per_length_unit = map.map->meters_per_unit;
      found_.conventions.map_scale = map.Scale();
      found_.conventions.map_places = map.Places();
      found_.Note("The grid is on a map, whose scale and directions are taken from ", map.source,
                  ".");
      TurnOnMap(*map.map, x_y);
    } else if (!map.fault.empty()) {
      found_.Refuse(grid_.Name(), " is on a map whose scale is not known: ", map.fault,
                    ". Set Projection, as to \"EPSG:32632\", or to \"none\" if lengths are true",
                    lon_lat_ ? "; or set Positions to LonLat." : ".");
    }
    return false;
  }

  void ReadStraightLengths() {
    for (const int axis : {0, 1}) {
      if (!straight_[axis].is_index || grid_.axes[axis].size == 1) continue;
      found_.Refuse(grid_.Name(), " has no coordinates along ", Quoted(straight_[axis].name),
                    ". Name the variables that give x and y in CoordinateVariables. If the points ",
                    "are evenly spaced, set Spacing, or Units as in [",
                    Quoted(straight_[axis].name), ", \"m\"].");
    }
    const double meters = FindLengthUnit({straight_[0].name, straight_[1].name},
                                         {straight_[0].units, straight_[1].units});
    const bool has_places =
        found_.refusal.empty() && !straight_[0].is_index && !straight_[1].is_index;
    if (PlaceOnEarth(StraightPlane(), meters, has_places)) return;
    AddStraightZone(Coordinates::kCartesian);
    if (!found_.conventions.map_scale.empty() || !angle_) return;
    result_.from_east_north = TurnByAngle(grid_, angle_, -1);
    if (result_.from_east_north) {
      result_.is_turned = Turns(*result_.from_east_north, kSlightTurn);
    } else {
      result_.way_to_east = Text("Set Units, as in [", Quoted(angle_.name()), ", \"radians\"].");
    }
  }

  void ReadCurvedLengths() {
    const CoordinatePair& pair = grid_.x_y;
    if (LookLikeAngles(pair)) {
      lon_lat_ = Curved(pair, true);
      grid_.lon_lat = pair;
      return ReadCurvedGlobe();
    }
    const SharedPlane plane = Curved(pair, false);
    const double meters =
        FindLengthUnit({pair[0].name(), pair[1].name()}, {pair[0].Units(), pair[1].Units()});
    const bool is_shown_as_lon_lat = PlaceOnEarth(FilledPoints(plane), meters, true);
    result_.from_x_y = WhereKnown(plane, result_.from_grid_axes);
    const LazyArray shape = TurnByShape(grid_, plane);
    result_.from_grid_axes =
        Derive(shape.info, {*result_.from_x_y, shape}, [](const double* in, double* out) {
          std::ranges::copy(Product({in[0], in[1], in[2], in[3]}, {in[4], in[5], in[6], in[7]}),
                            out);
        });
    if (is_shown_as_lon_lat) return;
    found_.Note("x and y are ", Names(pair), ".");
    AddCurvedZone(plane, Coordinates::kCartesian);
  }

  // Models such as POP and NEMO give their longitudes and latitudes no units, but telling names.
  [[nodiscard]] bool LookLikeAngles(const CoordinatePair& pair) const {
    const auto has = [&](int which, const char* part) {
      return Lowered(pair[which].name()).find(part) != std::string::npos;
    };
    if (!pair[0].Units().empty() ||
        !((has(0, "lon") && has(1, "lat")) || (has(0, "glam") && has(1, "gphi"))))
      return false;
    const std::vector<double> y = SamplePlane(grid_.PlaneOf(pair[1]), grid_.Points());
    return std::ranges::none_of(y, [](double value) { return std::abs(value) > 90.001; });
  }

  Placement grid_;
  const CfAxes& axes_;
  const InPlaceOptions& options_;
  std::vector<double> z_;
  Interpretation& found_;
  std::array<StraightAxis, 2> straight_;
  SharedPlane lon_lat_;
  Coordinate angle_;
  ChunkLoad chunks_;  // Of the planes that pages are computed from.
  Horizontal result_;
};

}  // namespace

Horizontal AddHorizontal(const Placement& grid, const CfAxes& axes, std::vector<double> z,
                         Interpretation& found) {
  return HorizontalReader(grid, axes, std::move(z), found).Read();
}

}  // namespace sluice
