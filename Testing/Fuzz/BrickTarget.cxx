// Files of raw numbers: PLOT3D grids and solutions, and the bricks of BOV headers.
#include "Core/Sources/InPlace/Bov/BovHeader.h"
#include "Core/Sources/InPlace/RawBrick.h"
#include "Testing/Fuzz/Targets.h"

namespace sluice {
namespace {

constexpr const char* kBrickName = "brick";

// The first letter says whether the parts are PLOT3D files, or headers and then their one brick.
void UseBricks(ByteView input) {
  if (input.empty()) return;
  std::vector<Bytes> files = SplitParts(input.subspan(1));
  if (AsText(input)[0] == 'b' && !files.empty()) {
    WorkFolder().Write(kBrickName, files.back());
    files.pop_back();
  }
  for (const Bytes& file : files) {
    if (AsText(file).find_first_of("CD\x89") == 0) return;  // NetCDF and HDF5 have their own.
    try {
      if (ParseBovHeader(AsText(file), "a.bov").data_file != kBrickName) return;
    } catch (const Error&) {
      // It names no file outside the work folder.
    }
  }
  ReadInPlace(files);
}

Bytes Lettered(const char* letter, const std::vector<Bytes>& parts) {
  Bytes input = ToBytes(letter);
  Append(input, JoinParts(parts));
  return input;
}

struct Plot3dSample {
  bool is_big_endian;
  bool has_markers;
  int dimensions;
  int zones;  // 0 for one zone without a count.
  bool is_double;
  bool has_iblank;
  bool is_of_overflow;

  template <class T>
  [[nodiscard]] Bytes Numbers(const std::vector<T>& values) const {
    Bytes bytes;
    Append(bytes, std::as_bytes(std::span(values)));
    if (is_big_endian) SwapBytes(bytes, sizeof(T));
    return bytes;
  }

  [[nodiscard]] Bytes Reals(const std::vector<double>& values) const {
    return is_double ? Numbers(values) : Numbers(std::vector<float>(values.begin(), values.end()));
  }

  void AddRecord(Bytes& file, const Bytes& record) const {
    const Bytes marker = Numbers(std::vector(has_markers ? 1 : 0, static_cast<int>(record.size())));
    for (const Bytes& part : {marker, record, marker}) Append(file, part);
  }

  // Zones of three points along each axis, side by side.
  [[nodiscard]] Bytes Files() const {
    const size_t count = dimensions == 3 ? 27 : 9;
    Bytes grid;
    if (zones > 0) AddRecord(grid, Numbers(std::vector{zones}));
    Bytes solution = grid;
    std::vector<int> sizes(size_t{1} * std::max(zones, 1) * dimensions, 3);
    AddRecord(grid, Numbers(sizes));
    if (is_of_overflow) sizes.insert(sizes.end(), {dimensions + 3, 0});
    AddRecord(solution, Numbers(sizes));
    for (int zone = 0; zone < std::max(zones, 1); ++zone) {
      std::vector<double> points;
      for (size_t stride = 1; stride < count; stride *= 3) {
        for (size_t at = 0; at < count; ++at)
          points.push_back(static_cast<double>(at / stride % 3) + (stride == 1 ? 2 * zone : 0));
      }
      Bytes record = Reals(points);
      std::vector<int> iblank(count, 1);
      iblank.back() = 0;
      if (has_iblank) Append(record, Numbers(iblank));
      AddRecord(grid, record);
      AddRecord(solution, Reals({0.5, 0, 100, 1}));
      AddRecord(solution, Reals(std::vector(count * (dimensions + (is_of_overflow ? 3 : 2)), 1.5)));
    }
    return Lettered("p", {grid, solution});
  }
};

std::vector<Bytes> SampleBricks() {
  std::vector<Bytes> seeds;
  for (const Plot3dSample& sample : {Plot3dSample{false, false, 3, 1, false, false, false},
                                     Plot3dSample{true, true, 3, 2, false, true, false},
                                     Plot3dSample{false, true, 2, 0, true, false, false},
                                     Plot3dSample{true, true, 2, 2, true, true, false},
                                     Plot3dSample{false, true, 3, 1, true, false, true}})
    seeds.push_back(sample.Files());
  const auto header = [](std::string_view lines) {
    return ToBytes(Text("# BOV\nDATA_FILE: ", kBrickName, "\nDATA_SIZE: 3 2 2\n", lines));
  };
  const std::string flow = "VARIABLE: Velocity\nDATA_FORMAT: FLOAT\nDATA_COMPONENTS: 3\n";
  const Bytes brick(144, std::byte{0x3f});
  seeds.push_back(Lettered("b", {header(flow + "TIME: 0"), header(flow + "TIME: 2"), brick}));
  const std::string bytes =
      "DATA_FORMAT: BYTE\nVARIABLE_MIN: -1\nVARIABLE_MAX: 2\nCENTERING: zonal\nBYTE_OFFSET: 4\n"
      "BRICK_ORIGIN: 1 2 3\nBRICK_SIZE: 2 2 1\nDATA_ENDIAN: BIG\nVARIABLE: ";
  seeds.push_back(
      Lettered("b", {header(bytes + "u"), header(bytes + "v"), header(bytes + "w"), brick}));
  return seeds;
}

}  // namespace

FuzzTarget BrickTarget() { return {"bricks", UseBricks, SampleBricks}; }

}  // namespace sluice
