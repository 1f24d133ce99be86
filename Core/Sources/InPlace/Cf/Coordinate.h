// A variable that says where values are, and what its metadata makes of it (CF conventions,
// section 4).
#pragma once

#include "Core/Sources/InPlace/Cf/CfFile.h"

namespace sluice {

// The file must outlive it. A Coordinate with no variable is false, and must not be asked anything.
struct Coordinate {
  const CfFile* file = nullptr;
  const Variable* variable = nullptr;

  bool operator==(const Coordinate&) const = default;
  explicit operator bool() const { return variable != nullptr; }

  [[nodiscard]] const std::string& Attribute(std::string_view name) const {
    return (*variable)[name].text;
  }
  [[nodiscard]] const std::string& name() const { return variable->name; }
  [[nodiscard]] std::string NameAndFile() const { return file->Name(*variable); }
  [[nodiscard]] std::string Units() const { return file->UnitsOf(*variable); }
  [[nodiscard]] const std::vector<double>& Values() const { return file->Values(*variable); }
  [[nodiscard]] bool IsAlong(const std::string& dimension) const {
    return std::ranges::count(variable->dimensions, dimension) > 0;
  }
  [[nodiscard]] bool IsIn(const Dimension& dimension) const;
};

// Whether `word` is one of `words`, which have spaces between them.
bool IsAmong(std::string_view word, std::string_view words);

// These two also hold for longitudes and latitudes about a rotated pole.
bool IsLongitude(const Coordinate& coordinate);
bool IsLatitude(const Coordinate& coordinate);
bool IsAboutRotatedPole(const Coordinate& coordinate);
bool IsInDegrees(const Coordinate& coordinate);

// Whether it is called a depth, whichever its sign.
bool IsDepth(const Coordinate& coordinate);
// Whether its standard name says that it is of sea water.
bool IsOfTheSea(const Variable& variable);
// Whether it only numbers the points.
bool IsIndex(const Coordinate& coordinate);

// The letter of its axis: x, y, z or t. It is 0 if nothing says. A pressure that says no more is
// vertical only if `is_coordinate`, that is, if the file names it as a coordinate.
char RoleByAttributes(const Coordinate& coordinate, bool is_coordinate);
char RoleByName(const std::string& name);

}  // namespace sluice
