#include "Core/Scheduling/SideFields.h"

namespace sluice {

std::vector<Channel> SideFields::Channels(Pager& pager, const PageSet& velocity) const {
  std::vector<Channel> channels{{&pager, velocity}};
  for (const DriftTerms& drift : drifts) channels.push_back({drift.pager, drift.setup.pages});
  if (diffusivity) channels.push_back({&pager, *diffusivity});
  return channels;
}

void SideSampler::Begin(const SideFields& fields, const PhysicsTerms& terms) {
  fields_ = &fields;
  terms_ = &terms;
  if (fields.diffusivity) window_.LookAt(*fields.diffusivity);
  kernels_.resize(fields.drifts.size());
  kernels_geometries_.resize(fields.drifts.size());
  for (size_t at = 0; at < kernels_.size(); ++at) {
    const DriftTerms& drift = fields.drifts[at];
    if (std::exchange(kernels_geometries_[at], drift.geometry) != drift.geometry)
      kernels_[at].kernel = drift.geometry->MakeKernel(*drift.pager);
    kernels_[at].kernel->Begin(drift.setup);
  }
}

PageWindow& SideSampler::window(size_t channel) {
  return channel <= kernels_.size() ? kernels_[channel - 1].kernel->window() : window_;
}

std::shared_ptr<const void> SideSampler::Park(int lane, int channel) const {
  const bool is_drift = channel >= 1 && channel <= std::ssize(kernels_);
  return is_drift ? kernels_[channel - 1].kernel->Park(lane) : nullptr;
}

LaneMask SideSampler::SampleDrift(int stage, const LaneVectors& positions, const LaneValues& times,
                                  LaneMask wanted, KernelReport& report) {
  const int first = stage * static_cast<int>(kernels_.size());
  const auto sampled = [&](int lane) -> int& { return bodies_.attempts[lane].drifts_sampled; };
  ForEachLane(wanted, [&](int lane) {
    if (sampled(lane) == first) Set(bodies_.drift[stage], lane, {});
    if (sampled(lane) == 0) bodies_.drift_rate[lane] = 0;
  });
  LaneMask missed = 0;
  for (int drift = 0; drift < std::ssize(kernels_); ++drift) {
    LaneMask due = 0;
    LaneMask& occupied = kernels_[drift].lanes->occupied = 0;
    ForEachLane(wanted, [&](int lane) {
      if (sampled(lane) != first + drift) return;
      due |= Bit(lane);
      if (PlaceInDrift(drift, lane, At(positions, lane), times[lane])) occupied |= Bit(lane);
    });
    if (occupied != 0) missed |= AddDrift(drift, stage, report);
    ForEachLane(due & ~missed, [&](int lane) { ++sampled(lane); });
  }
  return missed;
}

// Each sample is looked for as a seed is. A flat drift acts at all depths.
bool SideSampler::PlaceInDrift(size_t drift, int lane, const Vec3& position, double time) {
  const DriftTerms& terms = fields_->drifts[drift];
  Vec3 point = geometry_.basis().PointToWorld(geometry_.space().Wrapped(position));
  point = Scaled(point, {terms.length_ratio, terms.length_ratio, 1});
  point = terms.geometry->OntoFlatAxes(point);
  Lanes& lanes = *kernels_[drift].lanes;
  lanes.location[lane] = terms.geometry->Admit(point);
  if (lanes.location[lane].zone == Location::kOutside) return false;
  Set(lanes.position, lane, point);
  lanes.direction[lane] = 1;
  lanes.age[lane] = terms.weight + (time - terms.time) * terms.weight_per_time;
  kernels_[drift].kernel->Enter(lane, std::exchange(parked_[lane], nullptr).get());
  return true;
}

LaneMask SideSampler::AddDrift(size_t drift, int stage, KernelReport& report) {
  const DriftTerms& terms = fields_->drifts[drift];
  Lanes& lanes = *kernels_[drift].lanes;
  const KernelReport own =
      kernels_[drift].kernel->Run({KernelTask::kSample, terms.setup, lanes, nullptr, 1});
  ForEachLane(own.missed[0], [&](int lane) {
    report.missed_pages[lane] = own.missed_pages[lane];
    report.missed_channels[lane] = static_cast<uint8_t>(1 + drift);
  });
  LaneVectors& sum = bodies_.drift[stage];
  const auto horizontal_scale = [](const Geometry& of) {
    return std::max(of.space().velocity_scale[0], of.space().velocity_scale[1]);
  };
  const double per_rate = std::abs(terms.factor) * terms.length_ratio *
                          horizontal_scale(geometry_) / horizontal_scale(*terms.geometry);
  ForEachLane(own.halted, [&](int lane) {
    const Vec3 velocity = FirstThree(lanes.velocity[0][lane]);
    if (!lanes.location[lane].IsInCell() || !std::isfinite(Dot(velocity, velocity))) return;
    const Vec3 added = Multiply(terms_->to_grid, terms.geometry->basis().VectorToWorld(velocity));
    Set(sum, lane, At(sum, lane) + terms.factor * added);
    if (stage == 0 && terms.setup.step_size == 0)
      bodies_.drift_rate[lane] =
          std::max(bodies_.drift_rate[lane], per_rate * lanes.start_rate[lane]);
  });
  return own.missed[0];
}

std::optional<Vec3> SideSampler::DiffusivityAt(const Place& place, int lane, Vec3* gradient,
                                               KernelReport& report) {
  // In cells. Just beside a diffusivity of 0, rounding may give a little less.
  constexpr double kNudge = 1e-4;
  constexpr double kRounding = 1e-3;
  const PageRef page = geometry_.PageOf(*fields_->diffusivity, place.position, place.location);
  const ArrayInfo& array = geometry_.catalog().arrays[fields_->diffusivity->values.number];
  if (!array.IsIn(page.zone)) return terms_->options.diffusivity;
  const Frames* frames = window_.Find(page);
  if (frames == nullptr) {
    report.missed_pages[lane] = page;
    report.missed_channels[lane] = static_cast<uint8_t>(1 + kernels_.size());
    return std::nullopt;
  }
  Vec3 value = ArrayAt(page, *frames, place);
  double change = 0;
  for (int axis = 0; axis < 3 && gradient != nullptr; ++axis) {
    const double cells = terms_->CellsPerLength(axis, At(bodies_.cells_per_move, lane));
    if (!(cells > 0)) continue;
    (*gradient)[axis] = SlopeAlong(axis, kNudge / cells, page, *frames, place, value[axis]);
    change += std::abs((*gradient)[axis]) / cells;
  }
  for (double& component : value) {
    if (component < -kRounding * change || component == kInfinity) {
      const Vec3 where = geometry_.basis().PointToWorld(place.position);
      throw Error("DiffusivityArray: the ", Describe(array), " is ", component, " at (", where[0],
                  ", ", where[1], ", ", where[2], "); it must be finite, and not negative.");
    }
    component = component > 0 ? component : 0;
  }
  return value + terms_->options.diffusivity;
}

Vec3 SideSampler::ArrayAt(const PageRef& page, const Frames& frames, const Place& place) const {
  const PageSet& pages = *fields_->diffusivity;
  Vec3 value{};
  geometry_.Sample(pages, page, frames,
                   {geometry_.space().AtOrBelowTopLevel(place.position), place.location,
                    std::clamp(place.time_weight, 0.0, 1.0)},
                   value.data());

  return fields_->is_isotropic ? Vec3{value[0], value[0], value[0]} : value;
}

// The place may be at the edge of its page or its cell, so either side may have to serve.
double SideSampler::SlopeAlong(int axis, double length, const PageRef& page, const Frames& frames,
                               const Place& place, double value) const {
  const Space& space = geometry_.space();
  Vec3 way = length * Transposed(terms_->to_move)[axis];
  if (space.map != nullptr) way = space.map->At(place.position[0], place.position[1]).ToMap(way);
  if (space.is_globe) way[0] *= LongitudeStretch(place.position[1]);
  for (const double side : {1, -1}) {
    const Place beside{place.position + side * way, place.location, place.time_weight};
    if (geometry_.PageOf(*fields_->diffusivity, beside.position, beside.location) != page) continue;
    const double change = ArrayAt(page, frames, beside)[axis] - value;
    if (std::abs(change) > 1e-13 * std::abs(value)) return side * change / length;
  }
  return 0;
}

}  // namespace sluice
