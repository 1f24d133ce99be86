// Moves one step of a grid into a data set.
#pragma once

#include "Core/Pipeline/GridInput.h"
#include "Core/Sources/Blocklets/FieldWriter.h"
#include "Core/Sources/Patches/PatchWriter.h"
#include "Writers/ArraySpans.h"
#include "Writers/WriteSeries.h"

namespace sluice {

// Collective, between the writer's BeginStep, which gave the catalog, and its EndStep. A streamed
// step is read in parts of at most `budget_bytes`.
void WriteStep(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
               FieldWriter& writer, const BeginStage& begin_stage);
void WriteStep(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
               PatchWriter& writer, const BeginStage& begin_stage);

// Collective.
template <class Writer>
void WriteGrids(Job& job, GridInput& input, const SeriesPlan& plan, int64_t budget_bytes,
                Writer& writer) {
  Catalog catalog;
  size_t begun = 0;
  const auto begin = [&](StepDescription step) {
    if (plan.tolerances.NeedSpans()) step.spans = MeasureSpans(job, input, step);
    catalog = writer.BeginStep(step);
    // A solver's first step often lacks some arrays. After that, a missing name is a typing error.
    if (++begun > 1 || plan.times.size() == 1) input.CheckNames();
  };
  WriteSeries(job, input, plan, writer, begin, [&](const BeginStage& begin_stage) {
    WriteStep(job, input, catalog, budget_bytes, writer, begin_stage);
  });
}

}  // namespace sluice
