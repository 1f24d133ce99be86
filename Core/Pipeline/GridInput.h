// The input of a grid writer, one step at a time: whole, or box by box where the source allows.
#pragma once

#include <set>

#include "Core/Blocklets/FieldWriter.h"
#include "Core/Pipeline/DistributedGrid.h"
#include "Core/Pipeline/Upstream.h"

namespace sluice {

// All calls are collective, and failures throw Error on all ranks.
class GridInput {
 public:
  // No `array_names` means all. A step is streamed if it might not fit in `budget_bytes`.
  GridInput(Job& job, vtkAlgorithm* writer, std::vector<std::string> array_names,
            int64_t budget_bytes);

  // The times to write: all, or only the one that was last asked of the input.
  [[nodiscard]] std::vector<std::optional<double>> Times(bool all) const;

  StepDescription Open(std::optional<double> time);

  // Whether any rank can Load any box of the open step. If not, each has its Pieces.
  [[nodiscard]] bool streams() const { return streams_; }
  std::vector<Piece> Pieces();
  // With those of the step's arrays that are wanted. A rank with nothing to load passes an empty
  // box, and gets nothing.
  std::vector<Piece> Load(uint32_t zone, const Box& points,
                          const std::function<bool(uint32_t)>& is_wanted);

  // Notes names that a user gave, for CheckNames.
  void Expect(const std::vector<std::string>& names, const char* property);
  // Throws for an expected name that none of the opened steps had.
  void CheckNames() const;
  void Close() { upstream_.RestoreData(); }

 private:
  void OpenPaged();
  void OpenWhole();
  void OpenStreamed();
  void ReadStepDetails(vtkDataObject* data, const DistributedGrid& grid);
  [[nodiscard]] std::vector<ArrayInfo> Select(const std::vector<ArrayInfo>& offered);
  [[nodiscard]] Piece LoadPaged(uint32_t zone, const Box& points,
                                const std::function<bool(uint32_t)>& is_wanted) const;

  Job& job_;
  Upstream upstream_;
  PagedHandle* paged_;
  std::vector<std::string> names_;
  bool streams_;

  std::optional<double> requested_time_;
  StepDescription step_;
  std::optional<DistributedGrid> whole_;
  std::vector<ArrayInfo> seen_;
  std::vector<std::pair<std::string, const char*>> expected_;
  std::set<std::string> warned_;
};

}  // namespace sluice
