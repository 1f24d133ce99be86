#include "Core/Analyses/ArrayChoice.h"

namespace sluice {
namespace {

std::optional<uint32_t> FindByName(const std::vector<ArrayInfo>& arrays, const std::string& name,
                                   std::optional<Centering> centering) {
  const auto found = FindArray(arrays, name, centering.value_or(Centering::kPoints));
  return found || centering ? found : FindArray(arrays, name, Centering::kCells);
}

std::optional<uint32_t> DefaultVelocity(const std::vector<ArrayInfo>& arrays) {
  for (const ArrayInfo& array : arrays) {
    if ((array.roles & kActiveVectors) != 0) return FindArray(arrays, array.name, array.centering);
  }
  for (const int components : {3, 2}) {
    std::optional<std::string> only;
    for (const ArrayInfo& array : arrays) {
      if (array.components != components || array.IsCoordinates()) continue;
      if (only && only != array.name) return std::nullopt;
      only = array.name;
    }
    if (only) return FindByName(arrays, *only, std::nullopt);
  }
  return std::nullopt;
}

}  // namespace

FlowArrays ChooseArrays(const std::vector<ArrayInfo>& arrays, const ArrayChoice& choice,
                        const std::string& owner) {
  const std::string offer = Text(" It has ", Describe(arrays), ".");
  const auto velocity = choice.velocity.empty()
                            ? DefaultVelocity(arrays)
                            : FindByName(arrays, choice.velocity, choice.centering);
  if (!velocity && choice.velocity.empty()) {
    throw Error(choice.velocity_property, " is not set, and ", owner, " has no obvious velocity.",
                offer);
  }
  if (!velocity) {
    const ArrayInfo wanted{choice.velocity, choice.centering.value_or(Centering::kPoints)};
    throw Error(choice.velocity_property, ": ", owner, " has no ", Describe(wanted), ".", offer);
  }

  FlowArrays chosen{*velocity, {}, choice.interpolation, {}, choice.is_cubic_in_time};
  if (!choice.diffusivity.empty()) {
    chosen.diffusivity = FindByName(arrays, choice.diffusivity, choice.diffusivity_centering);
    if (!chosen.diffusivity)
      chosen.diffusivity = FindByName(arrays, choice.diffusivity, std::nullopt);
    if (!chosen.diffusivity)
      throw Error("DiffusivityArray: ", owner, " has no array ", Quoted(choice.diffusivity), ".",
                  offer);
  }
  for (const std::string& name : choice.samples) {
    const auto array = FindByName(arrays, name, std::nullopt);
    if (!array) throw Error("SampleArrays: ", owner, " has no array ", Quoted(name), ".", offer);
    if (choice.output_has_velocity && name == arrays[*velocity].name) continue;
    if (std::ranges::count(chosen.samples, *array) > 0) continue;
    chosen.samples.push_back(*array);
  }
  return chosen;
}

}  // namespace sluice
