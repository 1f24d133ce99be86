// Finds the arrays that a user chose for a tracer.
#pragma once

#include <optional>

#include "Core/Scheduling/FlowField.h"

namespace sluice {

struct ArrayChoice {
  std::string velocity;  // Empty takes the active vectors, or the only array that could be them.
  std::optional<Centering> centering;  // Unset prefers points.
  std::vector<std::string> samples;
  bool output_has_velocity = true;  // Then it is not sampled as well.
  Interpolation interpolation = Interpolation::kAuto;
  bool is_cubic_in_time = false;
  std::string diffusivity{};
  std::optional<Centering> diffusivity_centering{};  // Preferred, if both have that name.
  std::string velocity_property = "Vectors";
};

// Throws Error, naming the property and what `owner` has instead.
FlowArrays ChooseArrays(const std::vector<ArrayInfo>& arrays, const ArrayChoice& choice,
                        const std::string& owner);

}  // namespace sluice
