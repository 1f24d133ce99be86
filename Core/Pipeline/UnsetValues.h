// What a property keeps if its default comes from the bounds of an input that has not been updated.
// The filter then measures the field itself.
#pragma once

#include "Core/Grid/Vec3.h"

namespace sluice {

inline constexpr double kUnsetNumber = 1e-300;
inline constexpr Vec3 kUnsetPoint{kUnsetNumber, kUnsetNumber, kUnsetNumber};

}  // namespace sluice
