#include "Core/Sources/InPlace/Models/ModelVariables.h"

#include "Core/Sources/InPlace/Cf/CfTimes.h"

namespace sluice {
namespace {

void CheckAlike(const Placement& first, const Placement& placed) {
  if (placed.Points() != first.Points())
    throw Error(placed.Name(), " is on another grid than ", first.Name(), ".");
  const auto a = ParseUnit(first.file->UnitsOf(*first.variable));
  const auto b = ParseUnit(placed.file->UnitsOf(*placed.variable));
  if (a && b && a->in_si != b->in_si)
    throw Error(placed.Name(), " has other units than ", first.Name(), ".");
}

}  // namespace

ModelVariables::ModelVariables(std::span<const CfFile> files, const Placer& place,
                               const std::set<std::string>& fixed, bool velocity_has_units,
                               Interpretation& found) {
  std::vector<Placement> timed;
  for (const CfFile& file : files) {
    for (const Variable& variable : file.variables()) {
      std::optional<Placement> placed = place({&file, &variable});
      if (!placed) continue;
      const auto [first, is_new] = placed_.try_emplace(variable.name, *placed);
      CheckAlike(first->second, *placed);
      if (is_new) names_.push_back(variable.name);
      if (!fixed.contains(variable.name)) {
        timed.push_back(*placed);
      } else if (is_new) {
        placed->map.time = -1;
        arrays_[variable.name] = file.View(variable, placed->map);
      }
    }
  }
  const CfTimes times(timed);
  Series series;
  for (const Placement& placed : timed)
    series.Add(placed.file->View(*placed.variable, placed.map), placed.file->path(),
               times.Of(placed));
  series.Finish(files[0].options().times, found);
  times.Describe(true, velocity_has_units, found);
  for (LazyArray& array : std::exchange(found.arrays, {}))
    arrays_[array.info.name] = std::move(array);
}

const LazyArray& ModelVariables::operator[](const std::string& name) const {
  const auto found = arrays_.find(name);
  if (found == arrays_.end())
    throw Error(Quoted(name), " has no values on the grid of the velocity.");
  return found->second;
}

void CheckSamePlaces(std::span<const CfFile> files, const Coordinate& component,
                     const CoordinatePair& pair, const ModelVariables::Placer& place) {
  for (const Coordinate& part : pair) {
    Coordinate first;
    double wanted = 0;
    for (const CfFile& file : files) {
      const Coordinate own{&file, file.Find(part.name())};
      std::optional<Placement> placed =
          own && file.Find(component.name()) != nullptr ? place(own) : std::nullopt;
      if (!placed) continue;
      placed->map.time = -1;
      const Index3 size = placed->Points();
      const BoxTarget middle{BoxAt({size[0] / 2, size[1] / 2, 0})};
      const double value =
          ReadAsDoubles(file.View(*own.variable, placed->map), 0, 0, {&middle, 1})[0];
      // Over land, a model may write 0 or nothing.
      if (!(std::abs(value) > 0)) continue;
      if (!first) std::tie(first, wanted) = std::pair(own, value);
      if (std::abs(value - wanted) > 1e-5 * std::abs(wanted))
        throw Error("Give files of one region: ", own.NameAndFile(), " is not that in ",
                    Quoted(first.file->path()), ".");
    }
  }
}

LazyArray ScaledArray(const LazyArray& array, double factor) {
  if (factor == 1 && IsFloating(array.info.type)) return array;
  ArrayInfo info = array.info;
  info.type = WidestOf({&array, 1});
  return Derive(info, {array}, [factor, count = info.components](const double* in, double* out) {
    for (int at = 0; at < count; ++at) out[at] = factor * in[at];
  });
}

}  // namespace sluice
