// A rank's seeds, before they are dealt out.
#pragma once

#include "Core/Analyses/Releases.h"
#include "Core/Scheduling/FlowField.h"

class vtkAlgorithm;

namespace sluice {

struct SeedSet {
  std::vector<Seed> seeds;
  Releases releases;
  vtkAlgorithm* unplaced_widget = nullptr;  // In place of the seeds; see AwaitsBounds.
  bool moves_into_plane = false;            // Of a flat grid.
  bool are_lon_lat = false;
  bool have_depths = false;  // In metres, in place of z.

  // Collective. Puts the seeds in the field's coordinates. Throws Error if they have longitudes or
  // depths that the field cannot convert.
  void PlaceIn(FlowField& field);
};

}  // namespace sluice
