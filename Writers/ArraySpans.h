// How far a step's values range, which relative tolerances are shares of.
#pragma once

#include "Core/Pipeline/GridInput.h"

namespace sluice {

// Collective. For each array of the input's open step; see Tolerances. Whatever may be a fill value
// is left out. An input that streams is read once for this.
std::vector<double> MeasureSpans(Job& job, GridInput& input, const StepDescription& step);

}  // namespace sluice
