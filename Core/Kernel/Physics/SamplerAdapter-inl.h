// Makes an AnySampler of a Sampler.
#if defined(SLUICE_KERNEL_SAMPLER_ADAPTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_SAMPLER_ADAPTER_INL_H
#undef SLUICE_KERNEL_SAMPLER_ADAPTER_INL_H
#else
#define SLUICE_KERNEL_SAMPLER_ADAPTER_INL_H
#endif

#include "Core/Kernel/Physics/AnySampler.h"
#include "Core/Kernel/Sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

template <Sampler FieldSampler>
class SamplerAdapter final : public AnySampler {
 public:
  SamplerAdapter(FieldSampler& sampler, LaneMask occupied)
      : AnySampler(sampler.position, sampler.time_weight),
        sampler_(sampler),
        end_(std::bit_width(occupied)) {}

  LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report) override {
    return sampler_.Evaluate(stage, wanted, report);
  }
  LaneMask Check(LaneMask wanted, KernelReport& report) override {
    return sampler_.Check(wanted, report);
  }
  void Conclude(LaneMask accepted, LaneMask rejected) override {
    sampler_.Conclude(accepted, rejected);
  }
  [[nodiscard]] bool LooksAhead() const override { return FieldSampler::kLooksAhead; }
  void Prefetch([[maybe_unused]] LaneMask lanes) override {
    if constexpr (FieldSampler::kLooksAhead) sampler_.Prefetch(lanes);
  }
  void KeepScale(const LaneValues& extra) override {
    for (size_t at = 0; at < end_; at += Width()) sampler_.KeepScale(Get(extra, at), at);
  }
  void CellsPerTime(const LaneVectors& slopes, const LaneValues& extra,
                    LaneValues& rates) override {
    for (size_t at = 0; at < end_; at += Width()) {
      const Vectors slope = Get(slopes, at);
      Put(sampler_.CellsPerTime(slope.x, slope.y, slope.z, Get(extra, at), at), rates, at);
    }
  }
  void InCells(const LaneVectors& moves, LaneValues& cells) override {
    for (size_t at = 0; at < end_; at += Width()) {
      const Vectors move = Get(moves, at);
      Put(sampler_.InCells(move.x, move.y, move.z, at), cells, at);
    }
  }
  void PeakRate(LaneValues& rates) override {
    for (size_t at = 0; at < end_; at += Width()) Put(sampler_.PeakRate(at), rates, at);
  }

 private:
  FieldSampler& sampler_;
  size_t end_;  // Past the last occupied lane.
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
