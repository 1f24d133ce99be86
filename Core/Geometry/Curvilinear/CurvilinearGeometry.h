// Curvilinear grids, and any grids of which there are several zones. A particle keeps its cell, and
// walks from there to the next.
#pragma once

#include "Core/Geometry/Curvilinear/CurvilinearGrid.h"
#include "Core/Geometry/StructuredGeometry.h"

namespace sluice {

class CurvilinearGeometry final : public StructuredGeometry {
 public:
  CurvilinearGeometry(Pager& pager, PageSource& origin, const GeometryRequest& request);

  [[nodiscard]] const CurvilinearGrid& grid() const { return grid_; }
  // A seed that is outside by no more than this is moved inside.
  [[nodiscard]] double seed_slack() const { return seed_slack_; }

  [[nodiscard]] Bounds MeasureBounds(Job& job, PageSource& origin, uint32_t time_step,
                                     const std::function<void()>& serve) const override;
  [[nodiscard]] FieldResolution ResolutionOver(const Bounds& bounds) const override;
  [[nodiscard]] bool NeedsLocations() const override { return true; }
  [[nodiscard]] FieldTerms TermsAt(const std::array<uint32_t, 2>& time_steps) const override;
  [[nodiscard]] std::unique_ptr<LaneKernel> MakeKernel(Pager& pager) const override;
  Location Admit(Vec3& seed) const override;
  [[nodiscard]] PageRef PageOf(const PageSet& /*pages*/, const Vec3& /*position*/,
                               const Location& location) const override {
    return grid_.AddressOf(location).ref;
  }

 private:
  [[nodiscard]] bool IsTraced(uint32_t zone) const override { return grid_.part(zone).is_traced; }
  [[nodiscard]] CellWeights WeightsAt(const PageRef& page, const Frames& frames,
                                      const SamplePoint& point) const override;
  [[nodiscard]] bool IsSurface() const { return grid_.dimensions() == 2 && !is_layered(); }
  void FindPlace(uint32_t time_step);
  [[nodiscard]] double TopLayerThickness(PageSource& origin, uint32_t time_step) const;

  CurvilinearGrid grid_;
  double seed_slack_ = 0;
};

}  // namespace sluice
