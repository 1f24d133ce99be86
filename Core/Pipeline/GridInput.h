// The input of a grid writer, one step at a time: whole, or box by box where the source allows.
#pragma once

#include "Core/Blocklets/SeriesSchema.h"
#include "Core/Pipeline/DistributedGrid.h"
#include "Core/Pipeline/WriterInput.h"

namespace sluice {

// All calls are collective, and failures throw Error on all ranks.
class GridInput : public WriterInput {
 public:
  // No `array_names` means all. A step is streamed if it might not fit in `budget_bytes`.
  GridInput(Job& job, vtkAlgorithm* writer, std::vector<std::string> array_names,
            int64_t budget_bytes);

  StepDescription Open(std::optional<double> time);

  // Whether any rank can Load any box of the open step. If not, each has its Pieces.
  [[nodiscard]] bool streams() const;
  std::vector<Piece> Pieces();
  // With those of the step's arrays that are wanted. A rank with nothing to load passes an empty
  // box, and gets nothing.
  std::vector<Piece> Load(uint32_t zone, const Box& points,
                          const std::function<bool(uint32_t)>& is_wanted);

 private:
  void OpenPaged();
  void OpenWhole();
  void OpenStreamed();
  void ReadStepDetails(vtkDataObject* data, const DistributedGrid& grid);
  [[nodiscard]] std::vector<ArrayInfo> Select(const std::vector<ArrayInfo>& offered);
  [[nodiscard]] Piece LoadPaged(uint32_t zone, const Box& points,
                                const std::function<bool(uint32_t)>& is_wanted) const;

  int64_t budget_bytes_;

  std::optional<double> requested_time_;
  StepDescription step_;
  std::optional<DistributedGrid> whole_;
};

}  // namespace sluice
