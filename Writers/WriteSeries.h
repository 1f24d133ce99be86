// The loop over time that all writers share.
#pragma once

#include "Writers/StepPlacement.h"
#include "Writers/StoredSteps.h"

namespace sluice {

// Collective. How many of the input's steps a resumed write has done.
template <class Input>
size_t CountDone(Job& job, Input& input, const SeriesPlan& plan, StepPlacement& placement) {
  if (!placement.Resumes()) return 0;
  auto step = input.Open(plan.times[0]);
  placement.Place(step);
  const auto [first, count] = placement.FindDone(step.time);
  // A draft's key says what it was made from. For a committed data set, only the values can tell.
  if (plan.has_draft || count == 0) return count;
  if (!IsStored(job, input, step, plan, first) ||
      (count > 1 &&
       !IsStored(job, input, input.Open(plan.times[count - 1]), plan, first + count - 1))) {
    placement.RefuseResume("its steps were written from other input or with other options");
  }
  return count;
}

// Collective. `begin(step)` calls the writer's BeginStep, and `write(begin_stage)` does all that
// comes between that and EndStep.
template <class Input, class Writer, class Begin, class Write>
void WriteSeries(Job& job, Input& input, const SeriesPlan& plan, Writer& writer, const Begin& begin,
                 const Write& write) {
  constexpr double kSecondsBetweenCheckpoints = 0.25;
  StepPlacement placement(job, plan, writer.BaseTimes());
  const size_t first = CountDone(job, input, plan, placement);
  const auto count = static_cast<double>(plan.times.size());
  Stopwatch unsaved;
  for (size_t step = first; step < plan.times.size(); ++step) {
    const auto begin_stage = [&, done = static_cast<double>(step)](double from, double to) {
      job.BeginStage((done + from) / count, (done + to) / count);
    };
    begin_stage(0, 1);
    auto description = input.Open(plan.times[step]);
    placement.Place(description);
    begin(description);
    if (step == first) placement.CheckReplaced(description.time);
    write(begin_stage);
    writer.EndStep();
    if (plan.intent.checkpoint_key.empty() || step + 1 == plan.times.size()) continue;
    if (step > first && !AnyRank(job.ranks(), unsaved.Seconds() > kSecondsBetweenCheckpoints))
      continue;
    writer.Checkpoint();
    unsaved = {};
  }
  if (first == 0) input.CheckNames();
  if (first == 0) input.CheckNotEmpty();
  writer.Commit();
  input.Close();
}

}  // namespace sluice
