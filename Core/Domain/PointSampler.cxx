#include "Core/Domain/PointSampler.h"

#include "Core/Domain/Columns.h"

namespace sluice {

Spot SpotOf(const Domain& domain, const Vec3& position, const Location& location) {
  if (domain.mesh() != nullptr) return domain.mesh()->AddressOf(location).spot;
  return {.blocklet = domain.tiling(0).OwnerOf(domain.lattice()->CellOf(position))};
}

PointSampler::PointSampler(const Domain& domain, uint32_t array, const Spot& spot,
                           const Frames& frames)
    : domain_(domain),
      array_(domain.catalog().arrays[array]),
      spot_(spot),
      frames_(frames),
      page_(domain.tiling(spot.zone).Page(array_.centering, spot.blocklet)) {}

void PointSampler::Sample(const Vec3& position, const Location& location, double time_weight,
                          double* out) const {
  const Place place = PlaceOf(position, location, time_weight);
  for (int step = 0; step < 2 && frames_[kValuesSlot + step] != nullptr; ++step) {
    const Stencil stencil = StencilAt(place, position[2], step);
    for (int component = 0; component < array_.components; ++component) {
      const double value = Apply(stencil, step, component);
      out[component] = step == 0 ? value : Blend(out[component], value, time_weight);
    }
  }
}

PointSampler::Place PointSampler::PlaceOf(const Vec3& position, const Location& location,
                                          double time_weight) const {
  Place place;
  if (const Mesh* mesh = domain_.mesh()) {
    const CellAddress address = mesh->AddressOf(location);
    const Trilinear shape = mesh->ShapeOf(location, address, frames_).At(time_weight);
    const Vec3 local =
        WithinCell(mesh->PlaceIn(shape, domain_.space().AtOrBelowTopLevel(position)).local, 0.5);
    place.cell = address.in_page;
    for (int own = 0; own < mesh->dimensions(); ++own)
      place.weights[mesh->part(spot_.zone).axes[own]] = local[own] + 0.5;
    return place;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const AxisPlace along = domain_.lattice()->axis(axis).Locate(position[axis]);
    place.cell[axis] = along.cell - page_.begin[axis];
    place.weights[axis] = std::clamp(along.weight, 0.0, 1.0);
  }
  return place;
}

Stencil PointSampler::StencilAt(const Place& place, double height, int step) const {
  if (domain_.heights()) {
    const ColumnQuery query{place.cell, {place.weights[0], place.weights[1]}, height};
    return LocateInColumns(domain_.form().layout(spot_.zone), frames_[kHeightsSlot + step], query,
                           array_.centering)
        .stencil;
  }
  Stencil stencil;
  for (int corner = 0; corner < (array_.centering == Centering::kPoints ? 8 : 1); ++corner) {
    Index3 at = place.cell;
    double weight = 1;
    for (int axis = 0; axis < 3 && array_.centering == Centering::kPoints; ++axis) {
      at[axis] += corner >> axis & 1;
      weight *= (corner >> axis & 1) != 0 ? place.weights[axis] : 1 - place.weights[axis];
    }
    if (weight != 0) stencil.Add(at, weight);
  }
  return stencil;
}

bool PointSampler::IsDry(const Index3& sample, int step) const {
  const FrameLayout& layout = domain_.form().layout(spot_.zone);
  const std::byte* velocities = frames_[kHeightsSlot + step];
  return velocities != nullptr && array_.centering == Centering::kPoints &&
         layout.centering == Centering::kPoints && layout.IsDry(velocities, sample);
}

// Differences from one of the values make it exact between equals.
double PointSampler::Apply(const Stencil& stencil, int step, int component) const {
  const BoxView page{frames_[kValuesSlot + step], {{}, page_.Sizes()}, array_.components};
  double first = kNaN;
  double sum = 0;
  double positive_sum = 0;
  double positive_weight = 0;
  bool lacks_some = false;
  WithScalarType(array_.type, [&]<class T>(T) {
    for (const auto& [at, weight] : stencil.taps()) {
      if (weight == 0) continue;
      const double value = page.At<T>(at, component);
      if (domain_.form().missing().IsMissing(value) || IsDry(at, step)) {
        lacks_some = true;
        continue;
      }
      if (std::isnan(first)) first = value;
      sum += weight * (value - first);
      positive_sum += std::max(weight, 0.0) * (value - first);
      positive_weight += std::max(weight, 0.0);
    }
  });
  return first + (lacks_some ? positive_sum / positive_weight : sum);
}

}  // namespace sluice
