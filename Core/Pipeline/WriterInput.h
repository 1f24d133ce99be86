// What the inputs of all writers share: their times, their field data and the choice of arrays.
#pragma once

#include <set>

#include "Core/Grid/Bounds.h"
#include "Core/Pipeline/Upstream.h"
#include "Core/Pipeline/ZoneFieldData.h"

namespace sluice {

struct WriterChoice {
  std::vector<std::string> arrays;  // None means all.
  std::optional<Bounds> bounds;
  int64_t budget_bytes = 0;  // The most that a rank asks at once of an input that can stream.
  bool allows_empty = true;
};

// All calls are collective, and failures throw Error on all ranks.
class WriterInput {
 public:
  // The times to write: all, or only the one that was last asked of the input.
  [[nodiscard]] std::vector<std::optional<double>> Times(bool all) const;

  // For a running simulation, in place of Times: the time that the input has now, which is then the
  // only one asked of it. Nothing if the input is a live FTLE that has yet to close a window.
  std::optional<double> FollowLatest();

  // Notes more names that a user gave, for CheckNames.
  void Expect(const std::vector<std::string>& names, const char* property);
  // Throws for a name that none of the opened steps had.
  void CheckNames() const;
  void Close() { upstream_.RestoreData(); }

 protected:
  WriterInput(Job& job, vtkAlgorithm* writer, WriterChoice choice);

  ~WriterInput();

  // Notes an array that the input has, and returns whether the user chose it.
  bool Offer(const ArrayInfo& array);
  [[nodiscard]] bool IsChosen(const ArrayInfo& array) const;

  // Shows the warnings of all ranks, each once in a write.
  void WarnOnce(const std::vector<std::string>& warnings);
  // With a note on each array that cannot be stored.
  void WarnOfUnusable(std::vector<std::string> notes);

  // ReadDetails and ReadPagedDetails turn the `time` that was asked for into the step's own, and
  // give rank 0 the field data.
  void ReadDetails(vtkDataObject* data, const LeavesByZone& leaves, std::optional<double>& time,
                   std::vector<FieldValue>& field_data);
  // For in-memory input whose field data gave `own`: the metadata of its source, even behind a
  // filter that drops it. Rank 0's field data is made to state it too.
  Conventions Inherit(const Conventions& own, std::vector<FieldValue>& field_data);
  // Returns the step's arrays.
  std::vector<ArrayInfo> ReadPagedDetails(std::optional<double>& time,
                                          std::vector<FieldValue>& field_data);

  Job& job_;
  WriterChoice choice_;
  Upstream upstream_;
  PagedHandle* paged_;  // Null for in-memory input.

 private:
  vtkAlgorithm* writer_;
  std::vector<ArrayInfo> seen_;
  std::vector<std::pair<std::string, const char*>> expected_;
  std::set<std::string> sent_;
  std::set<std::string> warned_;  // On rank 0.
};

}  // namespace sluice
