// What the manifest and the step files of a .lodparticles data set say.
#pragma once

#include "Core/Paging/PagedField.h"
#include "Core/ParticleFiles/Particles.h"

namespace sluice {

struct ParticleSeries {
  std::vector<double> times;  // Ascending. Empty for one step that has no time.
  std::vector<std::string> array_names;

  [[nodiscard]] uint32_t StepCount() const {
    return std::max<uint32_t>(1, static_cast<uint32_t>(times.size()));
  }
};

// A data file is HDF5's header, a column for each component, the index's head, and its runs.
struct ParticleFile {
  int64_t particles = 0;
  int64_t header_bytes = 0;
  int64_t head_bytes = 0;
  int64_t runs = 0;
  uint64_t head_checksum = 0;
  std::vector<ValueRange> intervals;
};

struct ParticleStep {
  ParticleArrays arrays;
  std::vector<ParticleFile> files;  // Neighbours in the list are neighbours in space.
  uint64_t seed = 0;
  std::vector<FieldValue> field_data;
  uint32_t id_array = 0;  // The array that samples follow, or else 0. See ParticleIds.h.
};

// The files know the range of a scalar, and of a vector's magnitude. Empty for the positions.
ArrayRanges RangesOf(const ParticleStep& step, size_t array);

// The decoders throw CorruptData, naming `path`, for anything that could not have been written.
std::string EncodeParticleSeries(const ParticleSeries& series);
ParticleSeries DecodeParticleSeries(std::string_view encoded, const std::string& path);
std::string EncodeParticleStep(const ParticleStep& step);
ParticleStep DecodeParticleStep(std::string_view encoded, const std::string& path);

}  // namespace sluice
