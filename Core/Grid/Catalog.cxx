#include "Core/Grid/Catalog.h"

namespace sluice {

const ArrayInfo& Catalog::Array(uint32_t array) const {
  static const ArrayInfo kNodes{"bounds", Centering::kCells, ScalarType::kFloat32, 6};
  return IsNodeArray(array) ? kNodes : arrays[SourceOf(array)];
}

int Catalog::MeshLevels() const {
  if (!IsMesh() || conventions.vertical.empty()) return 1;
  const auto heights = FindArray(arrays, conventions.vertical, Centering::kPoints);
  return heights ? arrays[*heights].components : 1;
}

ArrayInfo Catalog::AtOneLevel(ArrayInfo array) const {
  const int levels = MeshLevels();
  if (!array.IsCoordinates() && array.components % levels == 0) array.components /= levels;
  return array;
}

Box Catalog::Page(uint32_t zone, uint32_t array, uint64_t blocklet) const {
  if (IsNodeArray(array)) return tree(zone).Children(LevelOfNodes(array), MortonIndex(blocklet));
  return tiling(zone).Page(arrays[array].centering, blocklet);
}

std::optional<uint32_t> FindArray(const std::vector<ArrayInfo>& arrays, std::string_view name,
                                  Centering centering) {
  for (uint32_t at = 0; at < arrays.size(); ++at) {
    if (arrays[at].name == name && arrays[at].centering == centering) return at;
  }
  return std::nullopt;
}

bool AreSameZones(const std::vector<Zone>& earlier, const std::vector<Zone>& now) {
  const auto is_mesh = [](const std::vector<Zone>& zones) {
    return zones[0].grid.kind == GridKind::kUnstructured;
  };
  return (is_mesh(earlier) && is_mesh(now)) ||
         std::ranges::equal(earlier, now, {}, &Zone::grid, &Zone::grid);
}

void CheckSameZones(const std::vector<Zone>& earlier, const std::vector<Zone>& now,
                    std::string_view subject, std::string_view when) {
  constexpr std::string_view kResample =
      "Resample To Image with fixed bounds first; or, for blocklets, Merge Blocks from the first "
      "step on.";
  if (AreSameZones(earlier, now)) return;
  if (now[0].grid.kind == GridKind::kUnstructured) {
    throw Error(subject, " is an unstructured mesh, or changes its zones", when,
                ", but the steps before it are structured grids.");
  }
  if (earlier.size() != now.size()) {
    throw Error(subject, " changes its number of zones from ", earlier.size(), " to ", now.size(),
                when, ". Apply ", kResample);
  }
  for (uint32_t zone = 0; zone < now.size(); ++zone) {
    const Grid& was = earlier[zone].grid;
    const Grid& is = now[zone].grid;
    if (was == is) continue;
    const bool only_moves = was.kind == is.kind && was.Extent() == is.Extent();
    throw Error(subject, " changes its grid's size or coordinates", when, ": ", Describe(now, zone),
                " was ", Describe(was), " and is ", Describe(is), ". ",
                only_moves
                    ? "Only a curvilinear grid can move; make it one with Image Data To Point "
                      "Set or Rectilinear Data To Point Set, or apply "
                    : "Apply ",
                kResample);
  }
}

const char* DescribeChange(const ArrayInfo& earlier, const ArrayInfo& now) {
  if (earlier.type != now.type || earlier.components != now.components)
    return " changes its type or its number of components";
  return earlier.absent_from != now.absent_from ? " changes the zones that it is in" : nullptr;
}

std::string Describe(const ArrayInfo& array) {
  if (array.IsCoordinates()) return "array of coordinates";
  return Text(array.centering == Centering::kPoints ? "point" : "cell", " array ",
              Quoted(array.name));
}

std::string Describe(const std::vector<ArrayInfo>& arrays) {
  constexpr size_t kMostListed = 20;
  std::string list;
  size_t count = 0;
  for (const ArrayInfo& array : arrays) {
    if (array.IsCoordinates() || ++count > kMostListed) continue;
    list += Text(count == 1 ? "" : ", ", Describe(array));
  }
  if (count > kMostListed) list += Text(" and ", count - kMostListed, " more");
  return count == 0 ? "no numeric arrays" : list;
}

std::string Describe(const std::vector<Zone>& zones, uint32_t zone) {
  if (zones.size() == 1) return "the grid";
  std::string name;
  for (const BlockName& level : zones[zone].path) {
    if (!level.name.empty()) name += Text(name.empty() ? "" : "/", level.name);
  }
  return Text("zone ", zone, name.empty() ? "" : Text(" (", Quoted(name), ")"));
}

}  // namespace sluice
