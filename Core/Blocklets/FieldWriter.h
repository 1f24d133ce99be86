// Writes a series of steps as a .blocklets data set, from all ranks, in one commit.
#pragma once

#include <optional>

#include "Core/Blocklets/SeriesSchema.h"
#include "Core/Blocklets/StepPreviews.h"
#include "Core/Paging/GridSurvey.h"
#include "Core/Store/StoreWriter.h"

namespace sluice {

// For each step: BeginStep; PlaceZones if it has coordinates; WriteChunks until the ranks together
// have written every blocklet once; then EndStep. Nothing changes for readers before Commit, nor at
// all if it is never reached.
class FieldWriter {
 public:
  // Collective.
  FieldWriter(Job& job, FileSystem& files, std::string path, WriteOptions options);

  // Collective, with the same `step` on all ranks, field data aside. Returns how the step's pages
  // must be cut and numbered: the store's zones and blocklet size, with the step's own arrays.
  Catalog BeginStep(const StepDescription& step);

  // Collective. Zones that are where they were at the step before share that one's points.
  void PlaceZones(const GridSurvey& survey);
  // Whether WriteChunks will read that array of the step, in that zone.
  [[nodiscard]] bool Needs(uint32_t zone, uint32_t array) const;

  // Inside Job::Together. Copies boxes of blocklets from step 0 of `source`, which follows the
  // catalog from BeginStep. Chunks in the order of their keys make the fewest tables.
  void WriteChunks(PageSource& source, std::span<const Chunk> chunks);

  // Both collective.
  void EndStep();
  void Commit();

 private:
  [[nodiscard]] const Catalog& catalog() const { return series_.schema().catalog; }
  void WritePages(PageSource& source, const Chunk& chunk, uint32_t array);
  void Encode(uint32_t array, const Box& samples, ByteView page, Bytes& out) const;

  Job& job_;
  std::string path_;
  WriteOptions options_;
  StoreWriter store_;
  SeriesSchema series_;
  MissingValues missing_;

  uint32_t step_ = 0;
  StepSchema contents_;  // Its arrays are in the step's order, with the store's numbers.
  std::vector<ZoneOutline> earlier_outlines_;
  std::vector<char> may_lack_values_;  // For each of the step's arrays.
  std::optional<StepPreviews> previews_;
  std::vector<Bytes> encoded_;
};

}  // namespace sluice
