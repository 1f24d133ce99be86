#include "Core/Pipeline/DriftInputs.h"

#include <vtkAlgorithm.h>

#include "Core/Grid/Times.h"
#include "Core/Pipeline/Lineage.h"

namespace sluice {
namespace {

constexpr int kMostDrifts = 16;

template <class T>
T OwnOrShared(const std::vector<T>& values, size_t at, const T& otherwise) {
  return values.empty() ? otherwise : values[std::min(at, values.size() - 1)];
}

void CheckCount(size_t given, int drifts, const char* property) {
  if (given <= 1 || given == static_cast<size_t>(drifts)) return;
  throw Error(property, " has ", given, " entries, but Drift has ", drifts,
              ". Give one for each, or one for all.");
}

bool KnowsItsTimeUnit(const Conventions& conventions) {
  return conventions.seconds_per_time_unit > 0 || !conventions.time_units.empty();
}

// As a climatology's do: with one more step, its times would make up the period.
bool FillsPeriod(const std::vector<double>& times, double period) {
  if (times.size() < 2) return false;
  const double span = times.back() - times.front();
  return span <= period && period - span <= 1.5 * span / static_cast<double>(times.size() - 1);
}

}  // namespace

DriftInputs::DriftInputs(Job& job, vtkAlgorithm* tracer, const Options& options,
                         std::deque<InputMemory>& memories)
    : job_(job), options_(options) {
  const int count = tracer->GetNumberOfInputConnections(kDriftPort);
  if (count == 0) return;
  if (count > kMostDrifts)
    throw Error("Drift has ", count, " inputs; the limit is ", kMostDrifts, ".");
  CheckCount(options.factors.size(), count, "DriftFactors");
  CheckCount(options.vectors.size(), count, "DriftVectors");
  for (const double factor : options.factors) {
    if (!std::isfinite(factor)) throw Error("DriftFactors has ", factor, "; each must be finite.");
  }
  memories.resize(count);
  for (int at = 0; at < count; ++at) {
    Input& input = inputs_.emplace_back();
    input.name = count > 1 ? Text("Drift ", at) : "Drift";
    input.job =
        std::make_unique<Job>(job.ranks().Duplicate(), job.team().size(),
                              JobObserver{{}, [&job](const std::string& text) { job.Warn(text); }});
    Port producer;
    producer.algorithm = tracer->GetInputAlgorithm(kDriftPort, at, producer.index);
    FlowInput::Options own{.budget_bytes = options.of_first.budget_bytes,
                           .is_live = options.of_first.is_live && StartsInSimulation(producer),
                           .pipeline_time = options.of_first.pipeline_time,
                           .advances_in_time = false,
                           .input = {kDriftPort, at},
                           .property = input.name};
    own.choice.velocity = OwnOrShared(options.vectors, at, std::string());
    own.choice.velocity_property = "DriftVectors";
    own.conventions.coordinates = options.of_first.conventions.coordinates;
    own.conventions.fill_values = options.of_first.conventions.fill_values;
    input.flow = std::make_unique<FlowInput>(*input.job, tracer, own, memories[at]);
    if (options.of_first.advances_in_time) input.flow->RequireSteps();
  }
}

void DriftInputs::ContinueFrom(const std::vector<std::optional<KeptStep>>& steps) {
  for (size_t at = 0; at < std::min(steps.size(), inputs_.size()); ++at) {
    if (steps[at] && steps[at]->time < inputs_[at].flow->Now())
      inputs_[at].flow->ContinueFrom(*steps[at]);
  }
}

std::vector<std::optional<KeptStep>> DriftInputs::TakeLatest() {
  std::vector<std::optional<KeptStep>> steps;
  for (Input& input : inputs_) steps.push_back(input.flow->TakeLatest());
  return steps;
}

void DriftInputs::Open(FlowInput& first, FlowField& field) {
  for (size_t at = 0; at < inputs_.size(); ++at) {
    FlowInput& flow = *inputs_[at].flow;
    flow.ShareCachesWith(first);
    for (size_t earlier = 0; earlier < at; ++earlier) flow.ShareCachesWith(*inputs_[earlier].flow);
    try {
      FlowField& opened = flow.Open(flow.ClampTime(std::nullopt), 1);
      field.AddDrift({opened, TermsOf(at, first)});
    } catch (const Aborted&) {
      throw;
    } catch (const Error& failure) {
      if (std::string_view(failure.what()).starts_with("Drift")) throw;
      throw Error(inputs_[at].name, ": ", failure.what());
    }
  }
}

void DriftInputs::Close() {
  for (Input& input : inputs_) input.flow->Close();
}

Drift::Options DriftInputs::TermsOf(size_t at, FlowInput& first) const {
  const Input& input = inputs_[at];
  const Conventions& own = input.flow->conventions();
  const Conventions& traced = first.conventions();
  if (own.IsGeographic() != traced.IsGeographic() && own.coordinates != Coordinates::kAuto) {
    throw Error(input.name, own.IsGeographic() ? " is" : " is not",
                " in longitude and latitude, but Input", own.IsGeographic() ? " is not" : " is",
                ". Set Positions to LonLat on the reader of a projected grid.");
  }
  Drift::Options terms{OwnOrShared(options_.factors, at, 1.0), 1, TimesOf(input, first)};
  if (!traced.IsGeographic() && own.meters_per_length_unit > 0 && traced.meters_per_length_unit > 0)
    terms.length_ratio = traced.meters_per_length_unit / own.meters_per_length_unit;
  const std::vector<double>& times = first.times();
  const double period = options_.of_first.time_period;
  if ((times.size() > 1 || options_.has_time_limit) && FillsPeriod(terms.times, period))
    terms.period = period;
  if (period == 0 && times.size() > 1 && terms.times.size() > 1 && !options_.of_first.is_live &&
      (terms.times.back() <= times.front() || terms.times.front() >= times.back())) {
    job_.Warn(Text(input.name, " adds nothing: it runs from ", terms.times.front(), " to ",
                   terms.times.back(), " in Input's time, and Input from ", times.front(), " to ",
                   times.back(), "."));
  }
  return terms;
}

// Dates are matched if both have them. Else the numbers are, in the same unit; but beside an input
// that does not change, dates count from their first.
std::vector<double> DriftInputs::TimesOf(const Input& input, FlowInput& first) {
  std::vector<double> times = input.flow->times();
  if (times.size() < 2) return times;
  const Conventions& own = input.flow->conventions();
  const Conventions& traced = first.conventions();
  const auto is_dated = [](const Conventions& of) {
    return !TimeUnits{of.time_units}.Origin().empty();
  };
  const bool is_steady = first.times().size() < 2 && !first.is_live();
  if (is_dated(own) && is_dated(traced) && !first.times().empty()) {
    const TimeUnits from{own.time_units, input.flow->StatedTimeUnits().calendar};
    const TimeUnits to{traced.time_units, first.StatedTimeUnits().calendar};
    for (double& time : times) {
      const std::optional<double> converted = ConvertTime(time, from, to);
      if (!converted) {
        throw Error(input.name, " has times in ", Quoted(from.units),
                    ", which cannot be put in Input's ", Quoted(to.units),
                    ". Their calendars must be the same.");
      }
      time = *converted;
    }
  } else if (KnowsItsTimeUnit(own) && (KnowsItsTimeUnit(traced) || is_steady)) {
    const double ratio = own.SecondsPerTimeUnit() / traced.SecondsPerTimeUnit();
    const bool shifts = is_dated(own) && is_steady;
    const double origin = shifts ? times[0] : 0;
    for (double& time : times) time = (time - origin) * ratio + (shifts ? first.ClampTime({}) : 0);
  }
  for (double& time : times) time = SnapToStoredTime(first.times(), time);
  CheckTimes(times, input.name);
  return times;
}

}  // namespace sluice
