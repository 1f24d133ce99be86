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
  if (!(relative >= 0 && relative < 1)) {
    throw Error("RelativeTolerance is ", relative,
                "; it is a share, from 0 to below 1. For 0.1%, give 0.001.");
  }
  for (const auto& [name, value] : by_array) {
    CheckNotNegative(value, Text("ArrayTolerances: the tolerance of ", Quoted(name)));
    if (value >= 1 && relative_arrays.contains(name))
      throw Error("ArrayTolerances: the tolerance of ", Quoted(name), " must be below 100%.");
  }
}

double Tolerances::Of(const ArrayInfo& array, const Conventions& conventions, double span) const {
  if (!IsFloating(array.type) || IsMask(array) || array.IsCoordinates() ||
      array.name == conventions.vertical)
    return 0;
  if (const auto own = by_array.find(array.name); own != by_array.end())
    return own->second * (relative_arrays.contains(array.name) ? span : 1);
  if (relative == 0) return usual;
  return usual > 0 ? std::min(usual, relative * span) : relative * span;
}

bool Tolerances::AllowLoss() const {
  return usual > 0 || relative > 0 ||
         std::ranges::any_of(by_array, [](const auto& entry) { return entry.second > 0; });
}

}  // namespace sluice
