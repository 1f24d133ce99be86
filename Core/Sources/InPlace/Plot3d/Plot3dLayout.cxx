#include "Core/Sources/InPlace/Plot3d/Plot3dLayout.h"

#include <charconv>

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/RawBrick.h"

namespace sluice {
namespace {

constexpr std::array kRealTypes{ScalarType::kFloat32, ScalarType::kFloat64};

// A way to read the sizes that start a file.
struct Plot3dStart {
  Plot3dLayout layout;
  int64_t end = 0;
  int64_t overflow_variables = 0;  // OVERFLOW's solutions say how many they have.

  [[nodiscard]] int64_t MarkerBytes() const { return layout.has_markers ? 4 : 0; }
};

// Empty if the file ends first.
template <class T>
std::vector<T> NumbersAt(SourceFiles& files, uint32_t file, int64_t offset, int64_t count,
                         bool is_big_endian) {
  if (offset + count * int64_t{sizeof(T)} > files.Size(file)) return {};
  Bytes bytes = files.Peek(file, offset, count * int64_t{sizeof(T)});
  if (is_big_endian) SwapBytes(bytes, sizeof(T));
  return ToVector<T>(bytes);
}

int64_t IntegerAt(SourceFiles& files, uint32_t file, int64_t offset, const Plot3dLayout& layout) {
  const auto found = NumbersAt<int32_t>(files, file, offset, 1, layout.is_big_endian);
  return found.empty() ? -1 : found[0];
}

std::optional<Plot3dStart> TryStart(SourceFiles& files, uint32_t file, Plot3dStart start,
                                    bool has_zone_count) {
  Plot3dLayout& layout = start.layout;
  const auto next = [&] { return IntegerAt(files, file, (start.end += 4) - 4, layout); };
  int64_t zones = 1;
  if (has_zone_count) {
    if (layout.has_markers && next() != 4) return {};
    zones = next();
    if (zones < 1 || std::cmp_greater(zones, kMaxZones) || (layout.has_markers && next() != 4))
      return {};
  }
  const int64_t count = zones * layout.dimensions;
  const int64_t record = layout.has_markers ? next() : 4 * count;
  if (record != 4 * count && record != 4 * count + 8) return {};
  const auto sizes = NumbersAt<int32_t>(files, file, start.end, record / 4, layout.is_big_endian);
  start.end += record;
  if (sizes.empty() || (layout.has_markers && next() != record)) return {};
  if (record > 4 * count) start.overflow_variables = sizes[count];
  if (record > 4 * count &&
      (start.overflow_variables < layout.dimensions + 2 || start.overflow_variables > 1024))
    return {};
  double points = 0;
  for (const int32_t* size = sizes.data(); std::ssize(layout.sizes) < zones;
       size += layout.dimensions) {
    const Index3& zone =
        layout.sizes.emplace_back(Index3{size[0], size[1], layout.dimensions == 3 ? size[2] : 1});
    points += 1.0 * size[0] * size[1] * static_cast<double>(zone[2]);
    if (std::ranges::min(zone) < 1 || 8 * points > static_cast<double>(files.Size(file))) return {};
  }
  return start;
}

std::vector<Plot3dStart> StartsOf(SourceFiles& files, uint32_t file) {
  std::vector<Plot3dStart> starts;
  for (int variant = 0; variant < 16; ++variant) {
    const Plot3dLayout layout{(variant & 1) != 0, (variant & 2) != 0, (variant & 4) != 0 ? 2 : 3};
    if (auto start = TryStart(files, file, {layout}, (variant & 8) != 0))
      starts.push_back(std::move(*start));
  }
  return starts;
}

// Each zone is `before` bytes and then a record of its points. Returns whether that ends the file.
bool PlaceZones(SourceFiles& files, uint32_t file, const Plot3dStart& start, int64_t before,
                int64_t point_bytes, Plot3dLayout& layout) {
  int64_t end = start.end;
  for (const Index3& size : layout.sizes) {
    layout.offsets.push_back(end + before + start.MarkerBytes());
    end = layout.offsets.back() + Box{{}, size}.Count() * point_bytes + start.MarkerBytes();
    if (end > files.Size(file)) return false;
  }
  const int64_t first_record = Box{{}, layout.sizes[0]}.Count() * point_bytes;
  return end == files.Size(file) &&
         (!layout.has_markers ||
          IntegerAt(files, file, layout.offsets[0] - 4, layout) == first_record);
}

// The double that has the same shortest digits, so that 0.1 stays 0.1.
double Widened(float value) {
  std::array<char, 32> digits{};
  return ParseNumber({digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr})
      .value_or(value);
}

}  // namespace

std::string Plot3dLayout::Describe() const {
  return Text(dimensions, "D, ", NameOf(type), is_big_endian ? ", big-endian" : ", little-endian",
              has_markers ? ", with record markers" : "", has_iblank ? ", with IBLANK" : "");
}

std::vector<Plot3dLayout> GridLayouts(SourceFiles& files, uint32_t file) {
  std::vector<Plot3dLayout> layouts;
  for (const Plot3dStart& start : StartsOf(files, file)) {
    for (int variant = 0; variant < 4 && start.overflow_variables == 0; ++variant) {
      Plot3dLayout layout = start.layout;
      layout.type = kRealTypes[variant % 2];
      layout.has_iblank = variant >= 2;
      const int64_t point_bytes =
          layout.dimensions * SizeOf(layout.type) + (layout.has_iblank ? 4 : 0);
      if (PlaceZones(files, file, start, 0, point_bytes, layout))
        layouts.push_back(std::move(layout));
    }
  }
  return layouts;
}

std::vector<Plot3dLayout> SolutionLayouts(SourceFiles& files, uint32_t file) {
  std::vector<Plot3dLayout> layouts;
  for (const Plot3dStart& start : StartsOf(files, file)) {
    for (const ScalarType type : kRealTypes) {
      Plot3dLayout layout = start.layout;
      layout.type = type;
      const int64_t header =
          layout.has_markers ? IntegerAt(files, file, start.end, layout) : 4 * SizeOf(type);
      const int64_t variables = std::max<int64_t>(start.overflow_variables, layout.dimensions + 2);
      if (header < 4 * SizeOf(type) ||
          !PlaceZones(files, file, start, header + 2 * start.MarkerBytes(),
                      variables * SizeOf(type), layout))
        continue;
      const int64_t first = start.end + start.MarkerBytes();
      if (type == ScalarType::kFloat32) {
        std::ranges::transform(NumbersAt<float>(files, file, first, 4, layout.is_big_endian),
                               layout.conditions.begin(), Widened);
      } else {
        std::ranges::copy(NumbersAt<double>(files, file, first, 4, layout.is_big_endian),
                          layout.conditions.begin());
      }
      layouts.push_back(std::move(layout));
    }
  }
  return layouts;
}

}  // namespace sluice
