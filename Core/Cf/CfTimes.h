// Puts the times of several files, each with its own unit and origin, in those of the earliest.
#pragma once

#include "Core/Cf/CfAxes.h"
#include "Core/Formats/Series.h"

namespace sluice {

// Failures throw Error and name the variable.
class CfTimes {
 public:
  // The arguments must outlive it.
  explicit CfTimes(std::span<const Placement> all);

  // Null if no variable has a time.
  [[nodiscard]] const Placement* earliest() const { return earliest_; }

  [[nodiscard]] RecordTimes Of(const Placement& placed) const;

  // A pure number if the files do not say.
  [[nodiscard]] Unit TimeUnit() const;

 private:
  const Placement* earliest_ = nullptr;
};

}  // namespace sluice
