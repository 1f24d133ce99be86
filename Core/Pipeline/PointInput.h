// The input of the particle writer, one step at a time.
#pragma once

#include "Core/Particles/ParticleWriter.h"
#include "Core/Pipeline/WriterInput.h"

namespace sluice {

// Ghost points, hidden points and second copies of the points between structured pieces are left
// out. All calls are collective, and failures throw Error on all ranks.
class PointInput : public WriterInput {
 public:
  // No `array_names` means all. A paged source comes in batches of about `budget_bytes` a rank.
  PointInput(Job& job, vtkAlgorithm* writer, std::vector<std::string> array_names,
             int64_t budget_bytes)
      : WriterInput(job, writer, std::move(array_names)), budget_bytes_(budget_bytes) {}

  ParticleStepDescription Open(std::optional<double> time);

  [[nodiscard]] size_t BatchCount() const { return batches_; }
  // Valid until the next Open.
  std::vector<ParticleBlock> Load(size_t batch);

 private:
  void OpenOrdinary(ParticleStepDescription& step);
  void OpenPaged(ParticleStepDescription& step);
  [[nodiscard]] Bytes DescribeLeaves(std::vector<std::string>& unusable) const;
  void AgreeOnArrays(const std::vector<Bytes>& by_rank);
  [[nodiscard]] ParticleBlock LoadChunk(const Chunk& chunk) const;

  int64_t budget_bytes_;
  ParticleArrays arrays_;
  size_t batches_ = 1;

  vtkDataObject* data_ = nullptr;

  uint32_t paged_step_ = 0;
  std::vector<ArrayInfo> paged_arrays_;  // Those that must be read.
  std::vector<Chunk> chunks_;
};

}  // namespace sluice
