#include "Core/Sources/InPlace/Cf/Coordinate.h"

#include "Core/Base/Words.h"

namespace sluice {
namespace {

bool HasDegrees(const Coordinate& coordinate, const std::string& direction) {
  const std::string units = Lowered(coordinate.Units());
  const std::string letter = direction.substr(0, 1);
  return units.starts_with("deg") &&
         (units.ends_with(direction) || units.ends_with(Text("_", letter)) ||
          units.ends_with(Text(" ", letter)) ||
          IsAmong(units, Text("degree", letter, " degrees", letter)));
}

bool IsAngleCalled(const Coordinate& coordinate, const std::string& name) {
  const std::string brief = name.substr(0, 3);
  return (IsAmong(coordinate.Attribute("standard_name"), Text(name, " grid_", name)) ||
          IsAmong(Lowered(coordinate.name()), Text(name, " ", brief, " r", brief))) &&
         (coordinate.Units().empty() || IsInDegrees(coordinate));
}

bool TellsTime(const Coordinate& coordinate) {
  const std::string units = Lowered(coordinate.Units());
  return IsAmong(coordinate.Attribute("standard_name"),
                 "time forecast_period forecast_reference_time") ||
         units.find(" since ") != std::string::npos || units.find(" as %y") != std::string::npos;
}

}  // namespace

bool Coordinate::IsIn(const Dimension& dimension) const {
  const auto unit = ParseUnit(Units());
  return unit && unit->dimension == dimension;
}

bool IsAmong(std::string_view word, std::string_view words) {
  return std::ranges::count(SplitWords(words), word) > 0;
}

bool IsLongitude(const Coordinate& coordinate) {
  return HasDegrees(coordinate, "east") || IsAngleCalled(coordinate, "longitude");
}

bool IsLatitude(const Coordinate& coordinate) {
  return HasDegrees(coordinate, "north") || IsAngleCalled(coordinate, "latitude");
}

bool IsAboutRotatedPole(const Coordinate& coordinate) {
  return IsAmong(coordinate.Attribute("standard_name"), "grid_longitude grid_latitude") ||
         IsAmong(Lowered(coordinate.name()), "rlon rlat");
}

// Degrees to the west or the south would have the wrong sign.
bool IsInDegrees(const Coordinate& coordinate) {
  const std::string units = Lowered(coordinate.Units());
  return IsAmong(units, "deg degree degrees") || HasDegrees(coordinate, "east") ||
         HasDegrees(coordinate, "north");
}

bool IsDepth(const Coordinate& coordinate) {
  return IsAmong(coordinate.Attribute("standard_name"), "depth depth_below_geoid") ||
         Lowered(coordinate.name()).starts_with("depth");
}

bool IsOfTheSea(const Variable& variable) {
  return variable["standard_name"].text.find("sea_water") != std::string::npos;
}

bool IsIndex(const Coordinate& coordinate) {
  return coordinate.Attribute("standard_name").find("_index") != std::string::npos &&
         !coordinate.IsIn(kLength);
}

char RoleByAttributes(const Coordinate& coordinate, bool is_coordinate) {
  for (const char* attribute : {"axis", "cartesian_axis"}) {
    const std::string axis = Lowered(Trimmed(coordinate.Attribute(attribute)));
    if (IsAmong(axis, "x y z t")) return axis[0];
  }
  const std::string& standard = coordinate.Attribute("standard_name");
  if (IsLongitude(coordinate) || IsAmong(standard, "projection_x_coordinate plane_x_coordinate"))
    return 'x';
  if (IsLatitude(coordinate) || IsAmong(standard, "projection_y_coordinate plane_y_coordinate"))
    return 'y';
  if (TellsTime(coordinate)) return 't';
  const bool is_vertical = !coordinate.Attribute("positive").empty() ||
                           !coordinate.Attribute("formula_terms").empty() ||
                           IsAmong(standard, "depth height altitude model_level_number") ||
                           (is_coordinate && coordinate.IsIn(kPressure));
  return is_vertical ? 'z' : 0;
}

// By its first word, so that xi_rho and lon_u are along x too.
char RoleByName(const std::string& name) {
  const std::string lowered = Lowered(name);
  const std::string word = lowered.substr(0, lowered.find_first_of("_0123456789"));
  if (IsAmong(word, "t time times step leadtime reftime") || lowered.ends_with("_time")) return 't';
  if (IsAmong(word, "x xi xc xt xu nx ni i lon longitude nlon rlon west")) return 'x';
  if (IsAmong(word, "y eta yc yt yu ny nj j lat latitude nlat rlat south")) return 'y';
  const bool is_vertical =
      word.starts_with("depth") ||
      IsAmong(word, "z zc nz nk k lev level levels plev height altitude s bottom");
  return is_vertical ? 'z' : 0;
}

}  // namespace sluice
