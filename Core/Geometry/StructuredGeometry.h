// What lattices and curvilinear grids share: their pages are boxes of cells, and either may be
// layered.
#pragma once

#include "Core/Geometry/Geometry.h"
#include "Core/Geometry/VelocityTransform.h"

namespace sluice {

class StructuredGeometry : public Geometry {
 public:
  [[nodiscard]] const Tiling& tiling(uint32_t zone) const { return retiling_->tiling(zone); }
  [[nodiscard]] const VelocityTransform& transform() const { return *transform_; }
  [[nodiscard]] bool is_layered() const { return heights_.has_value(); }

  [[nodiscard]] Bounds MeasureBounds(Job& job, PageSource& origin, uint32_t time_step,
                                     const std::function<void()>& serve) const override;
  [[nodiscard]] std::vector<uint32_t> RequiredArrays() const override;
  [[nodiscard]] bool HasFloatVelocity() const override { return transform_->layout(0).is_float; }
  [[nodiscard]] FieldTerms TermsAt(const std::array<uint32_t, 2>& time_steps) const override;

  // Local coordinates are the zone's indices.
  [[nodiscard]] std::optional<uint64_t> PageAt(uint32_t zone, const Vec3& position) const override;
  [[nodiscard]] double PagesPerTime(uint32_t zone, const Vec3& velocity) const override;

  [[nodiscard]] PageSet SamplePages(uint32_t array,
                                    const std::array<uint32_t, 2>& time_steps) const override;
  // Point data is trilinear, or in a layered grid taken column by column. Cell data is constant.
  // Both are linear in time. Values at points without velocity are left out.
  void Sample(const PageSet& pages, const PageRef& page, const Frames& frames,
              const SamplePoint& point, double* out) const override;

 protected:
  // Within a page, along the zone's indices.
  struct CellWeights {
    Index3 cell{};
    Vec3 weights{};
  };

  StructuredGeometry(const PageSource& source, const GeometryRequest& request);
  // The last thing that a kind's constructor does. A curved surface has no plane in which two
  // components could lie.
  void AdoptTransforms(Pager& pager, std::shared_ptr<const Retiling> retiling, bool is_surface);

  [[nodiscard]] virtual bool IsTraced(uint32_t /*zone*/) const { return true; }
  [[nodiscard]] virtual CellWeights WeightsAt(const PageRef& page, const Frames& frames,
                                              const SamplePoint& point) const = 0;
  // A path across a coarse grid still gets a few dozen steps.
  [[nodiscard]] double MostCellsForSize() const;
  // All but the size of the cells. The thin axis is that of the first zone's indices.
  [[nodiscard]] FieldResolution ResolutionByIndices() const;

  uint32_t velocity_;
  const PageTransform* plain_transform_ = nullptr;  // For arrays other than the velocity.

 private:
  [[nodiscard]] Matrix3 VelocityToGrid(bool is_surface) const;
  [[nodiscard]] int OmittedAxis(bool is_surface) const;

  std::optional<uint32_t> heights_;
  bool is_cubic_;
  bool makes_continuous_;
  std::shared_ptr<const Retiling> retiling_;
  const VelocityTransform* transform_ = nullptr;
};

}  // namespace sluice
