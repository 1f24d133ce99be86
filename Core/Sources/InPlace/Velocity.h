// Finds the components of a velocity by their names, and joins them.
#pragma once

#include "Core/Sources/InPlace/Interpretation.h"

namespace sluice {

inline constexpr const char* kVelocityName = "Velocity";

// Each set of two or three of `names` that programs commonly give a velocity, the likeliest first.
std::vector<std::vector<std::string>> UsualComponents(const std::vector<std::string>& names);

// Throws Error, naming VectorComponents, unless there are 2 or 3 and all are among `names`.
void CheckComponents(const std::vector<std::string>& components,
                     const std::vector<std::string>& names);

// Adds Velocity, with three components: each of the named arrays times its scale, and else zero. If
// the user has named just two, and the grid is a vertical section, they lie in its plane. Throws
// Error, naming VectorComponents, for arrays that cannot be components.
void AddVelocity(const std::vector<std::string>& components, const Vec3& scales, bool are_named,
                 Interpretation& found);

// For formats that have no metadata but names. A vector that the files have needs nothing added.
void AddVelocityByName(const InPlaceOptions& options, Interpretation& found);

}  // namespace sluice
