// A rank's seeds, before they are dealt out.
#pragma once

#include "Core/Analyses/Releases.h"
#include "Core/Scheduling/FlowField.h"

namespace sluice {

struct SeedSet {
  std::vector<Seed> seeds;
  Releases releases;
  bool moves_into_plane = false;  // Of a flat grid.
  bool are_lon_lat = false;
  bool have_depths = false;  // In metres, in place of z.

  // Puts them in the field's coordinates. Throws Error, on all ranks, if it has no such places.
  void PlaceIn(const FlowField& field);
};

}  // namespace sluice
