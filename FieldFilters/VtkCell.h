// A cell as one of VTK's, so that values within it are those that ParaView finds.
#pragma once

#include <vtkGenericCell.h>
#include <vtkNew.h>

#include "Core/Sources/PageCells.h"
#include "FieldFilters/Polyhedron.h"

namespace sluice {

// VTK's cells have fixed tolerances, so each is moved to the origin and scaled to a size of 1. For
// one thread.
class VtkCell {
 public:
  explicit VtkCell(bool wraps_longitude) : wraps_longitude_(wraps_longitude) {}

  // The bounds of its points, with their longitudes on one side of the seam.
  [[nodiscard]] Bounds BoundsOf(const PageCells& cells, const PageCell& cell) const;
  void Load(const PageCells& cells, const PageCell& cell);
  void Load(vtkCell& cell);

  [[nodiscard]] int dimension() const { return polyhedron_ ? 3 : cell_->GetCellDimension(); }

  // Sets the weight of each of the cell's points at a place. Returns how far outside the cell that
  // is, as a share of the cell's size, or infinity if it is well outside or more than `slack` off a
  // surface.
  double Weigh(const Vec3& place, double slack, std::vector<double>& weights);

  // These two set the derivatives of each component of `values`, which has a tuple for each of the
  // cell's points. They return false where the cell has collapsed.
  bool SlopesAtCorner(uint32_t corner, std::span<const double> values, std::span<Vec3> slopes);
  bool SlopesAtCentre(std::span<const double> values, std::span<Vec3> slopes);

 private:
  // Takes `corners_` in the world's coordinates, and `faces_`.
  void Shape(int type);
  void MakeVtkCell(int type);
  void WeighAsVtkIfRight(const Vec3& offset, std::vector<double>& weights);
  bool SlopesInPolyhedron(int corner, std::span<const double> values, std::span<Vec3> slopes) const;
  void Slopes(int part, const Vec3& within, std::span<const double> values, std::span<Vec3> slopes);

  bool wraps_longitude_;
  vtkNew<vtkGenericCell> cell_;
  std::optional<Polyhedron> polyhedron_;  // While it is set, `cell_` is made only when needed.
  std::vector<Vec3> corners_;
  std::vector<int64_t> faces_;  // Of a polyhedron.
  Vec3 origin_{};
  double scale_ = 1;
};

}  // namespace sluice
