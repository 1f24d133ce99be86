// Any geometry's Sampler, behind calls that each serve all lanes.
#pragma once

#include "Core/Kernel/Kernel.h"

namespace sluice {

// So the stepper for particles with physics is compiled once, and not for every kind of grid. The
// calls mean what they do in the Sampler concept.
class AnySampler {
 public:
  AnySampler(LaneVectors& its_position, LaneValues& its_time_weight)
      : position(its_position), time_weight(its_time_weight) {}
  virtual ~AnySampler() = default;

  virtual LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report) = 0;
  virtual LaneMask Check(LaneMask wanted, KernelReport& report) = 0;
  virtual void Conclude(LaneMask accepted, LaneMask rejected) = 0;
  [[nodiscard]] virtual bool LooksAhead() const = 0;
  virtual void Prefetch(LaneMask lanes) = 0;
  virtual void KeepScale(const LaneValues& extra) = 0;
  virtual void CellsPerTime(const LaneVectors& slopes, const LaneValues& extra,
                            LaneValues& rates) = 0;
  virtual void InCells(const LaneVectors& moves, LaneValues& cells) = 0;
  virtual void PeakRate(LaneValues& rates) = 0;

  LaneVectors& position;
  LaneValues& time_weight;
};

// Advances particles with physics, in the best instruction set that this processor has.
KernelReport AdvanceBodies(const KernelWork& work, AnySampler& sampler);

}  // namespace sluice
