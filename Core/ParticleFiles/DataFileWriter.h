// Writes the data files of a .lodparticles data set.
#pragma once

#include "Core/Base/Memory.h"
#include "Core/ParticleFiles/FileOrder.h"

namespace sluice {

class DataFileWriter {
 public:
  // The arguments must outlive it.
  DataFileWriter(Job& job, const ParticleStep& step, double time)
      : job_(job), step_(step), arrays_(step.arrays), time_(time) {}

  // Inside Job::Together. There must be a particle. Leaves `out` to be synced.
  ParticleFile Write(const ParticleBlock& particles, uint64_t seed, WritableFile& out);

 private:
  // Returns the array's columns, one after another, and enters it in `runs`.
  ByteView Arrange(size_t array, const std::byte* tuples, const FileOrder& order, uint64_t seed,
                   RunTable& runs);

  Job& job_;
  const ParticleStep& step_;
  const ParticleArrays& arrays_;
  double time_;
  MappedMemory columns_{0};
};

}  // namespace sluice
