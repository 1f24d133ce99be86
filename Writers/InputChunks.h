// How the ranks share the blocklets of a structured input's open step. SurveyPieces, and a
// ChunkStream's Run and Survey, are collective.
#pragma once

#include "Core/Pipeline/GridInput.h"
#include "Core/Sources/InMemory/PieceSource.h"
#include "Writers/SeriesPlan.h"

namespace sluice {

int64_t BytesPerPoint(const Catalog& catalog);

// These two are for input that is in the ranks' memory, which `source` holds as step 0.
std::vector<Chunk> ChunksOfThisRank(Job& job, const Catalog& catalog);
GridSurvey SurveyPieces(Job& job, PieceSource& source);

// Each rank asks the input for its own chunks, and all ask equally often.
class ChunkStream {
 public:
  ChunkStream(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes);

  // Calls `use` inside Job::Together, with a source that has the wanted arrays of one chunk.
  void Run(const std::function<bool(uint32_t zone, uint32_t array)>& is_wanted,
           const BeginStage& begin_stage,
           const std::function<void(PageSource&, std::span<const Chunk>)>& use);

  // Whether a zone has moved is known only once all of it has been seen, so its points are read
  // once for this and again to be written.
  GridSurvey Survey(const BeginStage& begin_stage);

 private:
  Job& job_;
  GridInput& input_;
  const Catalog& catalog_;
  std::vector<Chunk> mine_;
  size_t rounds_;
};

}  // namespace sluice
