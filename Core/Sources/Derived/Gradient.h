// The gradient of an array, and what is made from it.
#pragma once

#include "Core/Sources/Derived/ArrayTransform.h"

namespace sluice {

enum class GradientPart : uint8_t { kGradient, kVorticity, kQCriterion, kDivergence };

// One array that is made from the gradient of another.
class GradientProduct {
 public:
  // For a layered mesh, `input` is the array at one level. Throws Error, naming the property, if
  // that part cannot be computed from it.
  GradientProduct(const ArrayInfo& input, GradientPart part, std::string name,
                  Conventions conventions);

  [[nodiscard]] const ArrayInfo& result() const { return result_; }
  [[nodiscard]] std::string Signature() const;

  // `slopes` has the derivatives along x, y and z of each component of each tuple. They are made
  // per metre where the data has units, and on the globe allow for its curvature. The result has
  // NaN where `values` do.
  [[nodiscard]] std::vector<double> From(std::span<const Vec3> places,
                                         std::span<const double> values,
                                         std::span<Vec3> slopes) const;

 private:
  void ToGround(const Vec3& place, std::span<const double> value, std::span<Vec3> slopes) const;

  ArrayInfo input_;
  GradientPart part_;
  ArrayInfo result_;
  Conventions conventions_;
};

// For structured zones: central differences along the indices, which are one-sided at an edge or a
// mask.
std::unique_ptr<ArrayTransform> GradientInBoxes(const PageSource& source, uint32_t array,
                                                const GradientProduct& product);

}  // namespace sluice
