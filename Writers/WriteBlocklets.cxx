#include "Writers/WriteSteps.h"

#include "Core/Grid/ChunkPlan.h"
#include "Core/Sources/InMemory/PieceSource.h"

namespace sluice {
namespace {

// For data that is already in memory, the size of a chunk only sets how often progress is reported.
constexpr int64_t kChunkPoints = 1 << 22;

// Each rank fetches its range of blocklets from whichever ranks hold them.
void WriteFromPieces(Job& job, GridInput& input, const Catalog& catalog, FieldWriter& writer) {
  PieceSource source(job.ranks(), catalog);
  source.exchange().Hold(0, input.Pieces());
  const std::vector<Chunk> mine =
      PlanChunks(catalog, kChunkPoints, job.ranks().size())[job.ranks().rank()];
  const auto serve = [&] { source.exchange().Serve(); };
  if (FindCoordinates(catalog.arrays)) {
    GridSurvey survey(catalog);
    job.Together([&] { survey.Add(job, source, 0, mine); }, serve);
    writer.PlaceZones(survey);
  }
  job.Together([&] { writer.WriteChunks(source, mine); }, serve);
}

// Each rank asks the input for its own chunks, and all ask equally often.
class ChunkStream {
 public:
  ChunkStream(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes)
      : job_(job), input_(input), catalog_(catalog) {
    const auto plan =
        PlanChunks(catalog, budget_bytes / BytesPerPoint(catalog), job.ranks().size());
    mine_ = plan[job.ranks().rank()];
    rounds_ = std::ranges::max(plan, {}, &std::vector<Chunk>::size).size();
  }

  // Calls `use` inside Job::Together, with a source that has the wanted arrays of one chunk.
  void Run(const std::function<bool(uint32_t zone, uint32_t array)>& is_wanted,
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

 private:
  Job& job_;
  GridInput& input_;
  const Catalog& catalog_;
  std::vector<Chunk> mine_;
  size_t rounds_;
};

// Whether a zone has moved is known only once all of it has been seen, so its points are read
// twice.
void WriteStreamed(Job& job, GridInput& input, const Catalog& catalog, int64_t budget_bytes,
                   FieldWriter& writer, const BeginStage& begin_stage) {
  ChunkStream stream(job, input, catalog, budget_bytes);
  if (const auto points = FindCoordinates(catalog.arrays)) {
    GridSurvey survey(catalog);
    stream.Run([&](uint32_t zone,
                   uint32_t array) { return array == points && catalog.arrays[array].IsIn(zone); },
               [&](double, double) { begin_stage(0, 0); },
               [&](PageSource& source, std::span<const Chunk> chunk) {
                 survey.Add(job, source, 0, chunk);
               });
    writer.PlaceZones(survey);
  }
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
