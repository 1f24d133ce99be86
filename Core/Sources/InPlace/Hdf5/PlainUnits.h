// The units that a plain HDF5 file gives its velocity, its coordinates and its times.
#pragma once

#include "Core/Base/TimeUnits.h"
#include "Core/Sources/InPlace/Series.h"

namespace sluice {

// Without a unit for its speeds, a file is taken to be in one consistent system of units.
// Failures throw Error. The arguments must outlive it.
class PlainUnits {
 public:
  // `coordinates` are those of x, y, z and time, of which any may be null.
  PlainUnits(std::string path, const InPlaceOptions& options,
             std::span<const Variable* const> arrays,
             std::span<const Variable* const, 4> coordinates);

  // A speed is put in m/s.
  [[nodiscard]] LazyArray InCommonUnits(const Variable& variable, LazyArray array) const;

  // Sets the conventions from the first file. Others must have its unit of length.
  void Describe(bool is_first, Interpretation& found) const;

  // In the units of the first file.
  [[nodiscard]] double InTimeOf(const Interpretation& found, double time) const;

 private:
  [[nodiscard]] std::string UnitsOf(const Variable* variable) const;
  [[nodiscard]] double SpeedUnitOf(const Variable* variable) const;

  std::string path_;
  const InPlaceOptions& options_;
  std::array<double, 3> meters_{};  // In a unit along each axis, or 0.
  TimeUnits time_;
  bool has_speeds_ = false;
};

}  // namespace sluice
