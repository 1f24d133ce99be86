// Where the numbers are in a binary PLOT3D file. The format says nothing of its own variant, so
// each is tried, and must account for every byte.
#pragma once

#include "Core/Sources/InPlace/SourceFiles.h"

namespace sluice {

struct Plot3dLayout {
  bool is_big_endian = false;
  bool has_markers = false;  // Fortran's lengths around each record.
  int dimensions = 3;
  ScalarType type = ScalarType::kFloat32;
  bool has_iblank = false;
  std::vector<Index3> sizes;           // Of each zone.
  std::vector<int64_t> offsets;        // Of each zone's first value.
  std::array<double, 4> conditions{};  // A solution's Mach number, angle, Reynolds number and time.

  [[nodiscard]] std::string Describe() const;
};

// Every way in which the file could be a grid, or a solution.
std::vector<Plot3dLayout> GridLayouts(SourceFiles& files, uint32_t file);
std::vector<Plot3dLayout> SolutionLayouts(SourceFiles& files, uint32_t file);

}  // namespace sluice
