// Writes a series of steps as a .blocklets data set, from all ranks, in one commit.
#pragma once

#include <optional>

#include "Core/Blocklets/PreviewBuilder.h"
#include "Core/Blocklets/Schema.h"
#include "Core/Blocklets/WriteOptions.h"
#include "Core/Store/StoreWriter.h"

namespace sluice {

struct StepDescription {
  Grid grid;
  std::optional<double> time;
  std::vector<ArrayInfo> arrays;
  std::vector<FieldValue> field_data;  // Rank 0's is stored.
};

// For each step: BeginStep, WriteChunks until the ranks together have written every blocklet once,
// then EndStep. Nothing changes for readers before Commit, nor at all if it is never reached.
class FieldWriter {
 public:
  // Collective.
  FieldWriter(Job& job, FileSystem& files, std::string path, WriteOptions options);

  // Collective, with the same `step` on all ranks, field data aside. Returns how the step's pages
  // must be cut and numbered: the store's grid and blocklet size, with the step's own arrays.
  Catalog BeginStep(const StepDescription& step);

  // Inside Job::Together. Copies boxes of blocklets from step 0 of `source`, which follows the
  // catalog from BeginStep. Chunks in Morton order make the fewest tables.
  void WriteChunks(PageSource& source, std::span<const Box> chunks);

  // Both collective.
  void EndStep();
  void Commit();

 private:
  struct StepArray {
    uint32_t in_step = 0;
    uint32_t in_store = 0;
    std::optional<PreviewBuilder> preview;
  };

  void AdoptGrid(const Grid& grid);
  void AdoptTime(std::optional<double> time);
  uint32_t AdoptArray(const ArrayInfo& array);
  void WritePages(PageSource& source, StepArray& array, std::span<const uint64_t> blocklets);
  void Encode(const ArrayInfo& array, const Box& samples, ByteView page, Bytes& out) const;

  Job& job_;
  std::string path_;
  WriteOptions options_;
  StoreWriter store_;
  std::optional<Schema> schema_;
  std::optional<Preview> preview_;
  bool began_ = false;

  uint32_t step_ = 0;
  std::vector<StepArray> arrays_;  // In the store's order.
  std::vector<Box> written_chunks_;
  std::vector<Bytes> encoded_;
};

}  // namespace sluice
