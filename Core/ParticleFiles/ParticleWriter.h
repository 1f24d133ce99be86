// Writes a series of steps as a .lodparticles data set, from all ranks, in one commit.
#pragma once

#include "Core/ParticleFiles/Aggregation.h"
#include "Core/ParticleFiles/ParticleSchema.h"
#include "Core/Store/StoreWriter.h"

namespace sluice {

struct ParticleWriteOptions {
  WriteIntent intent;
  AggregationOptions aggregation;
  uint64_t seed = 0;
  std::string id_array{};  // See FindIds.
};

struct ParticleStepDescription {
  std::optional<double> time;
  ParticleArrays arrays;
  std::vector<FieldValue> field_data;  // Rank 0's is stored.
};

// For each step: BeginStep, Add, EndStep. Nothing changes for readers before Commit, nor at all if
// it is never reached. All calls are collective, and failures throw Error on all ranks.
class ParticleWriter {
 public:
  ParticleWriter(Job& job, FileSystem& files, std::string path,
                 const ParticleWriteOptions& options);

  // With the same `step` on all ranks, field data aside.
  void BeginStep(ParticleStepDescription step);
  // This rank's particles, which may be none. A step that is too large for memory can be added in
  // several calls; the files of one call have disjoint bounds.
  void Add(std::span<const ParticleBlock> blocks);
  // Before the first step: the times of the data set that is added to, if there is one.
  [[nodiscard]] const std::vector<double>* BaseTimes() const {
    return store_.base() != nullptr ? &series_.times : nullptr;
  }

  void EndStep();
  void Checkpoint() { store_.Checkpoint(job_, EncodeParticleSeries(series_)); }
  void Commit();

 private:
  Job& job_;
  std::string path_;
  ParticleWriteOptions options_;
  StoreWriter store_;
  ParticleSeries series_;
  bool replaces_steps_ = false;

  uint32_t number_ = 0;
  double time_ = 0;
  ParticleStep step_;  // Only rank 0 knows what is in the files.
  uint32_t file_count_ = 0;
};

}  // namespace sluice
