// What a user says about their files, and what is understood of them.
#pragma once

#include "Core/Sources/InPlace/LazyArray.h"
#include "Core/Sources/InPlace/SourceFiles.h"

namespace sluice {

// The in-place reader's XML has these numbers.
enum class Positions : uint8_t { kMap, kLonLat };
enum class ComponentDirections : uint8_t { kAuto, kEastNorth, kGridAxes };

// The in-place reader's properties.
struct InPlaceOptions {
  std::vector<std::string> files;
  std::vector<std::string> vector_components;
  std::vector<std::string> variables;  // Empty is all.
  std::vector<double> times;
  std::string axis_order;
  std::map<std::string, std::string> units;
  std::map<std::string, std::string> fixed_indices;
  Vec3 origin{};
  Vec3 spacing{1, 1, 1};
  std::vector<std::string> coordinate_variables;
  Positions positions = Positions::kMap;
  std::string projection;
  ComponentDirections component_directions = ComponentDirections::kAuto;

  // These two are not properties. The fuzzer replaces them.
  OpenArrayFile open_hdf5 = OpenHdf5;
  OpenArrayFile open_netcdf = OpenNetcdf;

  [[nodiscard]] bool Wants(const std::string& name) const {
    return variables.empty() ||
           std::ranges::count(variables, name) + std::ranges::count(vector_components, name) > 0;
  }

  // Equal only for equal options.
  [[nodiscard]] std::string Signature() const;
};

struct SurfaceMesh;

struct Interpretation {
  std::string format;
  std::vector<Zone> zones;
  std::vector<double> times;
  Conventions conventions;
  std::string calendar;  // Of the times; empty is the standard one.
  std::vector<LazyArray> arrays;
  std::vector<std::string> notes;     // Sentences.
  std::vector<std::string> warnings;  // Of what had to be assumed.
  // If not empty, why the files can be viewed but not traced, and which property would help.
  std::string refusal;

  // The grid is curvilinear, but x and y are the same at every level, and z in every column.
  bool has_straight_columns = false;
  // If this is set, there are no zones, and an array's index along x is the number of one of the
  // mesh's nodes or faces.
  std::shared_ptr<const SurfaceMesh> mesh;
  std::map<std::string, LazyArray> at_points;  // The continuous forms of its arrays on faces.

  // Null if there is none.
  [[nodiscard]] const LazyArray* Find(const std::string& name) const {
    const auto found =
        std::ranges::find(arrays, name, [](const LazyArray& array) { return array.info.name; });
    return found != arrays.end() ? &*found : nullptr;
  }

  template <class... Parts>
  void Warn(const Parts&... parts) {
    if (std::ranges::count(warnings, Text(parts...)) == 0) warnings.push_back(Text(parts...));
  }

  // The first reason stands, since later ones may follow from it.
  template <class... Parts>
  void Refuse(const Parts&... parts) {
    if (refusal.empty()) refusal = Text(parts...);
  }

  template <class... Parts>
  void Note(const Parts&... parts) {
    notes.push_back(Text(parts...));
  }
};

// The files of the options are the first of `files`, which must outlive the result. Each throws
// Error for what it cannot interpret, naming the file or variable and any property that would help.
Interpretation InterpretBov(SourceFiles& files, const InPlaceOptions& options);
Interpretation InterpretHdf5(SourceFiles& files, const InPlaceOptions& options);
Interpretation InterpretPlot3d(SourceFiles& files, const InPlaceOptions& options);

inline std::string InPlaceOptions::Signature() const {
  Bytes all;
  for (const auto* list : {&files, &vector_components, &variables, &coordinate_variables}) {
    AppendValue(all, list->size());
    for (const std::string& text : *list) AppendSequence(all, text);
  }
  for (const auto* pairs : {&units, &fixed_indices}) {
    AppendValue(all, pairs->size());
    for (const auto& [name, value] : *pairs) {
      AppendSequence(all, name);
      AppendSequence(all, value);
    }
  }
  AppendSequence(all, times);
  AppendSequence(all, axis_order);
  AppendSequence(all, projection);
  AppendValue(all, positions);
  AppendValue(all, component_directions);
  AppendValue(all, std::array{origin, spacing});
  return std::string(AsText(all));
}

}  // namespace sluice
