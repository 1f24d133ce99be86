#include "Core/Sources/InPlace/Interpret.h"

#include "Core/Sources/InPlace/FileFormats.h"

namespace sluice {
namespace {

void WarnOfUnusedOptions(const FileFormat& format, const InPlaceOptions& options,
                         Interpretation& found) {
  const InPlaceOptions unset;
  for (const auto& [is_set, name] :
       {std::pair(options.origin != unset.origin, "Origin"),
        {options.spacing != unset.spacing, "Spacing"},
        {!options.axis_order.empty(), "AxisOrder"},
        {!options.units.empty(), "Units"},
        {!options.coordinate_variables.empty(), "CoordinateVariables"},
        {options.positions != unset.positions, "Positions"},
        {!options.projection.empty(), "Projection"},
        {options.component_directions != unset.component_directions, "ComponentDirections"},
        {!options.fixed_indices.empty(), "FixedIndices"}}) {
    if (is_set && std::ranges::count(format.properties, name) == 0)
      found.Warn(name, " does not apply to ", found.format, " files.");
  }
}

}  // namespace

Interpretation Interpret(SourceFiles& files, const InPlaceOptions& options) {
  if (options.files.empty()) throw Error("FileName is not set.");
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isfinite(options.origin[axis] + options.spacing[axis]) && options.spacing[axis] != 0)
      continue;
    throw Error("Origin and Spacing must be finite, and Spacing must not be 0.");
  }
  for (const std::string& path : options.files) files.Add(path);
  const FileFormat& format = FormatOf(files, 0, options);
  Interpretation found = format.interpret(files, options);
  for (const std::string& name : options.variables) {
    if (found.Find(name) != nullptr ||
        (name.starts_with('/') && found.Find(name.substr(1)) != nullptr))
      continue;
    throw Error("Variables: the files have no ", Quoted(name), " on the grid of the others.");
  }
  if ((found.zones.empty() && !found.mesh) || found.arrays.empty()) {
    throw Error(Quoted(files.path(0)), " has no values on a grid of two or three dimensions",
                found.format == "NetCDF" || found.format == "Zarr" ? " in its root group." : ".");
  }
  WarnOfUnusedOptions(format, options, found);
  return found;
}

}  // namespace sluice
