#include "Core/Pipeline/WriterInput.h"

#include <vtkFieldData.h>
#include <vtkInformation.h>

#include "Core/Grid/Times.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkFieldData.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

// That of the first zone, and of the whole where that has other names.
std::vector<FieldValue> FieldDataOf(vtkDataObject* data) {
  const auto leaves = NonEmptyLeaves(data);
  std::vector<FieldValue> values =
      ReadFieldData((leaves.empty() ? data : leaves[0])->GetFieldData());
  if (leaves.empty() || leaves[0] == data) return values;
  for (FieldValue& value : ReadFieldData(data->GetFieldData())) {
    if (!leaves[0]->GetFieldData()->HasArray(value.info.name.c_str()))
      values.push_back(std::move(value));
  }
  return values;
}

}  // namespace

WriterInput::WriterInput(Job& job, vtkAlgorithm* writer, std::vector<std::string> array_names)
    : job_(job),
      upstream_(job, writer, 0, "Input"),
      paged_(upstream_.FindPagedSource()),
      names_(std::move(array_names)) {
  if (paged_ != nullptr) upstream_.UpdateForDisplay(*paged_);
  Expect(names_, "Arrays");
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
  return names_.empty() || std::ranges::count(names_, array.name) > 0;
}

void WriterInput::ReadDetails(vtkDataObject* data, const std::vector<std::string>& unusable,
                              std::optional<double>& time, std::vector<FieldValue>& field_data) {
  Bytes given;
  job_.Together([&] {
    if (job_.ranks().rank() != 0 || data == nullptr) return;
    field_data = FieldDataOf(data);
    if (data->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP())) {
      AppendValue(given, data->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP()));
    }
    if (!names_.empty()) return;
    for (const std::string& note : unusable) {
      if (warned_.insert(note).second) job_.Warn(note + ", so it is not stored.");
    }
  });
  // Asked for a time between two steps, a source says which one it gave.
  given = job_.ranks().Broadcast(std::move(given));
  if (time && std::ranges::binary_search(upstream_.Times(), *time)) return;
  if (!given.empty()) time = ByteReader(given).Value<double>();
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
