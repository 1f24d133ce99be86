// What is known of the models whose files do not say how their grids are staggered.
#pragma once

#include "Core/Sources/InPlace/Cf/CfAxes.h"

namespace sluice {

// Each list has alternatives with spaces between them, the best first. The variables of one
// alternative have commas between them.
struct Model {
  std::string_view name;   // Empty for a file that describes itself.
  std::string_view signs;  // Variables or dimensions by which its files are known.
  std::string_view velocities;
  std::string_view omega;  // The velocity through the levels, in m/s whatever its units say.
  std::string_view upward;

  std::string_view centres;
  std::string_view corners;
  std::string_view u_points;
  std::string_view v_points;
  // Where there are no more faces than cells: 0 if u(i) is on the lower face of cell i, and 1 if it
  // is on the upper. The same for w. It is -1 if only the file can tell.
  int first_face = -1;
  int first_interface = 0;

  std::string_view interfaces;  // The levels between the layers.
  std::string_view heights;     // Of those, at each column. Several are added up.
  double heights_scale = 1;

  std::string_view cell_masks;
  std::string_view level_counts;  // How many layers of a column are wet.
  std::string_view face_masks;
  std::string_view grid_file;  // A variable that only the file of the grid has.

  bool is_b_grid = false;
  bool is_sea = false;
  bool zero_is_land = false;  // Without a mask, a velocity of exactly 0 marks a closed face.
  bool may_wrap = false;      // The face that a row lacks may be the one at its other end.
  bool has_nests = false;
  bool has_nominal_axes = false;  // They are not true where a global grid is tripolar.
};

// It has no name if the files are of no model in the table.
const Model& RecogniseModel(const SharedVariables& shared);

// The first alternative whose variables all exist, in `own` if that has them. Empty if none does.
std::vector<Coordinate> FindListed(std::string_view list, const SharedVariables& shared,
                                   const CfFile* own = nullptr);

}  // namespace sluice
