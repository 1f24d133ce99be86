#include "Core/Sources/InMemory/InMemorySource.h"

#include "Core/Grid/ChunkPlan.h"
#include "Core/Grid/MissingValues.h"
#include "Core/Sources/GridSurvey.h"

namespace sluice {
namespace {

constexpr int64_t kChunkPoints = 1 << 22;
constexpr size_t kBytesPerScan = 4 * kMiB;

}  // namespace

void InMemorySource::Hold(Job& job, uint32_t step, std::vector<Piece> pieces,
                          std::vector<uint32_t> present, std::optional<uint32_t> velocity) {
  StepFacts facts{std::move(present)};
  if (velocity && !MayLackValues(job, pieces, *velocity)) facts.complete = {*velocity};
  exchange().Hold(step, std::move(pieces));
  if (FindCoordinates(catalog().arrays)) facts.outlines = Survey(job, step);
  facts_[step] = std::make_shared<StepFacts>(std::move(facts));
}

void InMemorySource::KeepOnly(std::span<const uint32_t> steps) {
  std::erase_if(facts_, [&](const auto& held) {
    const bool is_spent = std::ranges::count(steps, held.first) == 0;
    if (is_spent) exchange().Release(held.first);
    return is_spent;
  });
  std::erase_if(trees_, [&](const auto& tree) {
    return std::ranges::none_of(facts_, [&](const auto& held) {
      return held.second->outlines[tree.first.first].points_step == tree.first.second;
    });
  });
}

bool InMemorySource::MayLackValues(Job& job, std::span<const Piece> pieces, uint32_t array) const {
  const ArrayInfo& info = catalog().arrays[array];
  std::vector<ByteView> runs;
  for (const Piece& piece : pieces) {
    if (!info.IsIn(piece.zone)) continue;
    const size_t bytes = catalog().grid(piece.zone).Samples(info.centering, piece.stored).Count() *
                         info.TupleBytes();
    for (size_t at = 0; at < bytes; at += kBytesPerScan) {
      runs.emplace_back(piece.arrays[array] + at, std::min(kBytesPerScan, bytes - at));
    }
  }
  std::atomic<bool> may_lack = false;
  job.team().ForEach(std::ssize(runs), [&](int64_t at) {
    if (!may_lack && MissingValues().MayBeMissing(runs[at], info.type)) may_lack = true;
  });
  return AnyRank(job.ranks(), may_lack);
}

// Points that have been seen before keep their step, so that their frames stay in use.
std::vector<ZoneOutline> InMemorySource::Survey(Job& job, uint32_t step) {
  GridSurvey survey(catalog());
  const auto plan = PlanChunks(catalog(), kChunkPoints, job.ranks().size());
  job.Together([&] { survey.Add(job, *this, step, plan[job.ranks().rank()]); },
               [&] { exchange().Serve(); });
  std::vector<ZoneOutline> outlines = survey.Outlines(job.ranks(), step);
  std::vector<ZoneOutline> unknown(outlines.size());
  for (uint32_t zone = 0; zone < outlines.size(); ++zone) {
    uint32_t& filed = outlines[zone].points_step;
    if (filed == ZoneOutline::kNoPoints) continue;
    filed = steps_by_checksum_.try_emplace({zone, outlines[zone].checksum}, step).first->second;
    if (!trees_.contains({zone, filed})) unknown[zone].points_step = step;
  }
  for (auto& [zone, tree] : survey.Trees(job, unknown, step, true)) {
    trees_.try_emplace({zone, outlines[zone].points_step}, std::move(tree));
  }
  return outlines;
}

// A key's points_step may have been released. Another step that is held then has the same points.
uint32_t InMemorySource::StepWithSamePoints(const Key& key) const {
  for (const auto& [step, facts] : facts_) {
    if (facts->outlines[key.zone].points_step == key.step) return step;
  }
  return key.step;
}

void InMemorySource::Read(std::span<const Key> keys, const Deliver& deliver) {
  std::vector<Key> cut;
  std::vector<size_t> positions;
  for (size_t at = 0; at < keys.size(); ++at) {
    Key key = keys[at];
    if (IsNodeArray(key.array)) {
      deliver(at, trees_.at({key.zone, key.step}).Node(LevelOfNodes(key.array), key.page));
      continue;
    }
    if (catalog().arrays[key.array].IsCoordinates()) key.step = StepWithSamePoints(key);
    cut.push_back(key);
    positions.push_back(at);
  }
  PieceSource::Read(cut, [&](size_t at, ByteView page) { deliver(positions[at], page); });
}

}  // namespace sluice
