#include "Core/Grid/ArrayNames.h"

#include "Core/Grid/Masks.h"

namespace sluice {

std::vector<std::string> NamesOf(const std::vector<ArrayInfo>& arrays) {
  std::vector<std::string> names;
  for (const ArrayInfo& array : arrays) {
    if (!array.IsCoordinates() && !IsMask(array) && std::ranges::count(names, array.name) == 0)
      names.push_back(array.name);
  }
  return names;
}

void CheckArrayNames(const std::vector<std::string>& names, const std::vector<ArrayInfo>& arrays,
                     std::string_view property, std::string_view owner) {
  for (const std::string& name : names) {
    if (std::ranges::count(arrays, name, &ArrayInfo::name) > 0) continue;
    throw Error(property, ": ", owner, " has no array ", Quoted(name), ". It has ",
                Describe(arrays), ".");
  }
}

uint32_t NamedArray::In(const std::vector<ArrayInfo>& arrays, std::string_view property) const {
  if (name.empty()) {
    for (const uint32_t role : {kActiveScalars, kActiveVectors}) {
      for (uint32_t at = 0; at < arrays.size(); ++at) {
        if ((arrays[at].roles & role) != 0) return at;
      }
    }
    if (NamesOf(arrays).empty()) throw Error(property, ": the input has no arrays.");
    return NamedArray{NamesOf(arrays)[0]}.In(arrays, property);
  }
  CheckArrayNames({name}, arrays, property, "the input");
  return FindArray(arrays, name, centering)
      .value_or(std::ranges::find(arrays, name, &ArrayInfo::name) - arrays.begin());
}

}  // namespace sluice
