// Finds a field's values at given points.
#pragma once

#include "FieldFilters/FieldInput.h"

namespace sluice {

struct ProbedValues {
  std::vector<uint8_t> is_inside;
  std::vector<std::vector<double>> arrays;  // NaN for a point that is outside.
};

// Collective. Each rank has its own points. A point on a periodic axis or on the globe may be whole
// turns away.
ProbedValues Probe(FieldInput& input, std::span<const Vec3> points,
                   std::span<const uint32_t> arrays);

}  // namespace sluice
