#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/OtherFormats.h"
#include "Core/Sources/InPlace/Plot3d/Plot3dLayout.h"
#include "Core/Sources/InPlace/RawBrick.h"
#include "Core/Sources/InPlace/Series.h"
#include "Core/Sources/InPlace/Velocity.h"

namespace sluice {
namespace {

// Each zone has one variable after another, all of the layout's type but perhaps the last.
LazyArray ViewOfPlanes(SourceFiles& files, uint32_t file, const Plot3dLayout& layout,
                       int64_t variable, const ArrayInfo& info) {
  std::vector<RawBrick> bricks;
  for (const Index3& size : layout.sizes) {
    bricks.push_back(
        {layout.offsets[bricks.size()] + variable * Box{{}, size}.Count() * SizeOf(layout.type),
         size});
  }
  return ViewOfBricks(files, file, info, std::move(bricks), layout.is_big_endian);
}

// In two dimensions its third component is zero.
LazyArray ViewOfVector(SourceFiles& files, uint32_t file, const Plot3dLayout& layout, int64_t first,
                       const std::string& name) {
  std::vector<LazyArray> parts;
  for (int axis = 0; axis < 3; ++axis) {
    parts.push_back(axis < layout.dimensions
                        ? ViewOfPlanes(files, file, layout, first + axis, {.type = layout.type})
                        : AlongAxis({0}, 2));
  }
  return Joined({name, Centering::kPoints, layout.type, 3}, std::move(parts));
}

const Plot3dLayout* SolutionOn(const Plot3dLayout& grid, const std::vector<Plot3dLayout>& layouts) {
  const auto fits = [&](const Plot3dLayout& layout) {
    return layout.sizes == grid.sizes && layout.dimensions == grid.dimensions;
  };
  const auto found = std::ranges::find_if(layouts, fits);
  return found != layouts.end() ? &*found : nullptr;
}

// The one file and layout of a grid that all the other files are solutions on.
std::pair<uint32_t, Plot3dLayout> FindGrid(
    SourceFiles& files, const std::vector<std::vector<Plot3dLayout>>& solutions) {
  std::vector<std::pair<uint32_t, Plot3dLayout>> fitting;
  std::string misfit;
  for (uint32_t file = 0; file < solutions.size(); ++file) {
    const std::vector<Plot3dLayout> layouts = GridLayouts(files, file);
    if (layouts.empty() && solutions[file].empty()) {
      RefuseOtherFormat(files.path(file), AsText(files.Peek(file, 0, 4096)));
      throw Error(
          Quoted(files.path(file)),
          " is not NetCDF, HDF5 or a BOV header, and its size fits no binary PLOT3D grid "
          "or solution. ",
          "Open another format with ParaView's own reader, and raw values through a BOV header. "
          "If it is PLOT3D, it is truncated, or has functions, planes or records of over 2 GiB, "
          "which ParaView's PLOT3D reader can take.");
    }
    for (const Plot3dLayout& layout : layouts) {
      uint32_t other = 0;
      while (other < solutions.size() &&
             (other == file || SolutionOn(layout, solutions[other]) != nullptr))
        ++other;
      if (other == solutions.size()) {
        fitting.emplace_back(file, layout);
      } else {
        misfit = Text(Quoted(files.path(other)), " is not a PLOT3D solution on the grid in ",
                      Quoted(files.path(file)), ".");
      }
    }
  }
  if (fitting.size() == 1) return fitting[0];
  if (fitting.empty())
    throw Error(misfit.empty()
                    ? "FileName has PLOT3D solutions but no grid. Add the grid's file to the list."
                    : misfit);
  throw Error(Quoted(files.path(fitting[0].first)), " could be a PLOT3D grid that is ",
              fitting[0].second.Describe(), ", or one that is ", fitting[1].second.Describe(),
              ". Add a solution to FileName, or write it with record markers.");
}

}  // namespace

Interpretation InterpretPlot3d(SourceFiles& files, const InPlaceOptions& options) {
  std::vector<std::vector<Plot3dLayout>> solutions;
  for (uint32_t file = 0; file < options.files.size(); ++file)
    solutions.push_back(SolutionLayouts(files, file));
  const auto [grid_file, grid] = FindGrid(files, solutions);
  Interpretation found{"PLOT3D"};
  found.notes.push_back(
      Text("The grid is ", Quoted(files.path(grid_file)), ": ", grid.Describe(), "."));
  for (const Index3& size : grid.sizes) {
    CheckGridSize(size);
    const auto number = static_cast<uint32_t>(found.zones.size());
    found.zones.push_back({{.kind = GridKind::kCurvilinear, .points = size}, {{number, ""}}});
  }

  Series series;
  for (uint32_t file = 0; file < solutions.size(); ++file) {
    if (file == grid_file) continue;
    const Plot3dLayout& layout = *SolutionOn(grid, solutions[file]);
    const auto& [mach, angle, reynolds, time] = layout.conditions;
    if (found.notes.size() == 1)
      found.notes.push_back(
          Text("Mach ", mach, ", angle of attack ", angle, ", Reynolds number ", reynolds, "."));
    const LazyArray density =
        ViewOfPlanes(files, file, layout, 0, {"Density", {}, layout.type, 1, 0, kActiveScalars});
    const LazyArray momentum = ViewOfVector(files, file, layout, 1, "Momentum");
    const LazyArray energy = ViewOfPlanes(files, file, layout, layout.dimensions + 1,
                                          {"StagnationEnergy", {}, layout.type});
    // Solvers leave a density of zero where there is no flow, and ParaView takes it for one.
    const LazyArray velocity = Derive({kVelocityName, {}, layout.type, 3, 0, kActiveVectors},
                                      {density, momentum}, [](const double* in, double* out) {
                                        for (int axis = 0; axis < 3; ++axis)
                                          out[axis] = in[1 + axis] * (in[0] != 0 ? 1 / in[0] : 1);
                                      });
    for (const LazyArray* array : {&density, &momentum, &energy, &velocity}) {
      if (options.Wants(array->info.name)) series.Add(*array, files.path(file), {time});
    }
  }
  series.Finish(options.times, found);
  if (grid.has_iblank)
    found.arrays.push_back(
        ViewOfPlanes(files, grid_file, grid, grid.dimensions, {"IBlank", {}, ScalarType::kInt32}));
  found.arrays.push_back(ViewOfVector(files, grid_file, grid, 0, ""));
  AddVelocityByName(options, found);
  return found;
}

}  // namespace sluice
