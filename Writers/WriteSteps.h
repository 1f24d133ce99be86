// Moves the steps of a writer's input into a data set.
#pragma once

#include "Core/Blocklets/FieldWriter.h"
#include "Core/Patches/PatchWriter.h"
#include "Core/Pipeline/GridInput.h"

namespace sluice {

// Says which part of a step's work follows, from 0 to 1.
using BeginStage = std::function<void(double from, double to)>;

// Collective, between the writer's BeginStep, which gave the catalog, and its EndStep. A streamed
// step is read in parts of at most `budget_bytes`.
void WriteStep(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
               FieldWriter& writer, const BeginStage& begin_stage);
void WriteStep(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
               PatchWriter& writer, const BeginStage& begin_stage);

inline int64_t BytesPerPoint(const Catalog& catalog) {
  int64_t bytes = 0;
  for (const ArrayInfo& array : catalog.arrays) bytes += array.TupleBytes();
  return std::max<int64_t>(bytes, 1);
}

// Collective. Does not commit.
template <class Writer>
void WriteSeries(Job& job, GridInput& input, const std::vector<std::optional<double>>& times,
                 int64_t budget_bytes, Writer& writer) {
  const auto count = static_cast<double>(times.size());
  double done = 0;
  const auto begin_stage = [&](double from, double to) {
    job.BeginStage((done + from) / count, (done + to) / count);
  };
  for (const std::optional<double>& time : times) {
    begin_stage(0, 1);
    const Catalog catalog = writer.BeginStep(input.Open(time));
    // A solver's first step often lacks some arrays. After that, a missing name is a typing error.
    if (done > 0 || times.size() == 1) input.CheckNames();
    WriteStep(job, input, catalog, budget_bytes, writer, begin_stage);
    writer.EndStep();
    ++done;
  }
}

}  // namespace sluice
