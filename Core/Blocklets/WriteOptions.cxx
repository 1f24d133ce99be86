#include "Core/Blocklets/WriteOptions.h"

#include "Core/Blocklets/Schema.h"
#include "Core/Grid/Masks.h"

namespace sluice {

void WriteOptions::Check() const {
  for (const int64_t cells : blocklet_cells) {
    if (cells >= 1 && cells <= kMaxBlockletCells) continue;
    throw Error("BlockletSize has ", cells, " cells on an axis; each must be from 1 to ",
                kMaxBlockletCells, ".");
  }
  CheckNotNegative(tolerance, "Tolerance");
  for (const auto& [name, value] : array_tolerances) {
    CheckNotNegative(value, Text("ArrayTolerances: the tolerance of ", Quoted(name)));
  }
}

double WriteOptions::ToleranceOf(const ArrayInfo& array) const {
  if (IsMask(array) || array.IsCoordinates()) return 0;
  const auto own = array_tolerances.find(array.name);
  return own != array_tolerances.end() ? own->second : tolerance;
}

bool WriteOptions::HasTolerance() const {
  return tolerance > 0 ||
         std::ranges::any_of(array_tolerances, [](const auto& entry) { return entry.second > 0; });
}

}  // namespace sluice
