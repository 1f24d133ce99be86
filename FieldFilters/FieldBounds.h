// The bounds of a field and of its pages, with the heights of layered zones.
#pragma once

#include "Core/Pipeline/UnsetValues.h"
#include "FieldFilters/FieldInput.h"

namespace sluice {

// For the step that the input has open.
class FieldBounds {
 public:
  // Collective. Finding the heights of a layered zone may take a scan of its pages, so without
  // `needs_heights` its bounds in z are infinite.
  FieldBounds(FieldInput& input, bool needs_heights);

  [[nodiscard]] const Bounds& whole() const { return whole_; }
  // Returns `given`, or if that is kUnsetPoint, the point `share` of the way along the diagonal.
  [[nodiscard]] Vec3 OrOnDiagonal(const Vec3& given, double share) const;
  // Inside FieldInput::Together. `bounds` are those that a PageSearch gives.
  [[nodiscard]] Bounds OfPage(uint32_t zone, uint64_t page, Bounds bounds);

 private:
  RangesByZone heights_;
  std::map<uint32_t, RangeLookup> lookups_;
  Bounds whole_;
};

}  // namespace sluice
