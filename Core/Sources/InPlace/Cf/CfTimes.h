// Finds when each record is, and puts the times of several files in the units of the earliest.
#pragma once

#include "Core/Base/TimeUnits.h"
#include "Core/Sources/InPlace/Cf/CfAxes.h"
#include "Core/Sources/InPlace/Series.h"

namespace sluice {

// A record's time is that at which it is valid: its time coordinate, which may be auxiliary or
// scalar, or else a forecast's reference time plus its period. Failures throw Error and name the
// variable.
class CfTimes {
 public:
  // The files of the arguments must outlive it.
  explicit CfTimes(std::span<const Placement> all);

  [[nodiscard]] RecordTimes Of(const Placement& placed) const;

  // Sets the units and the calendar of `found`, which has its times and its grid. If the velocity
  // needs a unit of time and the files give none, tracers will ask for it.
  void Describe(bool has_velocity, bool velocity_has_units, Interpretation& found) const;

 private:
  struct Axis {
    const CfFile* file = nullptr;
    std::string name;  // Of its variable, or else what Units may call it.
    TimeUnits units;
    std::vector<double> times;  // One for each record, or none.

    [[nodiscard]] std::string Name() const {
      return Text(Quoted(name), " in ", Quoted(file->path()));
    }
    [[nodiscard]] double Seconds() const;
    [[nodiscard]] double In(const Axis& other, double time) const;
  };

  static Axis Read(const Placement& placed, const Variable* variable);
  static void TakeWrittenDates(const Placement& placed, Axis& axis);
  static Axis AxisOf(const Placement& placed);

  Axis earliest_;
};

}  // namespace sluice
