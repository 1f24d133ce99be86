#include "Core/Geometry/Layered/LayerLanes.h"

#include "Core/Geometry/SpaceOf.h"

namespace sluice {
namespace {

ColumnSample SampleAt(const LayerProbe& probe, double height) {
  return SampleColumns(probe.layout, probe.frames[0], probe.frames[1], probe.time_weight,
                       {probe.query.cell, probe.query.weights, height});
}

double SizeOf(const Layers& layers) {
  return std::max(std::abs(layers.floor), std::abs(layers.ceiling));
}

// A sample in a sea is taken no higher than the top level, which then is no way out.
struct LayerSample : ColumnSample {
  double height = 0;
  bool is_under_surface = false;

  [[nodiscard]] double Clearance() const {
    return is_under_surface ? height - layers.floor : layers.Clearance(height);
  }
};

LayerSample SampleWithinSea(const LayerProbe& probe) {
  LayerSample sample{SampleAt(probe, probe.query.height), probe.query.height};
  if (!probe.conventions.has_sea_surface || !(sample.layers.floor < sample.layers.ceiling))
    return sample;
  if (sample.height > sample.layers.ceiling) {
    const LayerSample at_top{SampleAt(probe, sample.layers.ceiling), sample.layers.ceiling, true};
    const bool is_surface =
        SurfaceAbove(probe.conventions, at_top.height, 1 / at_top.layers.per_length).has_value();
    return is_surface ? at_top : sample;
  }
  sample.is_under_surface =
      SurfaceAbove(probe.conventions, sample.layers.ceiling, 1 / sample.layers.per_length)
          .has_value();
  return sample;
}

// Moves a seed onto the nearest level if it is just outside them, and returns its sample.
LayerSample AdmitSeed(const LayerProbe& probe, const Location& cell, Lanes& lanes, int lane) {
  LayerSample sample = SampleWithinSea(probe);
  const Layers layers = sample.layers;
  // The surface lies less than a layer above the top level, and a seed at 0 means it too.
  const double highest_seed = std::max(layers.ceiling + 1 / layers.per_length, 0.0);
  if (sample.Clearance() < -kSeedSlackOfSize * SizeOf(layers) ||
      (sample.is_under_surface && probe.query.height > highest_seed)) {
    lanes.location[lane] = {layers.floor < layers.ceiling ? Location::kOutside : Location::kMasked};
    sample.velocity = {kNaN, kNaN, kNaN};
    return sample;
  }
  const double height = std::clamp(sample.height, layers.floor, layers.ceiling);
  sample = {SampleAt(probe, height), height, sample.is_under_surface};
  lanes.position[2][lane] = height;
  lanes.location[lane] = std::isnan(sample.velocity[0]) ? Location{Location::kMasked} : cell;
  return sample;
}

// Of the floor or the ceiling that the sample has passed, in layers for a unit of each coordinate.
Vec3 NormalBeyond(const LayerProbe& probe, const LayerSample& sample, const Matrix3& gradients) {
  constexpr double kNudge = 1e-3;
  const bool is_floor = sample.height < sample.layers.floor;
  const auto height = is_floor ? &Layers::floor : &Layers::ceiling;
  Vec3 normal{0, 0, 1};
  for (int axis = 0; axis < 2; ++axis) {
    LayerProbe beside = probe;
    const double nudge = probe.query.weights[axis] < 0.5 ? kNudge : -kNudge;
    beside.query.weights[axis] += nudge;
    const double slope =
        (SampleAt(beside, sample.height).layers.*height - sample.layers.*height) / nudge;
    if (std::isfinite(slope)) normal = normal - slope * gradients[axis];
  }
  return (is_floor ? -1 : 1) * sample.layers.per_length * normal;
}

}  // namespace

void SampleLayersAt(const LayerProbe& probe, int stage, const Location& cell, Lanes& lanes,
                    int lane) {
  const bool is_seed = stage == 0 && !lanes.location[lane].IsInCell();
  const LayerSample sample = is_seed ? AdmitSeed(probe, cell, lanes, lane) : SampleWithinSea(probe);
  const auto [u, v, w] = sample.velocity;
  lanes.velocity[stage][lane] = {u, v, w, sample.layers.per_length};
  if (stage > 0) return;
  lanes.layers_per_length[lane] = sample.layers.per_length;
  lanes.peak[lane] = {sample.peak[0], sample.peak[1], sample.peak[2], sample.Clearance()};
}

void CheckLayers(const LayerProbe& probe, const LayerTravel& travel, bool finds_walls, Lanes& lanes,
                 int lane) {
  const LayerSample sample = SampleWithinSea(probe);
  lanes.end[2][lane] = sample.height;
  lanes.layers_per_length[lane] = sample.layers.per_length;
  const double after = sample.Clearance();
  const Vec3 end{probe.query.weights[0], probe.query.weights[1], 0};
  const Vec3 start = end - travel.weights;
  const auto landfall = sample.dry != 0 ? FirstLandfall(sample.dry, start, end) : std::nullopt;
  if (landfall && finds_walls) {
    lanes.Block(lane, ShoreAt(*landfall, sample.dry, start, end, travel.gradients));
  } else if (landfall || std::isnan(sample.velocity[0])) {
    lanes.met_missing_data |= Bit(lane);
  } else if (after < -1e-12 * SizeOf(sample.layers)) {
    const double before = std::max(lanes.peak[lane][3], 0.0);
    const double per_length = sample.layers.per_length;
    lanes.Block(lane,
                {before / (before - after), (before - after) * per_length, StopReason::kLeftDomain,
                 finds_walls ? NormalBeyond(probe, sample, travel.gradients) : Vec3{},
                 -after * per_length, kFacetedLeak});
  }
}

}  // namespace sluice
