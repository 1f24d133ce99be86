// The loop over time that all writers share.
#pragma once

#include "Core/Pipeline/WriterInput.h"
#include "Core/Store/StoreWriter.h"

namespace sluice {

// Says which part of a step's work follows, from 0 to 1.
using BeginStage = std::function<void(double from, double to)>;

struct SeriesPlan {
  std::string path;
  WriteIntent intent;
  std::vector<std::optional<double>> times;

  // How many of the times a resumed write has done. Throws Error if its base has other ones.
  [[nodiscard]] size_t CountDone(const std::vector<double>* base) const {
    if (!intent.resumes || base == nullptr) return 0;
    std::vector<std::optional<double>> done(base->begin(), base->end());
    if (done.empty()) done.emplace_back();
    if (std::ranges::mismatch(done, times).in1 == done.end()) return done.size();
    throw Error("Cannot resume ", Quoted(path), ": its times are not the first of the input's.");
  }
};

// Collective. write(time, begin_stage) does all of a step but EndStep.
template <class Writer, class Write>
void WriteSeries(Job& job, WriterInput& input, const SeriesPlan& plan, Writer& writer,
                 const Write& write) {
  constexpr double kSecondsBetweenCheckpoints = 0.25;
  const size_t first = plan.CountDone(writer.BaseTimes());
  const auto count = static_cast<double>(plan.times.size());
  Stopwatch unsaved;
  for (size_t step = first; step < plan.times.size(); ++step) {
    const auto begin_stage = [&, done = static_cast<double>(step)](double from, double to) {
      job.BeginStage((done + from) / count, (done + to) / count);
    };
    begin_stage(0, 1);
    write(plan.times[step], begin_stage);
    writer.EndStep();
    if (plan.intent.checkpoint_key.empty() || step + 1 == plan.times.size()) continue;
    if (step > first && !AnyRank(job.ranks(), unsaved.Seconds() > kSecondsBetweenCheckpoints))
      continue;
    writer.Checkpoint();
    unsaved = {};
  }
  if (first == 0) input.CheckNames();
  writer.Commit();
  input.Close();
}

}  // namespace sluice
