#include "Core/Sources/InPlace/Cf/MapOfGrid.h"

#include "Core/Sources/InPlace/Cf/FittedMap.h"
#include "Core/Sources/InPlace/Cf/GridMapping.h"
#include "Core/Sources/InPlace/Cf/Projection.h"

namespace sluice {
namespace {

constexpr int64_t kMapSamples = 49;  // On an axis.
constexpr double kMapStepMeters = 100;

class MapFinder {
 public:
  MapFinder(const Placement& grid, const MapRequest& request)
      : grid_(grid),
        request_(request),
        places_(SamplePlane(request.x_y, grid.Points(), kMapSamples)) {
    found_.ranges = {kInfinity, -kInfinity, kInfinity, -kInfinity};
    for (size_t at = 0; at < places_.size(); ++at) {
      double* range = &found_.ranges[at % 2 * 2];
      range[0] = std::min(range[0], places_[at]);
      range[1] = std::max(range[1], places_[at]);
    }
    if (!request.lon_lat) return;
    const std::vector<double> angles = SamplePlane(*request.lon_lat, grid.Points(), kMapSamples);
    for (size_t at = 0; at < angles.size(); at += 2) {
      if (!std::isnan(angles[at]))
        known_.push_back({{places_[at], places_[at + 1]}, {angles[at], angles[at + 1]}});
    }
    // An idealized model gives all its points one latitude, or one longitude.
    for (const int part : {0, 1}) {
      const auto is_as_first = [&](const MapPoint& point) {
        return point.lon_lat[part] == known_[0].lon_lat[part];
      };
      if (std::ranges::all_of(known_, is_as_first)) known_.clear();
    }
  }

  MapOfGrid Find(const GridMapping& mapping) && {
    const bool is_given = !grid_.file->options().projection.empty();
    std::string fault = mapping.fault;
    std::optional<GroundMap> declared;
    for (const std::string& definition : mapping.definitions) {
      try {
        const std::optional<GroundMap> map = MapBy(definition);
        if (!map) fault.clear();
        if (!map) break;
        if (is_given || Agrees(*map)) return With(*map, mapping.source);
        if (!declared) declared = map;
      } catch (const Error& failure) {
        if (is_given) throw Error("Projection: ", failure.what(), ".");
        fault = failure.what();
      }
    }
    if (!known_.empty() && request_.may_be_fitted && MetersPerUnit() > 0) {
      const std::string names =
          Text(Quoted(grid_.lon_lat[0].name()), " and ", Quoted(grid_.lon_lat[1].name()));
      const double meters = MetersPerUnit();
      if (const auto map = FitMap(known_, found_.ranges, meters, CellWidth() * meters))
        return With(*map,
                    declared ? Text(names, ", which ", mapping.source, " does not match") : names);
      found_.fault = Text("no smooth map leads from its x and y to ", names);
    }
    if (declared) return With(*declared, mapping.source);
    if (!fault.empty()) found_.fault = Text(mapping.source, " cannot be used, since ", fault);
    return found_;
  }

 private:
  [[nodiscard]] double MetersPerUnit() const {
    return request_.is_in_degrees ? kMetersPerDegree : request_.meters_per_unit;
  }

  [[nodiscard]] double CellWidth() const {
    const auto width = [&](size_t axis) {
      return (found_.ranges[2 * axis + 1] - found_.ranges[2 * axis]) /
             static_cast<double>(std::max<int64_t>(grid_.axes[axis].size - 1, 1));
    };
    return std::max(width(0), width(1));
  }

  // Nothing if the definition is for other coordinates than the grid's, such as its auxiliary ones.
  [[nodiscard]] std::optional<GroundMap> MapBy(const std::string& definition) const {
    const auto projection = std::make_shared<const Projection>(definition);
    using enum Projection::Kind;
    if (projection->kind() != (request_.is_in_degrees ? kRotatedPole : kProjected)) {
      if (grid_.file->options().projection.empty()) return std::nullopt;
      if (request_.is_in_degrees && projection->kind() == kLonLat) return std::nullopt;
      throw Error("it does not suit x and y, which are ",
                  request_.is_in_degrees ? "angles" : "lengths");
    }
    const double meters = MetersPerUnit() > 0 ? MetersPerUnit() : projection->meters_per_unit();
    const double scale = request_.is_in_degrees ? 1 : meters;
    const auto lon_lat = [=](double x, double y) {
      return projection->ToLonLat(scale * x, scale * y);
    };
    const GroundMap map{lon_lat, projection->figure(), meters, kMapStepMeters / meters};
    if (!AnchorOf(map)) throw Error("it puts no point of the grid on the Earth");
    return map;
  }

  // Longitudes and latitudes are often those of a cell's corner, which changes no scale to speak
  // of.
  [[nodiscard]] bool Agrees(const GroundMap& map) const {
    const double allowed_meters = 100 + 1.5 * CellWidth() * map.meters_per_unit;
    return std::ranges::all_of(known_, [&](const MapPoint& point) {
      const Vec3 mapped = map.figure.PointAt(map.lon_lat(point.x_y[0], point.x_y[1]));
      return !(Norm(mapped - map.figure.PointAt(point.lon_lat)) > allowed_meters);
    });
  }

  [[nodiscard]] std::optional<Vec2> AnchorOf(const GroundMap& map) const {
    std::vector<Vec2> places;
    for (size_t at = 0; at < places_.size(); at += 2)
      places.push_back({places_[at], places_[at + 1]});
    const auto [left, right, bottom, top] = found_.ranges;
    const Vec2 middle{(left + right) / 2, (bottom + top) / 2};
    std::ranges::stable_sort(places, {}, [&](const Vec2& place) {
      return std::hypot(place[0] - middle[0], place[1] - middle[1]);
    });
    for (const Vec2& place : places) {
      if (std::isfinite(map.JacobianAt(place[0], place[1]).stretch.xx)) return place;
    }
    return std::nullopt;
  }

  MapOfGrid With(const GroundMap& map, const std::string& source) {
    return {map, source, {}, found_.ranges, AnchorOf(map).value_or(Vec2{})};
  }

  const Placement& grid_;
  const MapRequest& request_;
  std::vector<double> places_;
  std::vector<MapPoint> known_;
  MapOfGrid found_;
};

}  // namespace

// A corner that is off the Earth stands for the first place on the way to the middle that is on it.
Vec2 MapOfGrid::OnEarth(double x, double y) const {
  constexpr int kStepsInward = 32;
  for (int step = 0; step < kStepsInward; ++step) {
    const double share = static_cast<double>(step) / kStepsInward;
    const Vec2 place{std::lerp(x, anchor[0], share), std::lerp(y, anchor[1], share)};
    const Stretch stretch = map->JacobianAt(place[0], place[1]).stretch;
    if (std::isfinite(stretch.xx + stretch.yy + stretch.xy)) return place;
  }
  return anchor;
}

MapScale MapOfGrid::Scale() const {
  const auto stretch_at = [&](double x, double y) {
    const Vec2 place = OnEarth(x, y);
    return map->JacobianAt(place[0], place[1]).stretch;
  };
  return MapScale::Fit(ranges, stretch_at, 1e-6);
}

MapPlaces MapOfGrid::Places() const {
  return MapPlaces::Fit(ranges, [&](double x, double y) {
    const Vec2 lon_lat = map->lon_lat(x, y);
    if (std::isfinite(lon_lat[0] + lon_lat[1])) return lon_lat;
    const Vec2 place = OnEarth(x, y);
    return map->lon_lat(place[0], place[1]);
  });
}

LazyArray MapOfGrid::LonLatOf(LazyArray x_y) const {
  const double middle = map->lon_lat(anchor[0], anchor[1])[0];
  return Pointwise(std::move(x_y), [lon_lat = map->lon_lat, middle](double x, double y) {
    Vec2 point = lon_lat(x, y);
    point[0] -= 360 * std::round((point[0] - middle) / 360);
    return point;
  });
}

MapOfGrid FindMapOfGrid(const Placement& grid, const CfAxes& axes, const MapRequest& request) {
  const GridMapping mapping =
      FindGridMapping(grid, axes, request.meters_per_unit > 0 ? request.meters_per_unit : 1);
  if (mapping.source.empty() && !request.lon_lat) return {};
  return MapFinder(grid, request).Find(mapping);
}

}  // namespace sluice
