// Times Viskores on one thread, and prints the result as JSON.
//
//     advect ends|curves FIELD "NX NY NZ" SEEDS STEP_SIZE STEPS REPEATS END_POINTS [GRID [CELLS]]
//
// FIELD holds float32 vectors, on the float32 points of GRID or else on the unit cube. SEEDS and
// END_POINTS hold float64 points. CELLS holds the int32 points of tetrahedra or hexahedra, and NX
// is then 4 or 8.
#include <viskores/cont/DataSetBuilderUniform.h>
#include <viskores/cont/Initialize.h>
#include <viskores/cont/RuntimeDeviceTracker.h>
#include <viskores/filter/flow/ParticleAdvection.h>
#include <viskores/filter/flow/Streamline.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace {

template <class T>
std::vector<T> ReadAll(const std::string& path) {
  std::vector<T> values(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

viskores::cont::DataSet ReadField(const std::vector<std::string>& args) {
  viskores::Id3 points;
  std::istringstream(args[3]) >> points[0] >> points[1] >> points[2];
  viskores::cont::DataSet field;
  if (args.size() > 9) {
    field.AddCoordinateSystem(viskores::cont::make_CoordinateSystem(
        "Points", ReadAll<viskores::Vec3f_32>(args[9]), viskores::CopyFlag::On));
  }
  if (args.size() > 10) {
    const std::vector<int32_t> ids = ReadAll<int32_t>(args[10]);
    viskores::cont::CellSetSingleType<> cells;
    cells.Fill(
        field.GetCoordinateSystem().GetNumberOfPoints(),
        points[0] == 4 ? viskores::CELL_SHAPE_TETRA : viskores::CELL_SHAPE_HEXAHEDRON, points[0],
        viskores::cont::make_ArrayHandleMove(std::vector<viskores::Id>(ids.begin(), ids.end())));
    field.SetCellSet(cells);
  } else if (args.size() > 9) {
    viskores::cont::CellSetStructured<3> cells;
    cells.SetPointDimensions(points);
    field.SetCellSet(cells);
  } else {
    field = viskores::cont::DataSetBuilderUniform::Create(points, viskores::Vec3f(0),
                                                          viskores::Vec3f(1.0 / (points[0] - 1)));
  }
  field.AddPointField("Velocity", ReadAll<viskores::Vec3f_32>(args[2]));
  return field;
}

void WriteEndPoints(const viskores::cont::DataSet& result, const std::string& path) {
  const auto array = result.GetCoordinateSystem().GetDataAsMultiplexer();
  const auto points = array.ReadPortal();
  const auto cells = result.GetCellSet();
  std::ofstream out(path, std::ios::binary);
  for (viskores::Id cell = 0; cell < cells.GetNumberOfCells(); ++cell) {
    std::vector<viskores::Id> ids(cells.GetNumberOfPointsInCell(cell));
    cells.GetCellPointIds(cell, ids.data());
    const viskores::Vec3f_64 end(points.Get(ids.back()));
    out.write(reinterpret_cast<const char*>(&end), sizeof(end));
  }
}

template <class Filter>
void Time(const std::vector<std::string>& args) {
  const auto field = ReadField(args);
  std::vector<viskores::Particle> seeds;
  for (const auto& point : ReadAll<viskores::Vec3f_64>(args[4])) {
    seeds.emplace_back(viskores::Vec3f(point), static_cast<viskores::Id>(seeds.size()));
  }
  std::cout << "{\"seconds\": [";
  for (int repeat = 0; repeat < std::stoi(args[7]); ++repeat) {
    Filter filter;
    filter.SetActiveField("Velocity");
    filter.SetSolverRK4();
    filter.SetStepSize(std::stod(args[5]));
    filter.SetNumberOfSteps(std::stoi(args[6]));
    filter.SetSeeds(seeds);
    const auto start = std::chrono::steady_clock::now();
    const auto result = filter.Execute(field);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    std::cout << (repeat > 0 ? ", " : "") << took.count();
    if (repeat == 0) WriteEndPoints(result, args[8]);
  }
  std::cout << "]}\n";
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> args(argv, argv + argc);
  if (args.size() < 9) return 2;
  viskores::cont::Initialize();
  viskores::cont::GetRuntimeDeviceTracker().ForceDevice(viskores::cont::DeviceAdapterTagSerial());
  if (args[1] == "ends") {
    Time<viskores::filter::flow::ParticleAdvection>(args);
  } else {
    Time<viskores::filter::flow::Streamline>(args);
  }
}
