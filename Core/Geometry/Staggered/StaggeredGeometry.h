// The staggered grids of ocean and atmosphere models, whose cells stand in columns. A particle
// keeps its cell, and walks from there through open faces.
#pragma once

#include "Core/Geometry/Curvilinear/CurvilinearGrid.h"
#include "Core/Geometry/Geometry.h"
#include "Core/Geometry/Staggered/FaceFrames.h"
#include "Core/Grid/Footprint.h"

namespace sluice {

// The heights of a cell's corners: first those of its lower level, by index.
using CornerHeights = std::array<double, 8>;

class StaggeredGeometry final : public Geometry {
 public:
  StaggeredGeometry(Pager& pager, const GeometryRequest& request, const StaggeredVelocity& faces);

  [[nodiscard]] const CurvilinearGrid& grid() const { return grid_; }
  [[nodiscard]] const Tiling& tiling() const { return grid_.tiling(0); }
  [[nodiscard]] const Index3& cells() const { return grid_.part(0).cells; }
  [[nodiscard]] const StaggeredVelocity& faces() const { return faces_; }
  [[nodiscard]] bool is_flat() const { return place_.is_flat[2]; }
  [[nodiscard]] bool has_heights() const { return heights_.has_value(); }

  // These two take the frames at the cell's page. `later` is 1 for the second time step.
  [[nodiscard]] std::array<Vec2, 4> CornersOf(const Location& cell, const Frames& frames) const;
  [[nodiscard]] CornerHeights HeightsOf(const Location& cell, const Frames& frames,
                                        int later) const;
  [[nodiscard]] Footprint FootprintOf(const std::array<Vec2, 4>& corners) const {
    return {corners, space_.is_globe, {space_.period[0], space_.period[1]}};
  }

  [[nodiscard]] Bounds MeasureBounds(Job& job, PageSource& origin, uint32_t time_step,
                                     const std::function<void()>& serve) const override;
  [[nodiscard]] FieldResolution ResolutionOver(const Bounds& bounds) const override;
  [[nodiscard]] std::vector<uint32_t> RequiredArrays() const override;
  [[nodiscard]] bool HasFloatVelocity() const override { return transform_->is_float(); }
  [[nodiscard]] bool NeedsLocations() const override { return true; }
  [[nodiscard]] FieldTerms TermsAt(const std::array<uint32_t, 2>& time_steps) const override;
  [[nodiscard]] std::unique_ptr<LaneKernel> MakeKernel(Pager& pager) const override;
  Location Admit(Vec3& seed) const override;

  // Local coordinates are the grid's indices.
  [[nodiscard]] std::optional<uint64_t> PageAt(uint32_t zone, const Vec3& position) const override;
  [[nodiscard]] double PagesPerTime(uint32_t zone, const Vec3& velocity) const override;

  [[nodiscard]] PageSet SamplePages(uint32_t array,
                                    const std::array<uint32_t, 2>& time_steps) const override;
  [[nodiscard]] PageRef PageOf(const PageSet& /*pages*/, const Vec3& /*position*/,
                               const Location& location) const override {
    return grid_.AddressOf(location).ref;
  }
  // Cell data is constant, and point data trilinear. Both are linear in time.
  void Sample(const PageSet& pages, const PageRef& page, const Frames& frames,
              const SamplePoint& point, double* out) const override;

 private:
  // Of a cell's corners, among the points of its page.
  [[nodiscard]] std::array<int64_t, 8> OffsetsOf(const Location& cell) const;

  StaggeredVelocity faces_;
  std::optional<uint32_t> heights_;
  uint32_t points_;
  CurvilinearGrid grid_;
  const FaceFrames* transform_ = nullptr;
};

// A value between those at four corners.
inline double Bilinear(const double* corners, const Vec2& local) {
  const double lower = corners[0] + (local[0] + 0.5) * (corners[1] - corners[0]);
  const double upper = corners[2] + (local[0] + 0.5) * (corners[3] - corners[2]);
  return lower + (local[1] + 0.5) * (upper - lower);
}

}  // namespace sluice
