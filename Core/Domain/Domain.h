// Where particles can be: a field's grid with its conventions, ready to be traced.
#pragma once

#include "Core/Domain/Mesh.h"
#include "Core/Domain/VelocityForm.h"
#include "Core/Paging/Pager.h"

namespace sluice {

// One straight grid is a lattice, in which a position gives its cell. All else is a mesh. Positions
// are in the frame, which is the world's but for a turned image. Thread-safe; the pager must
// outlive it.
class Domain {
 public:
  struct Request {
    uint32_t velocity = 0;
    Conventions conventions;
    uint32_t step = 0;  // At which a grid that moves is measured.
  };

  // `origin` has the pager's pages, and can be read on this thread. Throws Error if the grid or the
  // array cannot be traced.
  Domain(Pager& pager, PageSource& origin, const Request& request);
  Domain(const Domain&) = delete;
  Domain& operator=(const Domain&) = delete;

  // One of these two is null.
  [[nodiscard]] const Lattice* lattice() const { return lattice_ ? &*lattice_ : nullptr; }
  [[nodiscard]] const Mesh* mesh() const { return mesh_ ? &*mesh_ : nullptr; }

  [[nodiscard]] const Catalog& catalog() const { return source_.catalog(); }
  [[nodiscard]] const Conventions& conventions() const { return conventions_; }
  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] const GridFrame& frame() const { return frame_; }
  [[nodiscard]] const Tiling& tiling(uint32_t zone) const { return retiling_->tiling(zone); }
  [[nodiscard]] const VelocityForm& form() const { return *form_; }
  [[nodiscard]] const std::optional<uint32_t>& heights() const { return heights_; }
  // Of the grid's own points, so not of a layered grid's heights.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] bool IsFlat(int axis) const { return is_flat_[axis]; }
  // In a mesh, a seed that is outside by no more than this is moved inside.
  [[nodiscard]] double seed_slack() const { return seed_slack_; }

  // Both may read what the source knows of the steps.
  [[nodiscard]] Site VelocitySite(const std::array<uint32_t, 2>& steps) const;
  [[nodiscard]] Site SampleSite(uint32_t array, const std::array<uint32_t, 2>& steps) const;

  // Takes a seed from the world to the frame. Its location is unknown if only pages can tell; if it
  // is outside, the seed stays as it is.
  Location Admit(Vec3& seed) const;
  // Moves a point in the world onto the plane or line of a flat grid.
  [[nodiscard]] Vec3 OntoFlatAxes(const Vec3& point) const;

  // Positions that are close in this order tend to need the same pages.
  [[nodiscard]] uint64_t OrderOf(const Vec3& position) const;
  // The same, but it tells places within a page apart too. LastOrder does not bound it.
  [[nodiscard]] uint64_t FineOrderOf(const Vec3& position) const;
  [[nodiscard]] uint64_t LastOrder() const;

 private:
  void BuildLattice();
  void BuildMesh(PageSource& origin, uint32_t step);
  [[nodiscard]] Matrix3 VelocityToFrame() const;
  [[nodiscard]] int OmittedAxis() const;

  const PageSource& source_;
  Conventions conventions_;
  uint32_t velocity_;
  std::optional<uint32_t> heights_;
  std::optional<Lattice> lattice_;
  std::optional<Mesh> mesh_;
  GridFrame frame_{Grid()};
  Space space_;
  Bounds bounds_;
  std::array<bool, 3> is_flat_{};
  double seed_slack_ = 0;
  std::shared_ptr<const Retiling> retiling_;
  const VelocityForm* form_ = nullptr;
  const FrameForm* plain_form_ = nullptr;  // For other arrays.
};

}  // namespace sluice
