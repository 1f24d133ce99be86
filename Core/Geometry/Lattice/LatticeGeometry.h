// One image or rectilinear grid, in which a position gives its cell by arithmetic.
#pragma once

#include "Core/Geometry/SpaceOf.h"
#include "Core/Geometry/StructuredGeometry.h"

namespace sluice {

// If it is layered, its lattice is that of the lowest layer.
class LatticeGeometry final : public StructuredGeometry {
 public:
  LatticeGeometry(Pager& pager, const GeometryRequest& request);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  // For each axis, how many times faster a given speed crosses a mean cell along it than along the
  // cell's longest side.
  [[nodiscard]] const Vec3& thinness() const { return thinness_; }
  // How many cells a velocity of 1 crosses in a unit of time, along that longest side.
  [[nodiscard]] double rate_in_longest() const { return rate_in_longest_; }
  // Whether the widths of an axis's cells differ by more than rounding.
  [[nodiscard]] bool IsGraded(int axis) const { return is_graded_[axis]; }

  [[nodiscard]] FieldResolution ResolutionOver(const Bounds& bounds) const override;
  [[nodiscard]] bool MayReach(const Vec3& point, int axis, const Bounds& bounds) const override;
  [[nodiscard]] bool NeedsLocations() const override { return is_layered(); }
  [[nodiscard]] FieldTerms TermsAt(const std::array<uint32_t, 2>& time_steps) const override;
  [[nodiscard]] std::unique_ptr<LaneKernel> MakeKernel(Pager& pager) const override;
  Location Admit(Vec3& seed) const override;
  [[nodiscard]] uint64_t OrderOf(const Vec3& position) const override {
    return tiling(0).OwnerOf(lattice_.CellOf(position));
  }
  [[nodiscard]] uint64_t LastOrder() const override;
  [[nodiscard]] uint64_t FineOrderOf(const Vec3& position) const override {
    return MortonCode(lattice_.CellOf(position));
  }
  [[nodiscard]] PageRef PageOf(const PageSet& /*pages*/, const Vec3& position,
                               const Location& /*location*/) const override {
    return {.page = OrderOf(position)};
  }

 private:
  [[nodiscard]] CellWeights WeightsAt(const PageRef& page, const Frames& frames,
                                      const SamplePoint& point) const override;
  [[nodiscard]] Grid TracedGrid() const;
  void MeasureCells();

  Lattice lattice_;
  Vec3 thinness_{};
  double rate_in_longest_ = kInfinity;
  std::array<bool, 3> is_graded_{};
};

}  // namespace sluice
