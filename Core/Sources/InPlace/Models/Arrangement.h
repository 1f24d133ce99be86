// Finds whether the components of a velocity are staggered, and where on the grid each lies.
#pragma once

#include "Core/Sources/InPlace/Models/GridPlane.h"
#include "Core/Sources/InPlace/Models/ModelTable.h"

namespace sluice {

// The files must outlive it.
struct Arrangement {
  const SharedVariables& shared;
  const Model& model;
  StaggeredAxes axes;
  std::array<Site, 2> components;
  std::vector<std::string> thirds;  // What may be the vertical velocity, the likeliest first.
  Site centres;                     // Of its axes, and no variable.
  GridPlane plane;                  // The one that corners are taken from.
  std::optional<GridPlane> centre_plane;

  [[nodiscard]] const CfFile& file() const { return *components[0].placed.file; }
  [[nodiscard]] const InPlaceOptions& options() const { return file().options(); }

  // Where another variable is along x and y. Nothing if it is not on the grid.
  [[nodiscard]] std::optional<Site> SiteOf(const Coordinate& variable) const;
};

// Nothing if the components are at the same points, or there are none. Throws Error if they are
// staggered and the files do not say where the grid is.
std::optional<Arrangement> FindArrangement(std::span<const CfFile> files,
                                           const SharedVariables& shared);

}  // namespace sluice
