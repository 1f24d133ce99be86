// Zones as hexahedra: how curvilinear grids are traced, and any grids of which there are several.
#pragma once

#include "Core/Geometry/Curvilinear/Hexahedron.h"
#include "Core/Geometry/Retiling.h"
#include "Core/Geometry/SpaceOf.h"
#include "Core/Grid/Space.h"
#include "Core/Kernel/Location.h"
#include "Core/Paging/PageSet.h"

namespace sluice {

// A cell between two time steps.
struct CellShape {
  Trilinear start;
  std::optional<Trilinear> motion;  // From the first time step to the second.

  [[nodiscard]] Trilinear At(double time_weight) const;
};

struct CellAddress {
  PageRef ref;
  Index3 in_page{};
};

// The cells that close a periodic curvilinear grid of one zone, from its last points to its first.
struct Closure {
  std::array<bool, 3> closed{};  // By index.
  Matrix3 shifts{};              // From the first layer of points to its place after the last.
  Vec3 reach{};                  // No such cell is larger.
};

// The cells of a flat curvilinear grid are given a thickness along their normals, as their third
// axis. Those of a layered curvilinear grid are its lowest layer's, laid flat at z = 0.
class CurvilinearGrid {
 public:
  struct Part {
    // A zone is not traced if it lacks the velocity, or has fewer dimensions than others.
    bool is_traced = false;
    std::array<int, 3> axes{};  // The index that each of a cell's own axes runs along.
    Index3 cells{};
    std::optional<Lattice> lattice;  // For a straight zone, as are the bounds.
    Bounds bounds;
  };

  // Throws Error if no zone can be traced.
  CurvilinearGrid(const Catalog& catalog, uint32_t velocity, bool is_layered);
  // Until this is called, only the parts and BoundsAt may be used.
  void Complete(std::shared_ptr<const Retiling> retiling, const Space& space,
                const Closure& closure);

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] const Part& part(uint32_t zone) const { return parts_[zone]; }
  [[nodiscard]] const Tiling& tiling(uint32_t zone) const { return retiling_->tiling(zone); }
  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] const Closure& closure() const { return closure_; }
  [[nodiscard]] int dimensions() const { return dimensions_; }
  [[nodiscard]] bool is_layered() const { return is_layered_; }

  [[nodiscard]] Bounds BoundsAt(const StepFacts& facts, uint32_t zone) const {
    return parts_[zone].lattice ? parts_[zone].bounds : facts.outlines[zone].bounds;
  }
  [[nodiscard]] CellAddress AddressOf(const Location& cell) const;
  // `frames` are those at the cell's page.
  [[nodiscard]] CellShape ShapeOf(const Location& cell, const CellAddress& address,
                                  const Frames& frames) const;
  // Of a point in the world.
  [[nodiscard]] CellPlace PlaceIn(const Trilinear& shape, Vec3 point) const {
    if (is_layered_) point[2] = 0;
    return Invert(shape, space_.Nearest(point - shape[0]));
  }

  // Tuple `number` of a page of points.
  [[nodiscard]] Vec3 PointAt(const std::byte* page, int64_t number) const {
    if (!has_float_points_) return reinterpret_cast<const Vec3*>(page)[number];
    const float* point = reinterpret_cast<const float*>(page) + 3 * number;
    return {point[0], point[1], point[2]};
  }

 private:
  [[nodiscard]] Trilinear ShapeAtStep(const Location& cell, const CellAddress& address,
                                      const std::byte* points) const;

  const Catalog& catalog_;
  bool is_layered_;
  bool has_float_points_ = false;
  int dimensions_ = 0;
  std::vector<Part> parts_;
  std::shared_ptr<const Retiling> retiling_;
  Space space_;
  Closure closure_;
};

// Whether the cell has no volume, so that nothing can be in it.
inline bool IsCollapsed(const Trilinear& shape) {
  return !(std::abs(Dot(shape[1], Cross(shape[2], shape[4]))) > 0);
}

}  // namespace sluice
