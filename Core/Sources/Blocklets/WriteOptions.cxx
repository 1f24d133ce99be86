#include "Core/Sources/Blocklets/WriteOptions.h"

#include "Core/Grid/Masks.h"
#include "Core/Sources/Blocklets/Schema.h"

namespace sluice {

void WriteOptions::Check() const {
  for (const int64_t cells : blocklet_cells) {
    if (cells >= 1 && cells <= kMaxBlockletCells) continue;
    throw Error("BlockletSize has ", cells, " cells on an axis; each must be from 1 to ",
                kMaxBlockletCells, ".");
  }
  tolerances.Check();
}

void Tolerances::Check() const {
  CheckNotNegative(usual, "Tolerance");
  for (const auto& [name, value] : by_array) {
    CheckNotNegative(value, Text("ArrayTolerances: the tolerance of ", Quoted(name)));
  }
}

double Tolerances::Of(const ArrayInfo& array, const Conventions& conventions) const {
  if (IsMask(array) || array.IsCoordinates() || array.name == conventions.vertical) return 0;
  const auto own = by_array.find(array.name);
  return own != by_array.end() ? own->second : usual;
}

bool Tolerances::AllowLoss() const {
  return usual > 0 ||
         std::ranges::any_of(by_array, [](const auto& entry) { return entry.second > 0; });
}

}  // namespace sluice
