#include "Writers/InputChunks.h"

#include "Core/Grid/ChunkPlan.h"

namespace sluice {

int64_t BytesPerPoint(const Catalog& catalog) {
  int64_t bytes = 0;
  for (const ArrayInfo& array : catalog.arrays) bytes += array.TupleBytes();
  return std::max<int64_t>(bytes, 1);
}

std::vector<Chunk> ChunksOfThisRank(Job& job, const Catalog& catalog) {
  // The size of a chunk only sets how often progress is reported.
  constexpr int64_t kChunkPoints = 1 << 22;
  return PlanChunks(catalog, kChunkPoints, job.ranks().size())[job.ranks().rank()];
}

GridSurvey SurveyPieces(Job& job, PieceSource& source) {
  GridSurvey survey(source.catalog());
  job.Together([&] { survey.Add(job, source, 0, ChunksOfThisRank(job, source.catalog())); },
               [&] { source.exchange().Serve(); });
  return survey;
}

ChunkStream::ChunkStream(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes)
    : job_(job), input_(input), catalog_(catalog) {
  const auto plan = PlanChunks(catalog, budget_bytes / BytesPerPoint(catalog), job.ranks().size());
  mine_ = plan[job.ranks().rank()];
  rounds_ = std::ranges::max(plan, {}, &std::vector<Chunk>::size).size();
}

void ChunkStream::Run(const std::function<bool(uint32_t zone, uint32_t array)>& is_wanted,
                      const BeginStage& begin_stage,
                      const std::function<void(PageSource&, std::span<const Chunk>)>& use) {
  const auto alone = SingleProcess();
  PieceSource source(*alone, catalog_);
  const auto count = static_cast<double>(rounds_);
  for (size_t round = 0; round < rounds_; ++round) {
    begin_stage(static_cast<double>(round) / count, static_cast<double>(round + 1) / count);
    const Chunk chunk = round < mine_.size() ? mine_[round] : Chunk();
    const Box points =
        chunk.blocklets.Empty()
            ? Box()
            : catalog_.tiling(chunk.zone).Samples(Centering::kPoints, chunk.blocklets);
    std::vector<Piece> pieces = input_.Load(
        chunk.zone, points, [&](uint32_t array) { return is_wanted(chunk.zone, array); });
    job_.Together([&] {
      if (pieces.empty()) return;
      source.exchange().Hold(0, std::move(pieces));
      use(source, {&chunk, 1});
      source.exchange().Release(0);
    });
  }
}

GridSurvey ChunkStream::Survey(const BeginStage& begin_stage) {
  GridSurvey survey(catalog_);
  Run(
      [&](uint32_t zone, uint32_t array) {
        return catalog_.arrays[array].IsCoordinates() && catalog_.arrays[array].IsIn(zone);
      },
      [&](double, double) { begin_stage(0, 0); },
      [&](PageSource& source, std::span<const Chunk> chunk) {
        survey.Add(job_, source, 0, chunk);
      });
  return survey;
}

}  // namespace sluice
