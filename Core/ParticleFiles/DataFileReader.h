// Reads one data file of a .lodparticles data set, checking every byte.
#pragma once

#include "Core/ParticleFiles/FileIndex.h"
#include "Core/ParticleFiles/Regions.h"
#include "Core/Store/StoreFiles.h"

namespace sluice {

// It needs no HDF5: the step file says where the columns are. Failures throw Error and name the
// file. One thread uses it at a time.
class DataFileReader {
 public:
  // The arguments must outlive it.
  DataFileReader(StoreFiles& store, std::string path, const ParticleStep& step,
                 const FilePart& part);

  IndexHead ReadHead();
  // Other programs rely on HDF5's part of the file, so its damage is reported too.
  void CheckHeader(const IndexHead& head);

  // Is given the ascending positions in the file of some particles. Returns where to put their
  // tuples.
  using Receiver = std::function<std::vector<std::byte*>(std::span<const uint32_t> places)>;
  // The particles in the part's cells, of the tiers from `first_tier` up to `end_tier`, that
  // `filter` takes.
  void Read(const IndexHead& head, size_t first_tier, size_t end_tier, const ParticleFilter& filter,
            const Receiver& receive);

 private:
  // A run that may have particles to give.
  struct Candidate {
    size_t record = 0;
    RunSpan run;
    RunSpan wanted;
    uint32_t start = 0;  // In the buffers of its group.
    bool is_needed = true;
  };

  void ReadBytes(int64_t offset, ByteSpan out);
  std::vector<Candidate> FindRuns(const IndexHead& head, size_t first_tier, size_t end_tier,
                                  const ParticleFilter& filter);
  void ReadGroup(std::span<Candidate> group, const ParticleFilter& filter, const Receiver& receive);
  void ForEachRead(size_t array, std::span<const Candidate> group,
                   const std::function<void(int64_t offset, ByteSpan out)>& visit);
  void LoadArrays(std::span<const Candidate> group, const std::function<bool(size_t)>& is_chosen);

  StoreFiles& store_;
  std::string path_;
  const ParticleArrays& arrays_;
  const ParticleFile& info_;
  bool follows_ids_;
  FilePart part_;
  std::unique_ptr<ReadableFile> file_;

  uint64_t seed_ = 0;
  RunTable runs_;
  int64_t stride_ = 0;
  std::vector<Bytes> columns_;  // For each array, those of the group that is being read.
};

}  // namespace sluice
