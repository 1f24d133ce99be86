#include "Core/InPlace/Interpret.h"

#include "Core/Base/Words.h"
#include "Core/Cf/CfDataSet.h"
#include "Core/Formats/BovHeader.h"
#include "Core/Formats/Hdf5Arrays.h"
#include "Core/Formats/OtherFormats.h"
#include "Core/Formats/Plot3dLayout.h"
#include "Core/Remote/Url.h"

namespace sluice {
namespace {

using Interpreter = Interpretation (*)(SourceFiles&, const InPlaceOptions&);

bool IsHdf5(SourceFiles& files, uint32_t file) {
  for (int64_t offset = 0; offset < files.Size(file) && offset <= kMiB;
       offset = std::max<int64_t>(512, 2 * offset)) {
    if (AsText(files.Peek(file, offset, 8)) == "\x89HDF\r\n\x1a\n") return true;
  }
  return false;
}

// NetCDF-4 is HDF5 whose dimensions are scales.
bool IsNetcdf4(const std::vector<Variable>& objects) {
  return FindVariable(objects, "VTKHDF") == nullptr &&
         std::ranges::any_of(objects, [](const Variable& object) {
           return object.attributes.contains("_NCProperties") ||
                  object.attributes.contains("_Netcdf4Dimid") ||
                  (object["CLASS"].text == "DIMENSION_SCALE" &&
                   object.name.find('/') == std::string::npos);
         });
}

// Also closes the file, since one library may share the other.
std::vector<Variable> ListGrids(const OpenedFile& file) {
  std::vector<Variable> objects = file.Get()->List();
  file.files->CloseAll();
  RefuseOtherLayout(file.path(), objects);
  return objects;
}

bool IsBovHeader(SourceFiles& files, uint32_t file, std::string_view start) {
  if (start.find('\0') != std::string_view::npos) return false;
  const std::string text = Lowered(AsText(files.Peek(file, 0, kMaxBovHeaderBytes)));
  return std::ranges::any_of(SplitWords(text, "\r\n"), [](const std::string& line) {
    const std::vector<std::string> words = SplitWords(line, " \t_:=\xEF\xBB\xBF");
    return words.size() > 2 && words[0] == "data" && (words[1] == "file" || words[1] == "size");
  });
}

// A name only chooses the error for a file whose content is of no known format.
Interpreter InterpreterOf(SourceFiles& files, uint32_t file, const InPlaceOptions& options) {
  const std::string& path = files.path(file);
  const Bytes bytes = files.Peek(file, 0, 4096);
  const std::string_view start = AsText(bytes);
  if (start.empty()) {
    throw Error(Quoted(path), " is empty.",
                Lowered(path).ends_with("foam")
                    ? " It marks an OpenFOAM case, which cannot be read in place. Open it with "
                      "ParaView's own reader."
                    : "");
  }
  if (!start.starts_with("SLUICE") && IsHdf5(files, file)) {
    const OpenedFile opened{&files, file, options.open_hdf5};
    const std::vector<Variable> objects = ListGrids(opened);
    if (!IsNetcdf4(objects)) return InterpretHdf5;
    for (const Variable& object : objects) {
      if (options.Wants(object.name)) CheckReadable(opened, object);
    }
    return InterpretNetcdf;
  }
  if (start.starts_with("CDF")) {
    ListGrids({&files, file, options.open_netcdf});
    return InterpretNetcdf;
  }
  if (IsBovHeader(files, file, start)) return InterpretBov;
  if (!GridLayouts(files, file).empty() || !SolutionLayouts(files, file).empty())
    return InterpretPlot3d;
  RefuseOtherFormat(path, start);
  return Lowered(path).ends_with(".bov") ? InterpretBov : InterpretPlot3d;
}

void WarnOfUnusedOptions(const InPlaceOptions& options, Interpretation& found) {
  const bool is_plain = found.format == "HDF5";
  const bool is_netcdf = found.format == "NetCDF";
  const InPlaceOptions unset;
  for (const auto& [is_unused, name] :
       {std::pair(!is_plain && !is_netcdf && options.origin != unset.origin, "Origin"),
        {!is_plain && !is_netcdf && options.spacing != unset.spacing, "Spacing"},
        {!is_plain && !is_netcdf && !options.axis_order.empty(), "AxisOrder"},
        {!is_plain && !is_netcdf && !options.units.empty(), "Units"},
        {!is_netcdf && !options.coordinate_variables.empty(), "CoordinateVariables"},
        {!is_netcdf && options.positions != unset.positions, "Positions"},
        {!is_netcdf && !options.projection.empty(), "Projection"},
        {!is_netcdf && options.component_directions != unset.component_directions,
         "ComponentDirections"},
        {!is_netcdf && !options.fixed_indices.empty(), "FixedIndices"}}) {
    if (is_unused) found.Warn(name, " does not apply to ", found.format, " files.");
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
  for (const std::string& path : options.files) {
    if (Url::Parse(path, "FileName", "Give a path instead."))
      throw Error("FileName is a URL, but files are read in place only from a path.");
    files.Add(path);
  }
  Interpretation found = InterpreterOf(files, 0, options)(files, options);
  for (const std::string& name : options.variables) {
    if (found.Find(name) != nullptr ||
        (name.starts_with('/') && found.Find(name.substr(1)) != nullptr))
      continue;
    throw Error("Variables: the files have no ", Quoted(name), " on the grid of the others.");
  }
  if (found.zones.empty() || found.arrays.empty()) {
    throw Error(Quoted(options.files[0]), " has no values on a grid of two or three dimensions",
                found.format == "NetCDF" ? " in its root group." : ".");
  }
  WarnOfUnusedOptions(options, found);
  return found;
}

}  // namespace sluice
