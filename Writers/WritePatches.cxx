#include "Writers/WriteSteps.h"

namespace sluice {
namespace {

// Boxes of patches in Morton order: as large as fit, and enough for the ranks to share evenly.
std::vector<Box> PlanPatchChunks(const Pyramid& pyramid, int64_t most_points, int ranks) {
  const Box all = pyramid.Patches();
  const int64_t most_patches = ranks == 1 ? all.Count() : all.Count() / (4 * int64_t{ranks});
  return LargestMortonChunks(all, [&](const Box& first) {
    return first.Count() <= most_patches &&
           pyramid.Samples(Centering::kPoints, first).Count() <= most_points;
  });
}

// Ranks take turns at the chunks, so those that are done are always the first in Morton order.
void StreamPatches(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
                   PatchWriter& writer, const BeginStage& begin_stage) {
  const Pyramid& pyramid = writer.pyramid();
  const size_t ranks = job.ranks().size();
  const std::vector<Box> chunks =
      PlanPatchChunks(pyramid, budget_bytes / BytesPerPoint(catalog), job.ranks().size());
  const auto count = static_cast<double>(chunks.size());
  const auto alone = SingleProcess();
  BoxExchange exchange(*alone, catalog);
  for (size_t first = 0; first < chunks.size(); first += ranks) {
    if (AnyRank(job.ranks(), writer.held_bytes() > budget_bytes)) writer.WriteFiles();
    begin_stage(static_cast<double>(first) / count,
                std::min(static_cast<double>(first + ranks) / count, 1.0));
    const size_t mine = first + job.ranks().rank();
    const Box patches = mine < chunks.size() ? chunks[mine] : Box();
    Box points = pyramid.Samples(Centering::kPoints, patches);
    for (int axis = 0; axis < 3 && !patches.Empty(); ++axis) {
      // Its last cells need the next points, and VTK takes one layer of points for a flat grid.
      points.end[axis] = std::min(points.end[axis] + 1, catalog.grid(0).points[axis]);
      points.begin[axis] = std::clamp<int64_t>(points.end[axis] - 2, 0, points.begin[axis]);
    }
    std::vector<Piece> pieces = input.Load(0, points, [](uint32_t) { return true; });
    job.Together([&] {
      if (pieces.empty()) return;
      exchange.Hold(0, std::move(pieces));
      writer.Encode(exchange, MortonCodes(patches));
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
  BoxExchange exchange(job.ranks(), catalog);
  exchange.Hold(0, std::move(pieces));
  job.Together([&] { writer.Encode(exchange, mine); }, [&] { exchange.Serve(); });
}

}  // namespace sluice
