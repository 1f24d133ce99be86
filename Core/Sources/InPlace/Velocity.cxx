#include "Core/Sources/InPlace/Velocity.h"

#include "Core/Base/Words.h"

namespace sluice {
namespace {

// In each list, the first two names are the horizontal components, and any later one may be the
// third.
constexpr std::array kUsualNames{"u v w omega wap",
                                 "uo vo wo",
                                 "ua va wap wa",
                                 "uwnd vwnd omega wwnd",
                                 "ugrd vgrd vvel dzdt",
                                 "water_u water_v water_w",
                                 "uvel vvel wvel",
                                 "u_eastward v_northward w",
                                 "ucur vcur wcur",
                                 "vozocrtx vomecrty vovecrtz",
                                 "vx vy vz",
                                 "v_x v_y v_z",
                                 "ux uy uz",
                                 "u_x u_y u_z",
                                 "velx vely velz",
                                 "vel_x vel_y vel_z",
                                 "velocity_x velocity_y velocity_z",
                                 "velocityx velocityy velocityz",
                                 "x_velocity y_velocity z_velocity",
                                 "uas vas",
                                 "u10 v10",
                                 "10u 10v",
                                 "ugos vgos",
                                 "ubar vbar"};

}  // namespace

std::vector<std::vector<std::string>> UsualComponents(const std::vector<std::string>& names) {
  std::map<std::string, std::map<std::string, std::string>> by_folder;
  for (const std::string& name : names) {
    const size_t start = name.rfind('/') + 1;
    by_folder[name.substr(0, start)].try_emplace(Lowered(name.substr(start)), name);
  }
  std::vector<std::vector<std::string>> sets;
  for (const char* usual : kUsualNames) {
    const std::vector<std::string> words = SplitWords(usual);
    for (const auto& [folder, present] : by_folder) {
      if (!present.contains(words[0]) || !present.contains(words[1])) continue;
      std::vector<std::string>& set = sets.emplace_back();
      for (const std::string& word : words) {
        if (set.size() < 3 && present.contains(word)) set.push_back(present.at(word));
      }
    }
  }
  return sets;
}

void CheckComponents(const std::vector<std::string>& components,
                     const std::vector<std::string>& names) {
  if (components.size() != 2 && components.size() != 3) {
    throw Error("VectorComponents has ", components.size(), " names; it needs 2 or 3.");
  }
  for (const std::string& name : components) {
    if (std::ranges::count(names, name) > 0) continue;
    throw Error("VectorComponents: there is no variable ", Quoted(name), ". The files have ",
                QuotedList(names), ".");
  }
}

void AddVelocity(const std::vector<std::string>& components, const Vec3& scales, bool are_named,
                 Interpretation& found) {
  std::vector<LazyArray> inputs;
  for (const std::string& name : components) {
    if (found.Find(name) == nullptr)
      throw Error("VectorComponents: ", Quoted(name), " has no values.");
    inputs.push_back(*found.Find(name));
    if (inputs.back().info.components == 1 &&
        inputs.back().info.centering == inputs[0].info.centering)
      continue;
    throw Error("VectorComponents: ", Quoted(name), " must have one component, and lie where ",
                Quoted(components[0]), " does.");
  }
  std::array<size_t, 3> axes{0, 1, 2};
  const Grid& grid = found.zones[0].grid;
  if (are_named && inputs.size() == 2 && !grid.IsFlat(2) && grid.kind != GridKind::kCurvilinear &&
      grid.IsFlat(0) != grid.IsFlat(1)) {
    axes = {grid.IsFlat(0) ? size_t{1} : 0, 2};
  }
  const ArrayInfo info{kVelocityName, inputs[0].info.centering, WidestOf(inputs), 3, 0,
                       kActiveVectors};
  const size_t count = inputs.size();
  std::erase_if(found.arrays,
                [](const LazyArray& array) { return array.info.name == kVelocityName; });
  for (LazyArray& array : found.arrays) array.info.roles &= ~kActiveVectors;
  found.arrays.push_back(Derive(info, std::move(inputs), [=](const double* in, double* out) {
    for (size_t at = 0; at < count; ++at) out[axes[at]] = scales[at] * in[at];
  }));
  found.notes.push_back(Text("Velocity is made of ", QuotedList(components), "."));
}

void AddVelocityByName(const InPlaceOptions& options, Interpretation& found) {
  std::vector<std::string> names;
  for (const LazyArray& array : found.arrays) {
    if (!array.info.IsCoordinates()) names.push_back(array.info.name);
  }
  if (!options.vector_components.empty()) {
    CheckComponents(options.vector_components, names);
    return AddVelocity(options.vector_components, {1, 1, 1}, true, found);
  }
  std::erase_if(names,
                [&](const std::string& name) { return found.Find(name)->info.components > 1; });
  const auto sets = UsualComponents(names);
  if (found.Find(kVelocityName) != nullptr || sets.empty()) return;
  AddVelocity(sets[0], {1, 1, 1}, false, found);
  if (sets.size() == 1) return;
  found.Warn("Velocity is made of ", QuotedList(sets[0]), ", and not of ", QuotedList(sets[1]),
             ". Set VectorComponents to choose.");
}

}  // namespace sluice
