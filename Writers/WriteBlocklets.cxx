#include "Writers/WriteSteps.h"

#include "Writers/InputChunks.h"

namespace sluice {
namespace {

// Each rank fetches its range of blocklets from whichever ranks hold them.
void WriteFromPieces(Job& job, GridInput& input, const Catalog& catalog, FieldWriter& writer) {
  PieceSource source(job.ranks(), catalog);
  source.exchange().Hold(0, input.Pieces());
  if (FindCoordinates(catalog.arrays)) writer.PlaceZones(SurveyPieces(job, source));
  job.Together([&] { writer.WriteChunks(source, ChunksOfThisRank(job, catalog)); },
               [&] { source.exchange().Serve(); });
}

void WriteStreamed(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
                   FieldWriter& writer, const BeginStage& begin_stage) {
  ChunkStream stream(job, input, catalog, budget_bytes);
  if (FindCoordinates(catalog.arrays)) writer.PlaceZones(stream.Survey(begin_stage));
  stream.Run(
      [&](uint32_t zone, uint32_t array) { return writer.Needs(zone, array); }, begin_stage,
      [&](PageSource& source, std::span<const Chunk> chunk) { writer.WriteChunks(source, chunk); });
}

}  // namespace

void WriteStep(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
               FieldWriter& writer, const BeginStage& begin_stage) {
  if (input.mesh() != nullptr) return writer.WriteMesh(*input.mesh());
  if (input.streams()) return WriteStreamed(job, input, catalog, budget_bytes, writer, begin_stage);
  WriteFromPieces(job, input, catalog, writer);
}

}  // namespace sluice
