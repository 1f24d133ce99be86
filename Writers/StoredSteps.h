// What a write needs to know of the data set that it adds to. All calls are collective.
#pragma once

#include "Core/Pipeline/GridInput.h"
#include "Core/Pipeline/PointInput.h"
#include "Writers/SeriesPlan.h"

namespace sluice {

// The field data of the data set's first step, on rank 0.
std::vector<FieldValue> StoredFieldData(Job& job, const SeriesPlan& plan);

// Whether the stored step with that number has the values of the input's open step, within the
// plan's tolerances.
bool IsStored(Job& job, GridInput& input, StepDescription step, const SeriesPlan& plan,
              uint32_t number);
// Particles are stored in a random order, so their count and the range of each array are compared.
bool IsStored(Job& job, PointInput& input, const ParticleStepDescription& step,
              const SeriesPlan& plan, uint32_t number);

}  // namespace sluice
