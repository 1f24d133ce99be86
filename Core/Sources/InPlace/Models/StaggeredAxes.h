// Which axis each dimension of a model's files runs along, and where between the cells it starts.
#pragma once

#include "Core/Sources/InPlace/Cf/CfAxes.h"

namespace sluice {

// A variable, and where its values lie. Along each axis, cell n spans the positions from n to
// n + 1, and the value at index i is at i + shift. So a shift is whole on faces.
struct Site {
  Placement placed;
  Vec3 shift{0.5, 0.5, 0.5};

  [[nodiscard]] bool IsOnFaces(int axis) const { return shift[axis] == std::floor(shift[axis]); }
};

// The files must outlive it.
class StaggeredAxes {
 public:
  // It reads any SGRID topology that the component names.
  StaggeredAxes(const SharedVariables& shared, const Coordinate& component);

  // False if the files follow no SGRID.
  [[nodiscard]] const Coordinate& topology() const { return topology_; }
  // The dimension between the layers, if SGRID names one.
  [[nodiscard]] const std::string& interfaces() const { return interfaces_; }

  // For a variable that is known to be on the grid. Its dimensions of no known axis are taken as x,
  // y and z from the last on. Nothing if one is left over.
  std::optional<Placement> Learn(const Coordinate& variable);
  [[nodiscard]] std::optional<Placement> Place(const Coordinate& variable) const;

  // The shift of a dimension, where that of the centres is 1/2. It is taken from its coordinates,
  // SGRID, c_grid_axis_shift, `first_face` unless that is negative, or its length. Nothing if none
  // of those tells.
  [[nodiscard]] std::optional<double> ShiftOf(const CfAxis& axis, const CfAxis& centres,
                                              bool is_on_faces, int first_face) const;

 private:
  [[nodiscard]] char RoleOf(const Coordinate& variable, const std::string& dimension) const;
  [[nodiscard]] std::optional<double> DeclaredShift(const CfAxis& faces, const CfAxis& centres,
                                                    int first_face) const;

  const SharedVariables& shared_;
  Coordinate topology_;
  std::string interfaces_;
  std::map<std::string, char> roles_;
  std::map<std::string, double> padded_;  // The shifts of SGRID's node dimensions.
  std::optional<std::pair<int64_t, int64_t>> fixed_layer_;  // Its index, and how many there are.
};

}  // namespace sluice
