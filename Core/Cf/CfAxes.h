// Which of a variable's dimensions are x, y, z and time (CF conventions, sections 4 and 5).
#pragma once

#include "Core/Cf/CfFile.h"

namespace sluice {

// For each dimension that has one, its letter: x, y, z or t.
using AxisRoles = std::map<std::string, char>;

// Those of all the file's dimensions. Any that `main` has and that say nothing are placed by
// AxisOrder, or with a warning by their order. Throws Error if that cannot be done.
AxisRoles FindRoles(const CfFile& file, const Variable& main, Interpretation& found);

bool IsLongitude(const CfFile& file, const Variable& variable);
bool IsLatitude(const CfFile& file, const Variable& variable);

struct CfAxis {
  std::string dimension;  // Empty if the variable has no such axis.
  int64_t size = 1;
  const Variable* coordinate = nullptr;
};

// Where a variable's values are. The file must outlive it.
struct Placement {
  const CfFile* file = nullptr;
  const Variable* variable = nullptr;
  AxisMap map;
  std::array<CfAxis, 3> axes;
  const Variable* time = nullptr;
  std::array<const Variable*, 2> lon_lat{};  // Both, if the grid is curvilinear.

  [[nodiscard]] std::string Name() const { return file->Name(*variable); }
  [[nodiscard]] int64_t Records() const { return map.time < 0 ? 1 : variable->shape[map.time]; }
};

// Nothing if it has a dimension that is no axis and is not fixed. Throws Error for a bad
// FixedIndices.
std::optional<Placement> Place(const CfFile& file, const AxisRoles& roles,
                               const Variable& variable);

// With `may_be_constant`, the second need not have all the axes.
bool IsOnGridOf(const Placement& grid, const Placement& other, bool may_be_constant = false);

}  // namespace sluice
