// The input of a grid writer, one step at a time: whole, or box by box where the source allows.
#pragma once

#include "Core/Pipeline/DistributedGrid.h"
#include "Core/Pipeline/WriterInput.h"
#include "Core/Sources/Blocklets/FieldWriter.h"
#include "Core/Sources/InMemory/MeshSource.h"

namespace sluice {

// All calls are collective, and failures throw Error on all ranks.
class GridInput : public WriterInput {
 public:
  // A step is streamed if it might not fit in the budget.
  GridInput(Job& job, vtkAlgorithm* writer, WriterChoice choice)
      : WriterInput(job, writer, std::move(choice)) {}

  struct MeshOptions {
    int64_t page_cells = 0;
    bool is_forced = false;  // Structured input is taken as a mesh too.
  };
  // Without this call, a mesh is an error. After it, Open throws ZonesChange for a structured input
  // whose zones are not those of its first step.
  void AllowMesh(const MeshOptions& options) { mesh_options_ = options; }

  // For a mesh that is written a step at a time: takes over `kept`, or sets it if it is null.
  void ShareMesh(std::shared_ptr<MeshHolder>& kept) {
    if (!kept) kept = mesh_holder_;
    mesh_holder_ = kept;
  }

  StepDescription Open(std::optional<double> time);

  // Null unless the open step is a mesh. The calls after it are for other steps.
  [[nodiscard]] const MeshInput* mesh() const { return mesh_.source != nullptr ? &mesh_ : nullptr; }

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
  void OpenMesh(vtkDataObject* data);
  void OpenPagedMesh();
  void ReadStepDetails(vtkDataObject* data, const DistributedGrid& grid);
  [[nodiscard]] std::vector<ArrayInfo> Select(const std::vector<ArrayInfo>& offered);
  [[nodiscard]] Piece LoadPaged(uint32_t zone, const Box& points,
                                const std::function<bool(uint32_t)>& is_wanted) const;

  std::optional<double> requested_time_;
  StepDescription step_;
  std::optional<DistributedGrid> whole_;
  std::optional<Box> crop_;  // The points that are written, as the first opened step has them.
  bool has_values_ = false;

  std::optional<MeshOptions> mesh_options_;
  std::vector<Zone> first_zones_;
  std::shared_ptr<MeshHolder> mesh_holder_ = std::make_shared<MeshHolder>();
  std::unique_ptr<MeshSource> mesh_source_;
  MeshInput mesh_;
};

}  // namespace sluice
