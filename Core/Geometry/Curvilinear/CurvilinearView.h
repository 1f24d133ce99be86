// A curvilinear grid during one interval, as one thread sees it through its window.
#pragma once

#include "Core/Geometry/Curvilinear/CurvilinearGrid.h"
#include "Core/Geometry/VelocityTransform.h"
#include "Core/Paging/PageWindow.h"

namespace sluice {

// All that the kernel needs to sample within one cell.
struct CellState {
  CellShape shape;
  Trilinear flow{};  // The velocity at the first time step, unless the curvilinear grid is layered.
  Trilinear change{};    // From there to the second.
  Matrix3 gradients{};   // Of the local coordinates, at the centre; none across a flat cell.
  double stretch = 1;    // See LongitudeStretch.
  double peak_rate = 0;  // Cells crossed in a unit of time, at the fastest corners.
  ShoreCell shore;       // In place of the flow, if any corner is dry.
};

class CurvilinearView {
 public:
  // `weight_per_time` is how fast the second time step's weight grows; it is negative going
  // backward.
  CurvilinearView(const CurvilinearGrid& curvilinear, const VelocityTransform& transform,
                  const PageSet& page_set, double weight_per_time, PageWindow& window)
      : grid_(curvilinear),
        transform_(transform),
        page_set_(page_set),
        weight_per_time_(weight_per_time),
        window_(window) {}

  [[nodiscard]] const CurvilinearGrid& curvilinear() const { return grid_; }
  [[nodiscard]] const FrameLayout& layout(uint32_t zone) const { return transform_.layout(zone); }
  [[nodiscard]] Bounds BoundsAt(uint32_t zone, double time_weight) const;

  void Miss(const PageRef& ref) { missed_ = ref; }
  // Null if the pages are not in memory; `missed` then says which. Valid until the next call.
  const Frames* Find(const PageRef& ref) {
    missed_ = ref;
    return window_.Find(ref);
  }
  [[nodiscard]] const PageRef& missed() const { return missed_; }

  // In the order of the cell's own axes; in a layered curvilinear grid, at that height.
  [[nodiscard]] CornerSet DryCorners(const CellAddress& address, const Frames& frames,
                                     double height) const;
  [[nodiscard]] CellState StateOf(const Location& cell, const CellAddress& address,
                                  const Frames& frames) const;

 private:
  [[nodiscard]] std::array<Vec3, 8> CornerVelocities(const CellAddress& address,
                                                     const std::byte* frame,
                                                     const Trilinear& shape) const;
  [[nodiscard]] double PeakRate(const CellState& cell) const;

  const CurvilinearGrid& grid_;
  const VelocityTransform& transform_;
  const PageSet& page_set_;
  double weight_per_time_;
  PageWindow& window_;
  PageRef missed_;
};

}  // namespace sluice
