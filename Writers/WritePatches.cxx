#include "Writers/WriteSteps.h"

#include "Writers/InputChunks.h"

namespace sluice {
namespace {

// Boxes of patches in the order of their ids: as large as fit, and enough for the ranks to share
// evenly.
std::vector<Chunk> PlanPatchChunks(const Pyramids& pyramids, int64_t most_points, int ranks) {
  const int64_t most_patches = pyramids.PatchCount() / (ranks == 1 ? 1 : 4 * int64_t{ranks});
  std::vector<Chunk> chunks;
  for (uint32_t zone = 0; zone < pyramids.size(); ++zone) {
    const auto fits = [&](const Box& first) {
      return first.Count() <= most_patches &&
             pyramids[zone].Samples(Centering::kPoints, first).Count() <= most_points;
    };
    for (const Box& box : LargestMortonChunks(pyramids[zone].Patches(), fits))
      chunks.push_back({zone, box});
  }
  return chunks;
}

// Ranks take turns at the chunks, so those that are done are always the first in order.
void StreamPatches(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
                   PatchWriter& writer, const BeginStage& begin_stage) {
  if (FindCoordinates(catalog.arrays))
    writer.PlaceZones(ChunkStream(job, input, catalog, budget_bytes).Survey(begin_stage));
  const size_t ranks = job.ranks().size();
  const std::vector<Chunk> chunks =
      PlanPatchChunks(writer.pyramids(), budget_bytes / BytesPerPoint(catalog), job.ranks().size());
  const auto count = static_cast<double>(chunks.size());
  const auto alone = SingleProcess();
  BoxExchange exchange(*alone, catalog);
  for (size_t first = 0; first < chunks.size(); first += ranks) {
    if (AnyRank(job.ranks(), writer.held_bytes() > budget_bytes)) writer.WriteFiles();
    begin_stage(static_cast<double>(first) / count,
                std::min(static_cast<double>(first + ranks) / count, 1.0));
    const size_t mine = first + job.ranks().rank();
    const uint32_t zone = mine < chunks.size() ? chunks[mine].zone : 0;
    const Box patches = mine < chunks.size() ? chunks[mine].blocklets : Box();
    Box points = writer.pyramids()[zone].Samples(Centering::kPoints, patches);
    for (int axis = 0; axis < 3 && !patches.Empty(); ++axis) {
      // Its last cells need the next points, and VTK takes one layer of points for a flat grid.
      points.end[axis] = std::min(points.end[axis] + 1, catalog.grid(zone).points[axis]);
      points.begin[axis] = std::clamp<int64_t>(points.end[axis] - 2, 0, points.begin[axis]);
    }
    std::vector<Piece> pieces =
        input.Load(zone, points, [&](uint32_t array) { return writer.Needs(zone, array); });
    job.Together([&] {
      if (pieces.empty()) return;
      exchange.Hold(0, std::move(pieces));
      std::vector<uint64_t> ids = MortonCodes(patches);
      for (uint64_t& id : ids) id = Pyramids::IdOf(zone, id);
      writer.Encode(exchange, ids);
      exchange.Release(0);
    });
  }
}

}  // namespace

void WriteStep(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
               PatchWriter& writer, const BeginStage& begin_stage) {
  if (input.streams()) return StreamPatches(job, input, catalog, budget_bytes, writer, begin_stage);
  std::vector<Piece> pieces = input.Pieces();
  const std::vector<uint64_t> mine = writer.Distribute(pieces);
  PieceSource source(job.ranks(), catalog);
  BoxExchange& exchange = source.exchange();
  exchange.Hold(0, std::move(pieces));
  if (FindCoordinates(catalog.arrays)) writer.PlaceZones(SurveyPieces(job, source));
  job.Together([&] { writer.Encode(exchange, mine); }, [&] { exchange.Serve(); });
}

}  // namespace sluice
