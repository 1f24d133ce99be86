// Moves the steps of a writer's input into a .blocklets data set.
#pragma once

#include "Core/Pipeline/GridInput.h"

namespace sluice {

// Collective. Does not commit. A streamed step is read in parts of at most `budget_bytes`.
void WriteSeries(Job& job, GridInput& input, const std::vector<std::optional<double>>& times,
                 int64_t budget_bytes, FieldWriter& writer);

}  // namespace sluice
