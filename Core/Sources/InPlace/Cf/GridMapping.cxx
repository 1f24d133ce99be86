#include "Core/Sources/InPlace/Cf/GridMapping.h"

#include "Core/Base/Words.h"
#include "Core/Grid/Globe.h"

namespace sluice {
namespace {

constexpr std::string_view kDefiningAttributes =
    "crs_wkt spatial_ref esri_pe_string proj4 proj4_string proj4string proj4text proj4_params "
    "proj_params proj_string proj epsg_code epsg srid";

struct KnownMapping {
  std::string_view name;
  std::string_view proj;
  std::string_view needed;  // PROJ's parameters that have no default.
};

constexpr std::array<KnownMapping, 17> kKnownMappings{{
    {"albers_conical_equal_area", "aea", "lon_0 lat_1"},
    {"azimuthal_equidistant", "aeqd", "lon_0 lat_0"},
    {"geostationary", "geos", "lon_0 h"},
    {"lambert_azimuthal_equal_area", "laea", "lon_0 lat_0"},
    {"lambert_conformal_conic", "lcc", "lon_0 lat_1"},
    {"lambert_cylindrical_equal_area", "cea", ""},
    {"latitude_longitude", "longlat", ""},
    {"mercator", "merc", ""},
    {"oblique_mercator", "omerc", "lon_0 lat_0 alpha"},
    {"orthographic", "ortho", "lon_0 lat_0"},
    {"polar_stereographic", "stere", "lon_0 lat_0"},
    {"rotated_latitude_longitude", "ob_tran +o_proj=longlat", "lon_0 o_lat_p"},
    {"sinusoidal", "sinu", ""},
    {"stereographic", "stere", "lon_0 lat_0"},
    {"transverse_mercator", "tmerc", "lon_0"},
    {"universal_transverse_mercator", "utm", "zone"},
    {"vertical_perspective", "nsper", "lon_0 lat_0 h"},
}};

// Of two attributes for one parameter, the later wins.
constexpr std::array<std::pair<const char*, const char*>, 14> kMappingParameters{{
    {"longitude_of_projection_origin", "lon_0"},
    {"longitude_of_central_meridian", "lon_0"},
    {"straight_vertical_longitude_from_pole", "lon_0"},
    {"latitude_of_projection_origin", "lat_0"},
    {"scale_factor_at_projection_origin", "k_0"},
    {"scale_factor_at_central_meridian", "k_0"},
    {"false_easting", "x_0"},
    {"false_northing", "y_0"},
    {"perspective_point_height", "h"},
    {"azimuth_of_central_line", "alpha"},
    {"grid_north_pole_latitude", "o_lat_p"},
    {"north_pole_grid_longitude", "o_lon_p"},
    {"utm_zone_number", "zone"},
    {"longitude_of_prime_meridian", "pm"},
}};

std::vector<double> NumbersOfMapping(const Variable& mapping, std::string_view name) {
  std::vector<double> numbers = mapping[name].numbers;
  for (const std::string& word : SplitWords(mapping[name].text, " ,"))
    numbers.push_back(ParseNumber(word).value_or(kNaN));
  return numbers;
}

std::string FigureOfMapping(const Variable& mapping, std::string_view proj) {
  const auto number = [&](const char* name) {
    const std::vector<double> numbers = NumbersOfMapping(mapping, name);
    return numbers.empty() ? 0 : numbers[0];
  };
  // Some files give the radius in kilometres.
  const auto meters = [&](const char* name) {
    return number(name) * (number(name) < 1e4 ? 1e3 : 1);
  };
  const double major = meters("semi_major_axis");
  if (major > 0 && number("inverse_flattening") > 0)
    return Text(" +a=", major, " +rf=", number("inverse_flattening"));
  if (major > 0 && meters("semi_minor_axis") > 0)
    return Text(" +a=", major, " +b=", meters("semi_minor_axis"));
  const double radius = major > 0 ? major : meters("earth_radius");
  if (radius > 0) return Text(" +R=", radius);
  // Surveys use these two on an ellipsoid, and models use the others on a sphere.
  return proj == "utm" || proj == "tmerc" ? " +ellps=WGS84" : Text(" +R=", kEarthRadiusMeters);
}

std::map<std::string, double> ParametersOfMapping(const Variable& mapping, std::string_view proj,
                                                  double meters_per_unit) {
  std::map<std::string, double> given;
  for (const auto& [attribute, parameter] : kMappingParameters) {
    for (const double number : NumbersOfMapping(mapping, attribute)) given[parameter] = number;
  }
  for (const double pole : NumbersOfMapping(mapping, "grid_north_pole_longitude"))
    given["lon_0"] = pole + 180;
  for (const char* offset : {"x_0", "y_0"}) {
    if (given.contains(offset)) given[offset] *= meters_per_unit;
  }
  const std::vector<double> parallels = NumbersOfMapping(mapping, "standard_parallel");
  if (parallels.empty()) return given;
  if (proj == "lcc" || proj == "aea") {
    given["lat_1"] = parallels[0];
    given["lat_2"] = parallels.back();
    given.try_emplace("lat_0", parallels[0]);
  } else {
    given["lat_ts"] = parallels[0];
    given.erase("k_0");
    if (proj == "stere") given.try_emplace("lat_0", std::copysign(90.0, parallels[0]));
  }
  return given;
}

void AddMappingByParameters(const Variable& mapping, double meters_per_unit, GridMapping& found) {
  const std::string name = Lowered(Trimmed(mapping["grid_mapping_name"].text));
  const auto known = std::ranges::find(kKnownMappings, name, &KnownMapping::name);
  if (known == kKnownMappings.end()) {
    found.fault = Text("its grid_mapping_name, ", Quoted(name), ", is none of CF's");
    return;
  }
  const auto given = ParametersOfMapping(mapping, known->proj, meters_per_unit);
  for (const std::string& needed : SplitWords(known->needed)) {
    if (given.contains(needed)) continue;
    found.fault = Text("it lacks the attribute that gives ", needed);
    return;
  }
  std::string definition = Text("+proj=", known->proj, FigureOfMapping(mapping, known->proj));
  for (auto [parameter, value] : given) {
    if (parameter == "zone" && value < 0) {
      definition += " +south";
      value = -value;
    }
    const bool is_centre = known->proj == "omerc" && parameter == "lon_0";
    definition += Text(" +", is_centre ? "lonc" : parameter, "=", value);
  }
  if (Lowered(mapping["sweep_angle_axis"].text) == "x" ||
      Lowered(mapping["fixed_angle_axis"].text) == "y")
    definition += " +sweep=x";
  found.definitions.push_back(definition);
}

void AddMappingByTexts(const Variable& mapping, GridMapping& found) {
  for (const std::string& wanted : SplitWords(kDefiningAttributes)) {
    for (const auto& [name, attribute] : mapping.attributes) {
      if (Lowered(name) != wanted) continue;
      const auto code = attribute.numbers.empty() ? ParseNumber(attribute.text)
                                                  : std::optional(attribute.numbers[0]);
      if (code || !attribute.text.empty())
        found.definitions.push_back(code ? Text("EPSG:", *code) : attribute.text);
    }
  }
}

// The long form, as in "crs: x y other: lat lon", gives a mapping for each pair of coordinates.
std::string NameOfMapping(const Placement& grid) {
  const std::vector<std::string> words = SplitWords((*grid.variable)["grid_mapping"].text);
  const Coordinate& x = grid.x_y[0] ? grid.x_y[0] : grid.axes[0].coordinate;
  std::string current;
  std::string chosen;
  for (const std::string& word : words) {
    if (word.ends_with(':') || current.empty()) current = word.substr(0, word.find(':'));
    if (chosen.empty() || (x && word == x.name())) chosen = current;
  }
  if (!chosen.empty()) return chosen;
  for (const Variable& other : grid.file->variables()) {
    const auto has = [&](const char* name) { return !other[name].text.empty(); };
    if (other.Count() > 1 || !(has("grid_mapping_name") || has("crs_wkt") || has("spatial_ref")))
      continue;
    if (!chosen.empty()) return {};
    chosen = other.name;
  }
  return chosen;
}

}  // namespace

GridMapping FindGridMapping(const Placement& grid, const CfAxes& axes, double meters_per_unit) {
  const std::string& given = grid.file->options().projection;
  if (!given.empty()) return {"Projection", {given}};
  const std::string name = NameOfMapping(grid);
  if (name.empty()) return {};
  GridMapping found{Text("the grid mapping ", Quoted(name))};
  if (const Coordinate mapping = axes.Find(name)) {
    AddMappingByTexts(*mapping.variable, found);
    AddMappingByParameters(*mapping.variable, meters_per_unit, found);
  } else {
    found.fault = "no file has that variable";
  }
  return found;
}

}  // namespace sluice
