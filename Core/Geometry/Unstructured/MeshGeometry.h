// Unstructured meshes. A particle keeps its simplex, and walks from there to the next.
#pragma once

#include "Core/Base/LruCache.h"
#include "Core/Geometry/Geometry.h"
#include "Core/Geometry/Unstructured/MeshColumns.h"
#include "Core/Geometry/Unstructured/MeshScene.h"
#include "Core/Geometry/Unstructured/MeshVelocity.h"

namespace sluice {

class MeshGeometry final : public Geometry {
 public:
  MeshGeometry(Pager& pager, const GeometryRequest& request);

  [[nodiscard]] const MeshVelocity& transform() const { return *transform_; }
  [[nodiscard]] bool is_constant_in_cells() const {
    return !IsContinuous(velocity_) && catalog().arrays[velocity_].centering == Centering::kCells;
  }
  [[nodiscard]] bool is_continuous_form() const { return IsContinuous(velocity_); }
  [[nodiscard]] bool has_float_points() const {
    return catalog().arrays[points_].type == ScalarType::kFloat32;
  }
  // More than 1 for a layered mesh.
  [[nodiscard]] int levels() const { return levels_; }
  [[nodiscard]] bool HasFloatColumns() const { return columns_->IsFloat(velocity_); }
  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] bool is_curved_surface() const {
    return dimension_ == 2 && levels_ == 1 && place_.is_flat == std::array<bool, 3>{};
  }
  // A seed that is outside by no more than this is moved inside.
  [[nodiscard]] double seed_slack() const { return seed_slack_; }
  [[nodiscard]] std::shared_ptr<const MeshScene> SceneOf(const PageSet& pages) const;
  // Whether PageAt knows the pages of that set.
  [[nodiscard]] bool CanPredictPages(const PageSet& pages) const;

  [[nodiscard]] Bounds MeasureBounds(Job& job, PageSource& origin, uint32_t time_step,
                                     const std::function<void()>& serve) const override;
  [[nodiscard]] FieldResolution ResolutionOver(const Bounds& bounds) const override;
  [[nodiscard]] std::vector<uint32_t> RequiredArrays() const override;
  [[nodiscard]] bool HasFloatVelocity() const override { return transform_->is_float(); }
  [[nodiscard]] bool NeedsLocations() const override { return true; }
  [[nodiscard]] FieldTerms TermsAt(const std::array<uint32_t, 2>& time_steps) const override;
  [[nodiscard]] std::unique_ptr<LaneKernel> MakeKernel(Pager& pager) const override;
  Location Admit(Vec3& seed) const override {
    return {std::isfinite(seed[0] + seed[1] + seed[2]) ? Location::kUnknown : Location::kOutside};
  }

  // Local coordinates are the world's, and the pages are those of the first time step traced.
  [[nodiscard]] std::optional<uint64_t> PageAt(uint32_t zone, const Vec3& position) const override;
  [[nodiscard]] double PagesPerTime(uint32_t /*zone*/, const Vec3& velocity) const override {
    return Norm(velocity) / page_size_;
  }

  [[nodiscard]] PageSet SamplePages(uint32_t array,
                                    const std::array<uint32_t, 2>& time_steps) const override;
  [[nodiscard]] PageRef PageOf(const PageSet& pages, const Vec3& position,
                               const Location& location) const override;
  // Point data is linear in each simplex, and cell data constant. Both are linear in time.
  void Sample(const PageSet& pages, const PageRef& page, const Frames& frames,
              const SamplePoint& point, double* out) const override;

 private:
  [[nodiscard]] std::array<int, 3> ComponentsOfAxes(const ArrayInfo& velocity) const;
  [[nodiscard]] MeshScene MakeScene(const PageSet& pages) const;
  void AdoptColumns(Pager& pager);
  [[nodiscard]] bool HasLevels(uint32_t array) const {
    return levels_ > 1 && catalog().arrays[array].components % levels_ == 0;
  }
  void SampleColumns(const PageSet& pages, const PageRef& page, const Frames& frames,
                     const SamplePoint& point, double* out) const;

  uint32_t points_;
  uint32_t velocity_ = 0;
  int dimension_ = 0;
  int levels_;
  int thin_axis_ = -1;
  double seed_slack_ = 0;
  double page_size_ = 0;  // The median page's.
  uint64_t first_cells_ = 0;
  std::shared_ptr<const MeshScene> first_scene_;
  const MeshVelocity* transform_ = nullptr;
  const ColumnFrames* columns_ = nullptr;
  mutable LruCache<std::array<uint64_t, 3>> scenes_{2};
};

}  // namespace sluice
