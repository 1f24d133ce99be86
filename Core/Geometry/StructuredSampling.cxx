// How a structured grid interpolates arrays other than the velocity, one point at a time.
#include "Core/Geometry/Layered/Columns.h"
#include "Core/Geometry/StructuredGeometry.h"

namespace sluice {
namespace {

Stencil CellStencil(Centering centering, const Index3& cell, const Vec3& weights) {
  Stencil stencil;
  if (centering == Centering::kCells) {
    stencil.Add(cell, 1);
    return stencil;
  }
  for (int corner = 0; corner < 8; ++corner) {
    Index3 at = cell;
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      at[axis] += corner >> axis & 1;
      weight *= (corner >> axis & 1) != 0 ? weights[axis] : 1 - weights[axis];
    }
    if (weight != 0) stencil.Add(at, weight);
  }
  return stencil;
}

// The weighted sum of the values that `value_at` does not give as NaN. It adds up differences from
// the first of them, which makes it exact between equals.
template <class ValueAt>
double WeightedSum(const Stencil& stencil, const ValueAt& value_at) {
  double first = kNaN;
  double sum = 0;
  double positive_sum = 0;
  double positive_weight = 0;
  bool lacks_some = false;
  for (const auto& [at, weight] : stencil.taps()) {
    if (weight == 0) continue;
    const double value = value_at(at);
    if (std::isnan(value)) {
      lacks_some = true;
      continue;
    }
    if (std::isnan(first)) first = value;
    sum += weight * (value - first);
    positive_sum += std::max(weight, 0.0) * (value - first);
    positive_weight += std::max(weight, 0.0);
  }
  return first + (lacks_some ? positive_sum / positive_weight : sum);
}

}  // namespace

void StructuredGeometry::Sample(const PageSet& pages, const PageRef& page, const Frames& frames,
                                const SamplePoint& point, double* out) const {
  const ArrayInfo& info = catalog().arrays[pages.values.number];
  const FrameLayout& layout = transform_->layout(page.zone);
  const Box samples{{}, tiling(page.zone).Page(info.centering, page.page).Sizes()};
  const CellWeights place = WeightsAt(page, frames, point);
  for (int later = 0; later < 2 && frames[kValuesSlot + later] != nullptr; ++later) {
    const BoxView values{frames[kValuesSlot + later], samples, info.components};
    const std::byte* velocities = frames[kHeightsSlot + later];
    const bool may_be_dry = velocities != nullptr && info.centering == Centering::kPoints &&
                            layout.centering == Centering::kPoints;
    const ColumnQuery column{place.cell, {place.weights[0], place.weights[1]}, point.position[2]};
    const Stencil stencil =
        heights_ ? LocateInColumns(layout, velocities, column, info.centering).stencil
                 : CellStencil(info.centering, place.cell, place.weights);
    WithScalarType(info.type, [&]<class T>(T) {
      for (int component = 0; component < info.components; ++component) {
        const double sum = WeightedSum(stencil, [&](const Index3& at) {
          const double value = values.At<T>(at, component);
          return transform_->missing().IsMissing(value) ||
                         (may_be_dry && layout.IsDry(velocities, at))
                     ? kNaN
                     : value;
        });
        out[component] = later == 0 ? sum : Blend(out[component], sum, point.time_weight);
      }
    });
  }
}

}  // namespace sluice
