// What the inputs of all writers share: their times, their field data and the choice of arrays.
#pragma once

#include <set>

#include "Core/Paging/PagedField.h"
#include "Core/Pipeline/Upstream.h"

namespace sluice {

// All calls are collective, and failures throw Error on all ranks.
class WriterInput {
 public:
  // The times to write: all, or only the one that was last asked of the input.
  [[nodiscard]] std::vector<std::optional<double>> Times(bool all) const;

  // In place of that: the time of the step that the input has now, for which alone it is then
  // asked. Nothing if it is a live FTLE that has yet to close a window.
  std::optional<double> FollowLatest();

  // Notes more names that a user gave, for CheckNames.
  void Expect(const std::vector<std::string>& names, const char* property);
  // Throws for a name that none of the opened steps had.
  void CheckNames() const;
  void Close() { upstream_.RestoreData(); }

 protected:
  // No `array_names` means all.
  WriterInput(Job& job, vtkAlgorithm* writer, std::vector<std::string> array_names);

  ~WriterInput();

  // Notes an array that the input has, and returns whether the user chose it.
  bool Offer(const ArrayInfo& array);

  // Both turn the `time` that was asked for into the step's own, and give rank 0 the field data.
  // `unusable` has a note on each array that cannot be stored.
  void ReadDetails(vtkDataObject* data, const std::vector<std::string>& unusable,
                   std::optional<double>& time, std::vector<FieldValue>& field_data);
  // Returns the step's arrays.
  std::vector<ArrayInfo> ReadPagedDetails(std::optional<double>& time,
                                          std::vector<FieldValue>& field_data);

  Job& job_;
  Upstream upstream_;
  PagedHandle* paged_;  // Null for ordinary input.

 private:
  std::vector<std::string> names_;
  std::vector<ArrayInfo> seen_;
  std::vector<std::pair<std::string, const char*>> expected_;
  std::set<std::string> warned_;
};

}  // namespace sluice
