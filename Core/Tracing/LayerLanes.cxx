#include "Core/Tracing/LayerLanes.h"

namespace sluice {
namespace {

ColumnSample SampleAt(const LayerProbe& probe, double height) {
  return SampleColumns(probe.layout, probe.frames[0], probe.frames[1], probe.time_weight,
                       {probe.query.cell, probe.query.weights, height});
}

double SizeOf(const Layers& layers) {
  return std::max(std::abs(layers.floor), std::abs(layers.ceiling));
}

}  // namespace

void SampleLayersAt(const LayerProbe& probe, int stage, const Location& cell, Lanes& lanes,
                    int lane) {
  double height = probe.query.height;
  ColumnSample sample = SampleAt(probe, height);
  if (stage == 0 && !lanes.location[lane].IsInCell()) {
    const Layers layers = sample.layers;
    if (layers.Clearance(height) < -2 * std::numeric_limits<float>::epsilon() * SizeOf(layers)) {
      lanes.location[lane] = {layers.floor < layers.ceiling ? Location::kOutside
                                                            : Location::kMasked};
      sample.velocity = {kNaN, kNaN, kNaN};
    } else {
      lanes.position[2][lane] = height = std::clamp(height, layers.floor, layers.ceiling);
      sample = SampleAt(probe, height);
      lanes.location[lane] = std::isnan(sample.velocity[0]) ? Location{Location::kMasked} : cell;
    }
  }
  const auto [u, v, w] = sample.velocity;
  lanes.velocity[stage][lane] = {u, v, w, sample.layers.per_length};
  if (stage > 0) return;
  lanes.peak[lane] = {sample.peak[0], sample.peak[1], sample.peak[2],
                      sample.layers.Clearance(height)};
}

void CheckLayers(const LayerProbe& probe, Lanes& lanes, int lane) {
  const ColumnSample sample = SampleAt(probe, probe.query.height);
  lanes.layers_per_length[lane] = sample.layers.per_length;
  const double after = sample.layers.Clearance(probe.query.height);
  if (std::isnan(sample.velocity[0])) {
    lanes.spoiled |= Bit(lane);
  } else if (after < -1e-12 * SizeOf(sample.layers)) {
    const double before = std::max(lanes.peak[lane][3], 0.0);
    lanes.Block(lane, {before / (before - after), (before - after) * sample.layers.per_length,
                       StopReason::kLeftDomain});
  }
}

}  // namespace sluice
