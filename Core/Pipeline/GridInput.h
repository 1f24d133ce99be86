// The input of a grid writer, one step at a time: whole, or box by box where the source allows.
#pragma once

#include "Core/Pipeline/DistributedGrid.h"
#include "Core/Pipeline/WriterInput.h"
#include "Core/Sources/Blocklets/SeriesSchema.h"

namespace sluice {

// All calls are collective, and failures throw Error on all ranks.
class GridInput : public WriterInput {
 public:
  // A step is streamed if it might not fit in the budget.
  GridInput(Job& job, vtkAlgorithm* writer, WriterChoice choice)
      : WriterInput(job, writer, std::move(choice)) {}

  StepDescription Open(std::optional<double> time);

  // Whether any rank can Load any box of the open step. If not, each has its Pieces.
  [[nodiscard]] bool streams() const;
  std::vector<Piece> Pieces();
  // Loads a box of points, with the step's arrays that are wanted. A rank with nothing to load
  // passes an empty box, and gets nothing.
  std::vector<Piece> Load(uint32_t zone, const Box& points,
                          const std::function<bool(uint32_t)>& is_wanted);
  // Calls `visit`, inside Job::Together, with this rank's share of the open step, streamed or not.
  void ForEachPiece(const std::function<bool(uint32_t)>& is_wanted,
                    const std::function<void(const Piece&)>& visit);

  // Throws if the opened steps had nothing but points and masks, unless AllowEmpty is on.
  void CheckNotEmpty() const;

 private:
  void CropToBounds();
  [[nodiscard]] Box FindPointsWithin(const Bounds& bounds);
  void OpenPaged();
  void OpenWhole();
  void OpenStreamed();
  void ReadStepDetails(vtkDataObject* data, const DistributedGrid& grid);
  [[nodiscard]] std::vector<ArrayInfo> Select(const std::vector<ArrayInfo>& offered);
  [[nodiscard]] Piece LoadPaged(uint32_t zone, const Box& points,
                                const std::function<bool(uint32_t)>& is_wanted) const;

  std::optional<double> requested_time_;
  StepDescription step_;
  std::optional<DistributedGrid> whole_;
  std::optional<Box> crop_;  // The points that are written, as the first opened step has them.
  bool has_values_ = false;
};

}  // namespace sluice
