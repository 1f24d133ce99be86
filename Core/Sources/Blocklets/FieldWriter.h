// Writes a series of steps as a .blocklets data set, from all ranks, in one commit.
#pragma once

#include <optional>

#include "Core/Sources/Blocklets/FieldSeries.h"
#include "Core/Sources/Blocklets/StepPreviews.h"

namespace sluice {

// One step of a source that is a mesh.
struct MeshInput {
  PageSource* source = nullptr;
  uint32_t step = 0;
  std::vector<uint32_t> arrays;                      // The source's number for each of the step's.
  std::array<std::pair<int64_t, int64_t>, 2> pages;  // This rank's run of them, in each zone.
};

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

  // See FieldSeries.
  void PlaceZones(const GridSurvey& survey) { series_.PlaceZones(survey, options_.compression); }
  [[nodiscard]] bool Needs(uint32_t zone, uint32_t array) const {
    return series_.Needs(zone, array);
  }

  // Inside Job::Together. Copies boxes of blocklets from step 0 of `source`, which follows the
  // catalog from BeginStep. Chunks in the order of their keys make the fewest tables.
  void WriteChunks(PageSource& source, std::span<const Chunk> chunks);

  // Collective, for a mesh, in place of PlaceZones and WriteChunks. Cells and points that have not
  // changed since the step before are not stored again.
  void WriteMesh(const MeshInput& input);

  [[nodiscard]] bool AppendsToMesh() const { return BaseTimes() != nullptr && catalog().IsMesh(); }
  // See FieldSeries.
  [[nodiscard]] const std::vector<double>* BaseTimes() const { return series_.BaseTimes(); }

  // All three collective.
  void EndStep();
  void Checkpoint() { series_.Checkpoint(); }
  void Commit();

 private:
  [[nodiscard]] const Catalog& catalog() const { return series_.catalog(); }
  void WritePages(PageSource& source, const Chunk& chunk, uint32_t array);
  void WriteMeshPages(const MeshInput& input, uint32_t zone, uint32_t from, uint32_t to);
  [[nodiscard]] double ToleranceOf(uint32_t array) const;
  void Encode(uint32_t array, const Box& samples, ByteView page, Bytes& out) const;

  Job& job_;
  WriteOptions options_;
  FieldSeries series_;
  std::optional<StepPreviews> previews_;
  std::vector<Bytes> encoded_;
};

}  // namespace sluice
