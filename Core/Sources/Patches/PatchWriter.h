// Writes a series of steps as a .patches data set, from all ranks, in one commit.
#pragma once

#include "Core/Sources/Blocklets/FieldSeries.h"
#include "Core/Sources/Blocklets/WriteOptions.h"
#include "Core/Sources/InMemory/BoxExchange.h"
#include "Core/Sources/Patches/PatchAggregation.h"

namespace sluice {

struct PatchOptions {
  WriteIntent intent;
  PatchLayout layout;
  PatchCodec codec = PatchCodec::kWaveletZfp;
  int file_count = 0;  // 0 is automatic.
  Tolerances tolerances;
};

// For each step: BeginStep; PlaceZones if it has coordinates; Encode until the ranks together have
// done every patch once; EndStep. Nothing changes for readers before Commit, nor at all if it is
// never reached. All but Encode are collective, and failures throw Error on all ranks.
class PatchWriter {
 public:
  PatchWriter(Job& job, FileSystem& files, std::string path, PatchOptions options);

  // With the same `step` on all ranks, field data aside. Returns its zones and its arrays.
  Catalog BeginStep(const StepDescription& step);

  // See FieldSeries.
  void PlaceZones(const GridSurvey& survey) { series_.PlaceZones(survey, Compression::kZstd); }
  [[nodiscard]] bool Needs(uint32_t zone, uint32_t array) const {
    return series_.Needs(zone, array);
  }

  [[nodiscard]] const Pyramids& pyramids() const { return *pyramids_; }

  // This rank's share of the patches, by their ids, given the points that it holds.
  std::vector<uint64_t> Distribute(std::span<const Piece> pieces);

  // Inside Job::Together. Compresses patches from step 0 of `exchange`, and holds them.
  void Encode(BoxExchange& exchange, std::span<const uint64_t> patches);

  [[nodiscard]] int64_t held_bytes() const { return held_bytes_; }

  // Writes the patches that are held. They must follow the earlier ones in the order of ids, with
  // no gap.
  void WriteFiles();

  // See FieldSeries.
  [[nodiscard]] const std::vector<double>* BaseTimes() const { return series_.BaseTimes(); }

  void EndStep();
  void Checkpoint() { series_.Checkpoint(EncodePatchLayout(options_.layout)); }
  void Commit();

  // Of the last step, on rank 0: a line for each array.
  [[nodiscard]] std::string Report() const;

 private:
  // What this rank has seen of one array.
  struct Tally {
    CodingLoss loss;
    int64_t stored_bytes = 0;
    Bytes preview;  // Over and over: a zone, a box and its tuples.
  };

  [[nodiscard]] const ArrayInfo& Array(size_t array) const {
    return series_.catalog().arrays[series_.contents().arrays[array]];
  }
  [[nodiscard]] double ToleranceOf(size_t array) const {
    return series_.contents().tolerances[array];
  }
  void EncodeArray(BoxExchange& exchange, uint32_t array, EncodedPatch& patch);
  void FinishArray(uint32_t array, std::span<ByteReader> tallies);

  Job& job_;
  PatchOptions options_;
  FieldSeries series_;
  std::optional<Pyramids> pyramids_;
  PatchStep step_;
  std::vector<EncodedPatch> held_;
  std::mutex mutex_;  // Guards the next two members.
  int64_t held_bytes_ = 0;
  std::vector<Tally> tallies_;
};

}  // namespace sluice
