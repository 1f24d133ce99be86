#include "Core/Pipeline/WriterInput.h"

#include <vtkDataObject.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>

#include "Core/Grid/Times.h"
#include "Core/Pipeline/FieldConventions.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/StatedConventions.h"
#include "Core/Pipeline/VtkArrays.h"

namespace sluice {

WriterInput::WriterInput(Job& job, vtkAlgorithm* writer, WriterChoice choice)
    : job_(job),
      choice_(std::move(choice)),
      upstream_(job, writer, 0, "Input"),
      paged_(upstream_.FindPagedSource()),
      writer_(writer) {
  if (paged_ != nullptr) {
    upstream_.UpdateForDisplay(*paged_);
  } else {
    upstream_.HeedEarlierFailures();
  }
  Expect(choice_.arrays, "Arrays");
}

WriterInput::~WriterInput() {
  if (paged_ != nullptr && paged_->field()) paged_->field()->CloseFiles();
}

std::vector<std::optional<double>> WriterInput::Times(bool all) const {
  const std::vector<double> times = upstream_.Times();
  if (all && !times.empty()) return {times.begin(), times.end()};
  if (times.empty() || upstream_.RequestedTime()) return {upstream_.RequestedTime()};
  return {times[0]};
}

std::optional<double> WriterInput::FollowLatest() {
  const std::optional<double> asked = upstream_.RequestedTime();
  if (paged_ != nullptr) {
    const std::vector<double> times = upstream_.Times();
    return times.empty() ? asked.value_or(0) : times[StepAt(times, asked.value_or(times[0]))];
  }
  const double time = upstream_.FollowLatest(asked);
  vtkDataObject* data = upstream_.Update(time);
  vtkDataArray* windows =
      data != nullptr ? data->GetFieldData()->GetArray("WindowsClosed") : nullptr;
  const bool waits = windows != nullptr && windows->GetRange()[1] == 0;
  return AnyRank(job_.ranks(), waits) ? std::nullopt : std::optional(time);
}

bool WriterInput::Offer(const ArrayInfo& array) {
  if (!FindArray(seen_, array.name, array.centering)) seen_.push_back(array);
  return IsChosen(array);
}

bool WriterInput::IsChosen(const ArrayInfo& array) const {
  return choice_.arrays.empty() || std::ranges::count(choice_.arrays, array.name) > 0;
}

void WriterInput::WarnOnce(const std::vector<std::string>& warnings) {
  Bytes mine;
  for (const std::string& warning : warnings) {
    if (sent_.insert(warning).second) AppendSequence(mine, warning);
  }
  for (const Bytes& theirs : DistinctOverRanks(job_.ranks(), mine)) {
    for (ByteReader reader(theirs); !reader.rest().empty();) {
      const auto [warning, is_new] = warned_.insert(reader.String());
      if (is_new) job_.Warn(*warning);
    }
  }
}

void WriterInput::WarnOfUnusable(std::vector<std::string> notes) {
  if (!choice_.arrays.empty()) return;
  for (std::string& note : notes) note += ", so it is not stored.";
  WarnOnce(notes);
}

void WriterInput::ReadDetails(vtkDataObject* data, const LeavesByZone& leaves,
                              std::optional<double>& time, std::vector<FieldValue>& field_data) {
  field_data = GatherFieldData(job_, data, leaves);
  Bytes given;
  if (data != nullptr && data->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP())) {
    AppendValue(given, data->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP()));
  }
  // Asked for a time between two steps, a source says which one it gave.
  given = job_.ranks().Broadcast(std::move(given));
  if (time && std::ranges::binary_search(upstream_.Times(), *time)) return;
  if (!given.empty()) time = ByteReader(given).Value<double>();
}

Conventions WriterInput::Inherit(const Conventions& own, std::vector<FieldValue>& field_data) {
  Conventions inherited = InheritedConventions(job_, writer_, own);
  if (job_.ranks().rank() == 0 && inherited != own) StateConventions(inherited, field_data);
  return inherited;
}

std::vector<ArrayInfo> WriterInput::ReadPagedDetails(std::optional<double>& time,
                                                     std::vector<FieldValue>& field_data) {
  const PagedField& field = *paged_->field();
  const Catalog& catalog = field.catalog();
  const uint32_t step = StepAt(catalog.times, time.value_or(0));
  if (!catalog.times.empty()) time = catalog.times[step];
  std::vector<ArrayInfo> arrays;
  job_.Together([&] {
    const auto facts = field.FactsAt(step);
    for (const uint32_t array : facts->arrays) arrays.push_back(catalog.arrays[array]);
    if (job_.ranks().rank() == 0) field_data = field.FieldDataAt(step);
  });
  return arrays;
}

void WriterInput::Expect(const std::vector<std::string>& names, const char* property) {
  for (const std::string& name : names) expected_.emplace_back(name, property);
}

void WriterInput::CheckNames() const {
  for (const auto& [name, property] : expected_) {
    if (std::ranges::find(seen_, name, &ArrayInfo::name) != seen_.end()) continue;
    throw Error(property, ": the input has no numeric array called ", Quoted(name), ". It has ",
                Describe(seen_), ".");
  }
}

}  // namespace sluice
