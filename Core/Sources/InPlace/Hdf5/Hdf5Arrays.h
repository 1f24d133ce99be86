// The arrays of one HDF5 file, as VTKHDF image data or as plain data sets.
#pragma once

#include "Core/Sources/InPlace/Series.h"
#include "Core/Sources/InPlace/VariableView.h"

namespace sluice {

// Both add the file's arrays to `series`, and return their grid. They throw Error.
Grid AddVtkHdfArrays(const OpenedFile& file, const std::vector<Variable>& objects,
                     const InPlaceOptions& options, Series& series);
std::optional<Grid> AddPlainArrays(const OpenedFile& file, const std::vector<Variable>& objects,
                                   const InPlaceOptions& options, Series& series,
                                   Interpretation& found);

// Null if there is none.
inline const Variable* FindVariable(const std::vector<Variable>& variables, std::string_view name) {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found != variables.end() ? &*found : nullptr;
}

// From a letter for each dimension, slowest first: x, y, z, t for time or c for components. Throws
// Error, naming AxisOrder.
AxisMap ParseAxisOrder(const std::string& letters);

}  // namespace sluice
