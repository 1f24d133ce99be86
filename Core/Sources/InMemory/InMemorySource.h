// In-memory data as tracers need it: a few steps in the ranks' memory, surveyed as a store's are.
#pragma once

#include "Core/Parallel/Job.h"
#include "Core/Sources/InMemory/PieceSource.h"

namespace sluice {

// Hold and KeepOnly must not overlap a read.
class InMemorySource final : public PieceSource {
 public:
  using PieceSource::PieceSource;

  // Collective. The pieces have the arrays that `present` lists. If one of those is given as
  // `velocity`, it is scanned for missing values, so that the step's facts can call it complete.
  void Hold(Job& job, uint32_t step, std::vector<Piece> pieces, std::vector<uint32_t> present,
            std::optional<uint32_t> velocity);
  [[nodiscard]] bool Holds(uint32_t step) const { return facts_.contains(step); }
  void KeepOnly(std::span<const uint32_t> steps);

  [[nodiscard]] std::shared_ptr<const StepFacts> FactsAt(uint32_t step) const override {
    return facts_.at(step);
  }
  void Read(std::span<const Key> keys, const Deliver& deliver) override;

 private:
  using PointsId = std::pair<uint32_t, uint32_t>;  // A zone and a points_step.

  [[nodiscard]] bool MayLackValues(Job& job, std::span<const Piece> pieces, uint32_t array) const;
  std::vector<ZoneOutline> Survey(Job& job, uint32_t step);
  [[nodiscard]] uint32_t StepWithSamePoints(const Key& key) const;

  std::map<uint32_t, std::shared_ptr<const StepFacts>> facts_;
  std::map<PointsId, BoundsTree> trees_;
  std::map<std::pair<uint32_t, uint64_t>, uint32_t> steps_by_checksum_;  // By zone and checksum.
};

}  // namespace sluice
