#include "Core/Grid/Catalog.h"

namespace sluice {

std::optional<uint32_t> FindArray(const std::vector<ArrayInfo>& arrays, std::string_view name,
                                  Centering centering) {
  for (uint32_t at = 0; at < arrays.size(); ++at) {
    if (arrays[at].name == name && arrays[at].centering == centering) return at;
  }
  return std::nullopt;
}

std::string Describe(const ArrayInfo& array) {
  return Text(array.centering == Centering::kPoints ? "point" : "cell", " array ",
              Quoted(array.name));
}

std::string Describe(const std::vector<ArrayInfo>& arrays) {
  constexpr size_t kMostListed = 20;
  std::string list;
  for (size_t at = 0; at < std::min(arrays.size(), kMostListed); ++at) {
    list += Text(at == 0 ? "" : ", ", Describe(arrays[at]));
  }
  if (arrays.size() > kMostListed) list += Text(" and ", arrays.size() - kMostListed, " more");
  return arrays.empty() ? "no numeric arrays" : list;
}

}  // namespace sluice
