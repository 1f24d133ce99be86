#include "Core/Sources/InPlace/OtherFormats.h"

#include "Core/Base/Words.h"

namespace sluice {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kOpenInParaView =
    "Open it with ParaView's own reader, by File > Open or OpenDataFile";
constexpr std::string_view kUnpack = "Unpack it first";

struct OtherFormat {
  std::string_view mark;
  std::string_view what;
  std::string_view remedy = kOpenInParaView;
};

constexpr std::array kByFirstBytes{
    OtherFormat{"SLUICE", "one of Sluice's own files", "Open it with OpenDataFile"},
    OtherFormat{"BUFR", "a BUFR file of observations", "Give a file that has a grid"},
    OtherFormat{"\x0e\x03\x13\x01", "an HDF4 file", "Make HDF5 of it with h4toh5"},
    OtherFormat{"# vtk DataFile", "a legacy VTK file"},
    OtherFormat{"#!TDV", "a Tecplot file"},
    OtherFormat{"C Binary", "a part of an EnSight case",
                "Open its .case file with ParaView's own reader"},
    OtherFormat{"$MeshFormat", "a Gmsh mesh"},
    OtherFormat{"(0 \"", "a Fluent file"},
    OtherFormat{"II*\0"sv, "a TIFF image"},
    OtherFormat{"MM\0*"sv, "a TIFF image"},
    OtherFormat{"\x89PNG", "a PNG image"},
    OtherFormat{"\x93NUMPY", "a NumPy array",
                "Write it as HDF5, or as a raw brick with a BOV header"},
    OtherFormat{"\x1f\x8b\x08", "compressed with gzip", kUnpack},
    OtherFormat{"BZh", "compressed with bzip2", kUnpack},
    OtherFormat{"\xfd\x37zXZ", "compressed with xz", kUnpack},
    OtherFormat{"\x28\xb5\x2f\xfd", "compressed with zstd", kUnpack},
    OtherFormat{"PK\x03\x04", "a ZIP archive", kUnpack},
    OtherFormat{"version https://git-lfs", "a Git LFS pointer", "Fetch the data with git lfs pull"},
};

// In small letters, anywhere near the start.
constexpr std::array kByEarlyText{
    OtherFormat{"adf database version", "a CGNS file"},
    OtherFormat{"<vtkfile", "a VTK XML file"},
    OtherFormat{"<xdmf", "an XDMF file"},
    OtherFormat{"<html", "a web page", "Download the data again"},
    OtherFormat{"foamfile", "a part of an OpenFOAM case",
                "Open its .foam file with ParaView's own reader"},
    OtherFormat{"ensight", "a part of an EnSight case",
                "Open its .case file with ParaView's own reader"},
    OtherFormat{"dset ", "a GrADS descriptor", "Make NetCDF of it with cdo -f nc4 import_binary"},
};

// The path of an object or of the group that it is in, or the name of a dimension.
constexpr std::array kByObject{
    OtherFormat{"meshes/1/nodes", "a Fluent case, whose mesh is unstructured"},
    OtherFormat{"results/1/phase-1", "a Fluent solution",
                "Open its case file with ParaView's own reader"},
    OtherFormat{"CGNSLibraryVersion", "a CGNS file"},
    OtherFormat{"ENS_MAA", "a MED mesh"},
    OtherFormat{"Step#0/x", "an H5Part file of particles"},
    OtherFormat{"PartType0", "a Gadget file of particles"},
    OtherFormat{"PartType1", "a Gadget file of particles"},
    OtherFormat{"Chombo_global", "a Chombo file, whose grid is adaptive"},
    OtherFormat{"refine level", "a FLASH file, whose grid is adaptive"},
    OtherFormat{"Grid00000001", "a part of an Enzo output",
                "Open its .hierarchy file with ParaView's own reader"},
    OtherFormat{"num_nodes", "an Exodus file, whose mesh is unstructured"},
    OtherFormat{"nCells", "an MPAS file, whose mesh is unstructured"},
};

[[noreturn]] void Refuse(const std::string& path, const OtherFormat& format) {
  throw Error(Quoted(path), " is ", format.what, ". It cannot be read in place. ", format.remedy,
              format.remedy.find("own reader") != std::string_view::npos
                  ? "; Sluice's tracers and writers take that reader's output."
                  : ".");
}

}  // namespace

void RefuseOtherFormat(const std::string& path, std::string_view start) {
  for (const OtherFormat& format : kByFirstBytes) {
    if (start.starts_with(format.mark)) Refuse(path, format);
  }
  // A bulletin's heading may come before a GRIB message, whose eighth byte is its edition.
  const size_t grib = start.substr(0, 256).find("GRIB");
  if (grib == 0 || (grib != std::string_view::npos && grib + 7 < start.size() &&
                    (start[grib + 7] == 1 || start[grib + 7] == 2)))
    Refuse(path, {"", "a GRIB file",
                  "Make NetCDF of it with cdo -f nc4 copy, grib_to_netcdf or wgrib2 -netcdf"});
  const std::string text = Lowered(start);
  for (const OtherFormat& format : kByEarlyText) {
    if (text.find(format.mark) != std::string::npos) Refuse(path, format);
  }
  if (text.find_first_not_of("0123456789+-.,*ed \t\r\n") == std::string::npos)
    Refuse(path, {"", "text of numbers, such as PLOT3D's text form or a table"});
}

void RefuseOtherLayout(const std::string& path, const std::vector<Variable>& objects) {
  for (const Variable& object : objects) {
    for (const OtherFormat& format : kByObject) {
      if (object.name == format.mark || std::ranges::count(object.dimensions, format.mark) > 0)
        Refuse(path, format);
    }
    if (object["cf_role"].text == "mesh_topology" &&
        std::ranges::none_of(objects, [](const Variable& other) {
          return !other["face_node_connectivity"].text.empty();
        }))
      Refuse(path, {"", "a UGRID file whose mesh has no faces"});
    if (object["cf_role"].text == "trajectory_id")
      Refuse(path, {"", "a file of trajectories", "Give a file that has a grid"});
  }
}

}  // namespace sluice
