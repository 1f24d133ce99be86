// A coordinate reference system, as PROJ understands it.
#pragma once

#include <memory>

#include "Core/Sources/InPlace/Cf/Ground.h"

namespace sluice {

// It is thread-safe, and never uses the network or a file that its text names.
class Projection {
 public:
  // From WKT, a PROJ string or a code such as EPSG:32632. Throws Error with the cause, as a clause.
  explicit Projection(std::string_view text);
  Projection(const Projection&) = delete;
  Projection& operator=(const Projection&) = delete;
  ~Projection();

  enum class Kind { kLonLat, kRotatedPole, kProjected };

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const Figure& figure() const { return figure_; }
  // The system's own unit of x and y, if it is projected.
  [[nodiscard]] double meters_per_unit() const { return per_unit_; }

  // From metres, or else degrees, to degrees from Greenwich. NaN for a point that is off the Earth.
  [[nodiscard]] Vec2 ToLonLat(double x, double y) const;

 private:
  struct Library;

  std::unique_ptr<Library> library_;
  Kind kind_ = Kind::kLonLat;
  Figure figure_;
  double per_unit_ = 1;          // Metres or degrees in a unit of x and y.
  double degrees_per_unit_ = 1;  // Of the longitude and latitude that PROJ gives.
  double prime_meridian_ = 0;
};

}  // namespace sluice
