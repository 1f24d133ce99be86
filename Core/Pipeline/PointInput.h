// The input of the particle writer, one step at a time.
#pragma once

#include <vtkDataSet.h>

#include "Core/ParticleFiles/ParticleWriter.h"
#include "Core/Pipeline/WriterInput.h"

namespace sluice {

// Ghost points, hidden points and second copies of the points between structured pieces are left
// out. All calls are collective, and failures throw Error on all ranks.
class PointInput : public WriterInput {
 public:
  // A paged source comes in batches of about the budget for each rank.
  PointInput(Job& job, vtkAlgorithm* writer, WriterChoice choice)
      : WriterInput(job, writer, std::move(choice)) {}

  ParticleStepDescription Open(std::optional<double> time);

  [[nodiscard]] size_t BatchCount() const { return batches_; }
  // Valid until the next Open.
  std::vector<ParticleBlock> Load(size_t batch);

  // Throws if the loaded batches had no particles, unless AllowEmpty is on.
  void CheckNotEmpty() const;

 private:
  void OpenInMemory(ParticleStepDescription& step);
  void OpenPaged(ParticleStepDescription& step);
  void FindLeaves();
  [[nodiscard]] Bytes DescribeLeaves(std::vector<std::string>& unusable) const;
  void AgreeOnArrays(const std::vector<Bytes>& by_rank, const std::vector<std::string>& from_cells);
  [[nodiscard]] ParticleBlock LoadChunk(const Chunk& chunk) const;

  ParticleArrays arrays_;
  size_t batches_ = 1;
  bool has_particles_ = false;  // On this rank.

  vtkDataObject* data_ = nullptr;
  std::vector<vtkSmartPointer<vtkDataSet>> leaves_;  // With the arrays of their cells.

  uint32_t paged_step_ = 0;
  std::vector<ArrayInfo> paged_arrays_;  // Those that must be read.
  std::vector<Chunk> chunks_;
};

}  // namespace sluice
