// Which of a variable's dimensions are x, y, z and time, and which variables are its coordinates
// (CF conventions, sections 4 and 5).
#pragma once

#include "Core/Sources/InPlace/Cf/Placement.h"

namespace sluice {

// The variables of all the files, since a model may keep its coordinates in a file of their own.
// Of several with one name it has the first. The files must outlive it.
struct SharedVariables {
  explicit SharedVariables(std::span<const CfFile> files);

  // Prefers the variable in the file `own`. The result is false if no file has one of that name.
  [[nodiscard]] Coordinate Find(const std::string& name, const CfFile* own = nullptr) const;

  std::map<std::string, Coordinate> by_name;
  std::vector<Coordinate> lon_lat;
};

// What FixedIndices gives for a variable's dimension, if anything. Throws Error if it is no index.
std::optional<int64_t> FixedIndex(const CfFile& file, const Variable& variable, size_t at);

// The axes of one file. The arguments must outlive it.
class CfAxes {
 public:
  // `main` is the variable that AxisOrder and CoordinateVariables are about, or null. Throws Error
  // if one of its dimensions is no axis.
  CfAxes(const CfFile& file, const SharedVariables& shared, const Variable* main);

  // The dimensions of `main` that were taken as axes only because of their order.
  [[nodiscard]] const std::vector<std::string>& guessed() const { return guessed_; }

  // Nothing if it has a dimension that is no axis and is not fixed. Throws Error for a bad
  // FixedIndices.
  [[nodiscard]] std::optional<Placement> Place(const Variable& variable) const;

  // The file's own variable of that name, or else another file's. The result is false if there is
  // none.
  [[nodiscard]] Coordinate Find(const std::string& name) const;
  // As Find, but only if the variable has a value for each column of the grid.
  [[nodiscard]] Coordinate FindPlane(const Placement& grid, const std::string& name) const;

 private:
  [[nodiscard]] char RoleOf(const std::string& dimension) const;
  [[nodiscard]] Coordinate OwnCoordinateOf(const std::string& dimension) const;
  [[nodiscard]] std::vector<Coordinate> ListedBy(const Variable& variable) const;
  [[nodiscard]] bool Fits(const Coordinate& coordinate, const Variable& variable) const;
  [[nodiscard]] bool IsOverPlane(const Coordinate& coordinate, const Placement& placed) const;

  void FindRoles(const std::vector<Coordinate>& listed);
  void TakeRolesFromPlane(const Coordinate& plane);
  void TakeNamedCoordinates(const Variable& main);
  void OrderRemainingAxes(const Variable& main);

  [[nodiscard]] Coordinate CoordinateAlong(const std::string& dimension, int axis,
                                           const std::vector<Coordinate>& listed) const;
  [[nodiscard]] CoordinatePair OnlyLonLat(std::span<const Coordinate> candidates,
                                          const Placement& placed) const;
  void AddPlanes(const std::vector<Coordinate>& listed, Placement& placed) const;
  void AddVertical(const std::vector<Coordinate>& listed, Placement& placed) const;

  const CfFile& file_;
  const SharedVariables& shared_;
  std::map<std::string, char> roles_;
  std::map<std::string, std::vector<Coordinate>> along_;  // What may be each dimension's axis.
  std::vector<Coordinate> lon_lat_;
  std::array<Coordinate, 3> named_;  // By CoordinateVariables.
  std::vector<std::string> guessed_;
};

}  // namespace sluice
