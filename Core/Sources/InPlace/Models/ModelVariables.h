// The variables of a model's files, on one line of time and at their own indices.
#pragma once

#include <set>

#include "Core/Sources/InPlace/Cf/CfFile.h"
#include "Core/Sources/InPlace/Cf/Placement.h"

namespace sluice {

class ModelVariables {
 public:
  // Nothing for a variable that is to be left out.
  using Placer = std::function<std::optional<Placement>(const Coordinate&)>;

  // Takes those that `place` places, and sets the times of `found`. Those named in `fixed` do not
  // change, even if their file gives them a time. Throws Error if one differs from file to file.
  ModelVariables(std::span<const CfFile> files, const Placer& place,
                 const std::set<std::string>& fixed, bool velocity_has_units,
                 Interpretation& found);

  [[nodiscard]] bool Has(const std::string& name) const { return arrays_.contains(name); }
  // Throws Error if it has no values.
  [[nodiscard]] const LazyArray& operator[](const std::string& name) const;
  [[nodiscard]] const Placement& PlacementOf(const std::string& name) const {
    return placed_.at(name);
  }
  // In the files' order.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  std::map<std::string, LazyArray> arrays_;
  std::map<std::string, Placement> placed_;
  std::vector<std::string> names_;
};

// Throws Error if the files that have the component give other values for the pair, as cut-outs of
// two regions do.
void CheckSamePlaces(std::span<const CfFile> files, const Coordinate& component,
                     const CoordinatePair& pair, const ModelVariables::Placer& place);

// Each value times a factor, in floats if the array has them.
LazyArray ScaledArray(const LazyArray& array, double factor);

}  // namespace sluice
