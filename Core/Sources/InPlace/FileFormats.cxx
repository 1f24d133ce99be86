#include "Core/Sources/InPlace/FileFormats.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Bov/BovHeader.h"
#include "Core/Sources/InPlace/Cf/CfDataSet.h"
#include "Core/Sources/InPlace/Hdf5/Hdf5Arrays.h"
#include "Core/Sources/InPlace/OtherFormats.h"
#include "Core/Sources/InPlace/Plot3d/Plot3dLayout.h"

namespace sluice {
namespace {

bool IsHdf5(SourceFiles& files, uint32_t file) {
  for (int64_t offset = 0; offset < files.Size(file) && offset <= kMiB;
       offset = std::max<int64_t>(512, 2 * offset)) {
    if (AsText(files.Peek(file, offset, 8)) == "\x89HDF\r\n\x1a\n") return true;
  }
  return false;
}

// It also closes the file, since netCDF-C may open it next through the same HDF5 library.
std::vector<Variable> ListGrids(const OpenedFile& file) {
  std::vector<Variable> objects = file.Get()->List();
  file.files->CloseAll();
  RefuseOtherLayout(file.path(), objects);
  return objects;
}

bool IsVtkHdf(FileProbe& probe) {
  const std::vector<Variable>* objects = probe.Hdf5Objects();
  return objects != nullptr && FindVariable(*objects, "VTKHDF") != nullptr;
}

// NetCDF-4 is HDF5 whose dimensions are scales. Zarr means what the same NetCDF would.
bool IsNetcdfOrZarr(FileProbe& probe) {
  if (probe.files.IsZarr(probe.file)) return true;
  const std::vector<Variable>* objects = probe.Hdf5Objects();
  if (objects == nullptr) {
    if (!probe.Start().starts_with("CDF")) return false;
    ListGrids({&probe.files, probe.file, probe.options.open_netcdf});
    return true;
  }
  const auto is_of_netcdf = [](const Variable& object) {
    return object.attributes.contains("_NCProperties") ||
           object.attributes.contains("_Netcdf4Dimid") ||
           (object["CLASS"].text == "DIMENSION_SCALE" &&
            object.name.find('/') == std::string::npos);
  };
  if (std::ranges::none_of(*objects, is_of_netcdf)) return false;
  for (const Variable& object : *objects) {
    if (probe.options.Wants(object.name))
      CheckReadable({&probe.files, probe.file, probe.options.open_hdf5}, object);
  }
  return true;
}

bool IsPlainHdf5(FileProbe& probe) { return probe.Hdf5Objects() != nullptr; }

bool IsBovHeader(FileProbe& probe) {
  if (probe.Start().find('\0') != std::string_view::npos) return false;
  const std::string text = Lowered(AsText(probe.files.Peek(probe.file, 0, kMaxBovHeaderBytes)));
  return std::ranges::any_of(SplitWords(text, "\r\n"), [](const std::string& line) {
    const std::vector<std::string> words = SplitWords(line, " \t_:=\xEF\xBB\xBF");
    return words.size() > 2 && words[0] == "data" && (words[1] == "file" || words[1] == "size");
  });
}

bool IsPlot3d(FileProbe& probe) {
  return !GridLayouts(probe.files, probe.file).empty() ||
         !SolutionLayouts(probe.files, probe.file).empty();
}

// In the order in which they are tried.
const std::vector<FileFormat>& Registry() {
  static const std::vector<FileFormat> formats{
      {IsVtkHdf, InterpretHdf5, {}},
      {IsNetcdfOrZarr,
       InterpretNetcdf,
       {"Origin", "Spacing", "AxisOrder", "Units", "CoordinateVariables", "Positions", "Projection",
        "ComponentDirections", "FixedIndices"}},
      {IsPlainHdf5, InterpretHdf5, {"Origin", "Spacing", "AxisOrder", "Units"}},
      {IsBovHeader, InterpretBov, {}},
      {IsPlot3d, InterpretPlot3d, {}}};
  return formats;
}

}  // namespace

const std::vector<Variable>* FileProbe::Hdf5Objects() {
  if (!objects_ && !Start().starts_with("SLUICE") && IsHdf5(files, file))
    objects_ = ListGrids({&files, file, options.open_hdf5});
  return objects_ ? &*objects_ : nullptr;
}

const FileFormat& FormatOf(SourceFiles& files, uint32_t file, const InPlaceOptions& options) {
  const std::string& path = files.path(file);
  FileProbe probe(files, file, options);
  if (probe.Start().empty() && !files.IsZarr(file)) {
    throw Error(Quoted(path), " is empty.",
                Lowered(path).ends_with("foam")
                    ? " It marks an OpenFOAM case, which cannot be read in place. Open it with "
                      "ParaView's own reader."
                    : "");
  }
  for (const FileFormat& format : Registry()) {
    if (format.recognises(probe)) return format;
  }
  RefuseOtherFormat(path, probe.Start());
  // No format recognises the file. Its name only chooses which format reports the error.
  return *std::ranges::find(Registry(), Lowered(path).ends_with(".bov") ? &IsBovHeader : &IsPlot3d,
                            &FileFormat::recognises);
}

}  // namespace sluice
