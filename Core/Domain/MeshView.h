// A mesh during one interval, as one thread sees it through its window.
#pragma once

#include "Core/Domain/Mesh.h"
#include "Core/Domain/VelocityForm.h"
#include "Core/Paging/PageWindow.h"

namespace sluice {

// All that the kernel needs to sample within one cell.
struct CellState {
  CellShape shape;
  Trilinear flow{};      // The velocity at the first step, unless the mesh is layered.
  Trilinear change{};    // From there to the second.
  Matrix3 gradients{};   // Of the local coordinates, at the centre; none across a flat cell.
  double stretch = 1;    // See LongitudeStretch.
  double peak_rate = 0;  // Cells crossed in a unit of time, at the fastest corners.
  ShoreCell shore;       // In place of the flow, if any corner is dry.
};

class MeshView {
 public:
  // `weight_per_time` is how fast the second step's weight grows; it is negative going backward.
  MeshView(const Mesh& mesh, const VelocityForm& form, const Site& site, double weight_per_time,
           PageWindow& window)
      : mesh_(mesh), form_(form), site_(site), weight_per_time_(weight_per_time), window_(window) {}

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const FrameLayout& layout(uint32_t zone) const { return form_.layout(zone); }
  [[nodiscard]] Bounds BoundsAt(uint32_t zone, double time_weight) const;

  void Miss(const Spot& spot) { missed_ = spot; }
  // Null if the pages are not in memory; `missed` then says which. Valid until the next call.
  const Frames* Find(const Spot& spot) {
    missed_ = spot;
    return window_.Find(spot);
  }
  [[nodiscard]] const Spot& missed() const { return missed_; }

  // In the order of the cell's own axes; in a layered mesh, at that height.
  [[nodiscard]] CornerSet DryCorners(const CellAddress& address, const Frames& frames,
                                     double height) const;
  [[nodiscard]] CellState StateOf(const Location& cell, const CellAddress& address,
                                  const Frames& frames) const;

 private:
  [[nodiscard]] std::array<Vec3, 8> CornerVelocities(const CellAddress& address,
                                                     const std::byte* frame,
                                                     const Trilinear& shape) const;
  [[nodiscard]] double PeakRate(const CellState& cell) const;

  const Mesh& mesh_;
  const VelocityForm& form_;
  const Site& site_;
  double weight_per_time_;
  PageWindow& window_;
  Spot missed_;
};

}  // namespace sluice
