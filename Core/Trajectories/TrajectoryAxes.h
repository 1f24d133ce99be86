// How a trajectory file states its times, its positions and the fates of its particles.
#pragma once

#include "Core/Base/TimeUnits.h"
#include "Core/Trajectories/TrajectoryFile.h"

namespace sluice {

// Dates are written in seconds, which hold whole hours exactly, and from an origin that any reader
// can parse. Other times stay as they are.
class TrajectoryClock {
 public:
  explicit TrajectoryClock(const TimeUnits& given);

  [[nodiscard]] const TrajectoryVariable& variable() const { return variable_; }
  [[nodiscard]] double Of(double time) const;

 private:
  TrajectoryVariable variable_{"time", ScalarType::kFloat64};
  double origin_ = 0;
  double seconds_ = 1;
};

// The variables of the three coordinates. On a map, true longitude and latitude follow them.
std::vector<TrajectoryVariable> PositionVariables(const Conventions& conventions, bool is_on_map);
// The attributes that give the values of ReasonForTermination their meanings, as CF flags.
Attributes FateAttributes();

// A name that NetCDF takes, and that none of `taken` has.
std::string FreeVariableName(std::string name, std::span<const TrajectoryVariable> taken);

}  // namespace sluice
