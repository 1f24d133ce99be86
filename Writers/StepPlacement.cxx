#include "Writers/StepPlacement.h"

#include "Core/Grid/Times.h"
#include "Writers/StoredSteps.h"

namespace sluice {

StepPlacement::StepPlacement(Job& job, const SeriesPlan& plan,
                             const std::vector<double>* base_times)
    : job_(job), plan_(plan) {
  if (base_times != nullptr) base_times_ = *base_times;
}

void StepPlacement::Place(StepDescription& step) {
  Place(step.time, step.field_data);
  // The time is now in the units that the data set states for all its steps.
  if (stored_field_data_) step.conventions.time_units.clear();
}

void StepPlacement::Place(std::optional<double>& time, std::vector<FieldValue>& field_data) {
  given_ = TimesStatedIn(field_data);
  if (plan_.intent.mode == WriteMode::kUpdate && plan_.has_manifest && !stored_field_data_ &&
      AnyRank(job_.ranks(), !given_.Empty())) {
    stored_field_data_ = StoredFieldData(job_, plan_);
    stored_ = TimesStatedIn(*stored_field_data_);
  }
  if (!stored_.Empty()) CopyStatedTimes(*stored_field_data_, field_data);
  time = StoredTime(time);
  if (time || !base_times_ || base_times_->empty() || plan_.intent.resumes) return;
  throw Error("Append needs a time on both sides, but the input has none. Give it one with ",
              "TimeOffset: after ", base_times_->back(), ", the last of ", Quoted(plan_.path),
              ", or else with ReplaceSteps on.");
}

std::optional<double> StepPlacement::StoredTime(std::optional<double> time) const {
  if (plan_.time_offset != 0) time = time.value_or(0) + plan_.time_offset;
  if (!time || !stored_field_data_) return time;
  job_.Together([&] {
    if (job_.ranks().rank() == 0) time = InStoredTerms(*time, given_, stored_, plan_.path);
  });
  return *FirstOverRanks(job_.ranks(), time);
}

void StepPlacement::CheckReplaced(std::optional<double> time) const {
  if (!base_times_) return;
  std::vector<double> kept = *base_times_;
  const uint32_t count = DropLaterTimes(kept, time, plan_.path);
  if (count == 0 || plan_.later_steps == LaterSteps::kReplace) return;
  const std::string steps =
      Text(count, count == 1 ? " step of " : " steps of ", Quoted(plan_.path),
           time ? Text(", from time ", (*base_times_)[kept.size()], " to ", base_times_->back())
                : ", which has no time");
  if (plan_.later_steps == LaterSteps::kReplaceAndWarn)
    return job_.Warn(Text("The restart replaces ", steps, "."));
  throw Error("Append would replace ", steps,
              time ? Text(", since the input starts at ", *time) : "",
              ". Turn ReplaceSteps on to replace them, or set TimeOffset to put the input's steps "
              "after them.");
}

bool StepPlacement::Resumes() const {
  // Without a draft, an append that is to replace steps has not begun.
  const bool starts_again = plan_.intent.mode == WriteMode::kUpdate &&
                            plan_.later_steps != LaterSteps::kRefuse && !plan_.has_draft;
  return plan_.intent.resumes && base_times_ && !starts_again;
}

StepPlacement::Done StepPlacement::FindDone(std::optional<double> time) const {
  constexpr std::string_view kOtherTimes = "its times are not the first of the input's";
  const std::vector<double>& stored = *base_times_;
  if (time.has_value() == stored.empty()) RefuseResume(kOtherTimes);
  if (!time) return {0, 1};
  const auto first = plan_.intent.mode == WriteMode::kUpdate
                         ? std::ranges::lower_bound(stored, SnapToStoredTime(stored, *time))
                         : stored.begin();
  const auto count = static_cast<uint32_t>(stored.end() - first);
  if (count > plan_.times.size()) RefuseResume(kOtherTimes);
  for (uint32_t step = 0; step < count; ++step) {
    const double given = step == 0 ? *time : *StoredTime(plan_.times[step]);
    if (SnapToStoredTime(stored, given) != first[step]) RefuseResume(kOtherTimes);
  }
  return {static_cast<uint32_t>(first - stored.begin()), count};
}

void StepPlacement::RefuseResume(std::string_view cause) const {
  throw Error("Cannot resume ", Quoted(plan_.path), ": ", cause,
              ". To add another run, use Append, with TimeOffset to put its steps after the stored "
              "ones or with ReplaceSteps to replace those.");
}

}  // namespace sluice
