// Interpolates any array, one point at a time.
#pragma once

#include "Core/Domain/Domain.h"
#include "Core/Domain/Stencil.h"

namespace sluice {

// The blocklet of a position that is in that cell.
Spot SpotOf(const Domain& domain, const Vec3& position, const Location& location);

// Point data is trilinear, or in a layered grid taken column by column; cell data is constant; and
// both are linear in time. Missing values are left out, as are those of points without velocity,
// and a sample of nothing else is NaN.
class PointSampler {
 public:
  // `frames` are those of Domain::SampleSite at the spot.
  PointSampler(const Domain& domain, uint32_t array, const Spot& spot, const Frames& frames);

  // For a position in the spot's blocklet. `out` has room for the array's components.
  void Sample(const Vec3& position, const Location& location, double time_weight,
              double* out) const;

 private:
  // Within the blocklet, along the zone's indices.
  struct Place {
    Index3 cell{};
    Vec3 weights{};
  };

  [[nodiscard]] Place PlaceOf(const Vec3& position, const Location& location,
                              double time_weight) const;
  [[nodiscard]] Stencil StencilAt(const Place& place, double height, int step) const;
  [[nodiscard]] bool IsDry(const Index3& sample, int step) const;
  [[nodiscard]] double Apply(const Stencil& stencil, int step, int component) const;

  const Domain& domain_;
  const ArrayInfo& array_;
  Spot spot_;
  Frames frames_;
  Box page_;
};

}  // namespace sluice
