// How the velocity of a staggered grid is kept.
//
// The grid's points are the corners of the model's cells. Beside the cell array of vectors, which
// is for showing, there is one that has each cell's own velocities, so that no cell needs another:
//   - On a C-grid, those through its faces along the first index, and then along the second. On a
//     B-grid, the first component at its four corners, and then the second.
//   - Perhaps two more: those along z at its lower and its higher level, by index.
// A face or a corner that is closed has NaN. A cell that has nothing else across it is land.
#pragma once

#include "Core/Grid/Catalog.h"

namespace sluice {

// The staggered array's name is that of the vectors with one of these suffixes. With kOmegaSuffix,
// the velocities along z are relative to the levels.
inline constexpr std::string_view kStaggeredSuffix = "_staggered";
inline constexpr std::string_view kOmegaSuffix = "_staggered_omega";

struct StaggeredVelocity {
  uint32_t array = 0;
  int across = 4;  // The components before any along z.
  bool has_vertical = false;
  bool is_omega = false;
};

// The array that belongs to `vectors`. Those must have named components: a filter that computes
// other vectors of the same name leaves them unnamed, and the two then no longer agree.
inline std::optional<StaggeredVelocity> FindStaggered(const std::vector<ArrayInfo>& arrays,
                                                      const ArrayInfo& vectors) {
  if (vectors.centering != Centering::kCells || vectors.component_names.empty())
    return std::nullopt;
  for (const std::string_view suffix : {kStaggeredSuffix, kOmegaSuffix}) {
    const auto found = FindArray(arrays, Text(vectors.name, suffix), Centering::kCells);
    const int count = found ? arrays[*found].components : 0;
    if (count == 4 || count == 6 || count == 8 || count == 10)
      return StaggeredVelocity{*found, count / 4 * 4, count % 4 != 0, suffix == kOmegaSuffix};
  }
  return std::nullopt;
}

}  // namespace sluice
