#include "Writers/WriteSeries.h"

#include "Core/Blocklets/ChunkPlan.h"
#include "Core/Paging/PieceSource.h"

namespace sluice {
namespace {

// Chunks of data that is in memory already only set how often progress moves.
constexpr int64_t kChunkPoints = 1 << 22;

// Each rank fetches its range of blocklets from whichever ranks hold them.
void WriteFromPieces(Job& job, GridInput& input, const Catalog& catalog, FieldWriter& writer) {
  PieceSource source(job.ranks(), catalog);
  source.exchange().Hold(0, input.Pieces(), catalog.grid.PointBox());
  const auto plan = PlanChunks(catalog.tiling(), kChunkPoints, job.ranks().size());
  job.Together([&] { writer.WriteChunks(source, plan[job.ranks().rank()]); },
               [&] { source.exchange().Serve(); });
}

// Each rank asks the input for its own chunks, and all ask equally often.
void WriteStreamed(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
                   FieldWriter& writer, const std::function<void(double, double)>& begin_stage) {
  int64_t point_bytes = 0;
  for (const ArrayInfo& array : catalog.arrays) point_bytes += array.TupleBytes();
  const auto plan = PlanChunks(catalog.tiling(), budget_bytes / std::max<int64_t>(point_bytes, 1),
                               job.ranks().size());
  const std::vector<Box>& mine = plan[job.ranks().rank()];
  const size_t rounds = std::ranges::max(plan, {}, &std::vector<Box>::size).size();
  const auto alone = SingleProcess();
  for (size_t round = 0; round < rounds; ++round) {
    begin_stage(static_cast<double>(round) / static_cast<double>(rounds),
                static_cast<double>(round + 1) / static_cast<double>(rounds));
    const Box points =
        round < mine.size() ? catalog.tiling().Samples(Centering::kPoints, mine[round]) : Box();
    std::vector<Piece> pieces = input.Load(points);
    job.Together([&] {
      if (pieces.empty()) return;
      PieceSource source(*alone, catalog);
      source.exchange().Hold(0, std::move(pieces), points);
      writer.WriteChunks(source, {&mine[round], 1});
    });
  }
}

}  // namespace

void WriteSeries(Job& job, GridInput& input, const std::vector<std::optional<double>>& times,
                 int64_t budget_bytes, FieldWriter& writer) {
  const auto count = static_cast<double>(times.size());
  double done = 0;
  const auto begin_stage = [&](double from, double to) {
    job.BeginStage((done + from) / count, (done + to) / count);
  };
  for (const std::optional<double>& time : times) {
    begin_stage(0, 1);
    const Catalog catalog = writer.BeginStep(input.Open(time));
    // A solver's first step often lacks some arrays. After that, a missing name is a typing error.
    if (done > 0 || times.size() == 1) input.CheckNames();
    if (input.streams()) {
      WriteStreamed(job, input, catalog, budget_bytes, writer, begin_stage);
    } else {
      WriteFromPieces(job, input, catalog, writer);
    }
    writer.EndStep();
    ++done;
  }
}

}  // namespace sluice
