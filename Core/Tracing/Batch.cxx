#include "Core/Tracing/Batch.h"

namespace sluice {
namespace {

// A trail is handed on once it has this many points, so it has room for another run and one more.
constexpr int kIterationsPerRun = (Trails::kCapacity - 2) / 2;
constexpr int kIterationsPerWatchedRun = 4;

}  // namespace

Batch::Batch(Pager& pager, const Domain& domain, int thread)
    : thread_(thread),
      window_(pager, domain.mesh() != nullptr ? BoxAt({}) : domain.tiling(0).Blocklets()),
      cells_(domain.mesh() != nullptr ? std::make_unique<LaneCells>() : nullptr) {}

void Batch::Begin(const StepRules& rules, std::span<Particle> particles, CurveLog* log) {
  rules_ = &rules;
  particles_ = particles;
  log_ = log;
  window_.LookAt(rules.setup().site);
  if (cells_) cells_->held = {};
  if (log == nullptr) return;
  if (!trails_) trails_ = std::make_unique<Trails>();
  trails_->keeps_locations = log->shape().has_locations;
}

void Batch::End() {
  if (!Empty()) {
    *lanes_ = {};
    trails_.reset();
  }
  window_.Clear();
}

void Batch::Add(int64_t particle) { Load(particle); }

void Batch::Resume(const Parked& parked) {
  const int lane = Load(parked.particle);
  if (parked.walk) lanes_->walks[lane] = *parked.walk;
  if (parked.stages == 0) return;
  lanes_->resumed[parked.stages] |= Bit(lane);
  lanes_->peak[lane] = parked.peak;
  for (int stage = 0; stage < parked.stages; ++stage)
    lanes_->velocity[stage][lane] = parked.velocity[stage];
}

Batch::Progress Batch::Run(std::vector<Parked>& parked, Watch* watch) {
  Lanes& lanes = *lanes_;
  const KernelWork work{rules_->setup(),
                        window_,
                        lanes,
                        cells_.get(),
                        log_ != nullptr ? trails_.get() : nullptr,
                        watch != nullptr ? kIterationsPerWatchedRun : kIterationsPerRun};
  const KernelReport report = cells_ ? AdvanceInMesh(work) : AdvanceInLattice(work);
  if (watch != nullptr) Report(report, *watch);
  for (int stage = 0; stage < kMaxPhases; ++stage) {
    ForEachLane(report.missed[stage], [&](int lane) {
      parked.push_back(Park(lane, stage, report.missed_spots[lane]));
      Unload(lane);
    });
  }
  const LaneMask before = lanes.occupied;
  ForEachLane(report.halted, [&](int lane) {
    StopReason& reason = particles_[owners_[lane]].reason;
    if (reason == StopReason::kNone) {
      reason = rules_->Halted(lanes, lane);
      if (reason == StopReason::kMissingData && TryAcrossFace(lane)) {
        reason = StopReason::kNone;
        return;
      }
    }
    // A seed on missing data has nothing to sample.
    if (reason == StopReason::kMissingData && lanes.steps[lane] == 0 &&
        std::isnan(lanes.velocity[0][lane][0])) {
      lanes.location[lane] = {Location::kMasked};
    }
    if (log_ != nullptr && !HasRecordedItsPlace(lane)) trails_->Record(lanes, lane);
    Unload(lane);
  });
  ForEachLane(report.rejected, [&](int lane) {
    const StopReason reason = rules_->Rejected(lanes, lane);
    if (reason != StopReason::kNone) Stop(lane, reason);
  });
  ForEachLane(report.finished, [&](int lane) {
    const StopReason reason = rules_->Finished(lanes, lane, particles_[owners_[lane]]);
    if (reason != StopReason::kNone) return Stop(lane, reason);
    if (lanes.age[lane] >= lanes.age_at_end[lane]) return Unload(lane);
    lanes.next_review[lane] = rules_->NextReview(lanes.steps[lane]);
  });
  for (int lane = 0; log_ != nullptr && lane < kLanes; ++lane) {
    if (trails_->counts[lane] > kIterationsPerRun) FlushTrail(lane);
  }
  return {report.iterations, std::popcount(before & ~lanes.occupied)};
}

// A mesh's search looks at all the cells around a seed by itself.
bool Batch::TryAcrossFace(int lane) {
  const Domain& domain = *rules_->setup().domain;
  Particle& particle = particles_[owners_[lane]];
  if (domain.lattice() == nullptr || lanes_->age[lane] > 0) return false;
  while (++particle.face_attempts < 8) {
    const auto moved = domain.lattice()->AcrossFaces(particle.seed, particle.face_attempts);
    if (!moved) continue;
    Set(lanes_->position, lane, *moved);
    if (domain.heights()) lanes_->location[lane] = {};
    return true;
  }
  Set(lanes_->position, lane, particle.seed);
  return false;
}

void Batch::Report(const KernelReport& report, Watch& watch) const {
  const Lanes& lanes = *lanes_;
  LaneMask missed = 0;
  for (const LaneMask at_stage : report.missed) missed |= at_stage;
  ForEachLane(lanes.occupied & ~report.halted, [&](int lane) {
    if (owners_[lane] % watch.stride != 0) return;
    auto sighting = Sight(lane, (report.missed[0] & Bit(lane)) == 0);
    if (!sighting) return;
    if ((missed & Bit(lane)) != 0) {
      const Spot& spot = report.missed_spots[lane];
      if (spot.zone != sighting->zone || spot.level != Spot::kAllPages) return;
      sighting->missed = spot.blocklet;
    }
    watch.sightings.push_back(*sighting);
  });
}

// In a mesh, a particle is taken to be in the middle of its cell.
std::optional<Sighting> Batch::Sight(int lane, bool has_velocity) const {
  const Domain& domain = *rules_->setup().domain;
  const Location& location = lanes_->location[lane];
  const Vec3 position = At(lanes_->position, lane);
  Vec3 velocity = Scaled(domain.space().velocity_scale, FirstThree(lanes_->velocity[0][lane]));
  if (domain.space().is_globe) velocity[0] *= LongitudeStretch(position[1]);
  Sighting sighting{.particle = owners_[lane], .age = lanes_->age[lane]};
  if (cells_) {
    if (!location.IsInCell()) return std::nullopt;
    sighting.zone = location.zone;
    for (int axis = 0; axis < 3; ++axis) sighting.position[axis] = location.cell[axis] + 0.5;
    if (has_velocity && cells_->held[lane].zone == location.zone) {
      sighting.velocity = cells_->InIndices(*domain.mesh(), lane, velocity);
    }
    return sighting;
  }
  for (int index = 0; index < 3; ++index) {
    const Axis& axis = domain.lattice()->axis(index);
    const AxisPlace place = axis.Locate(position[index]);
    sighting.position[index] = static_cast<double>(place.cell) + std::clamp(place.weight, 0.0, 1.0);
    velocity[index] *= axis.sign * place.cells_per_length;
  }
  if (has_velocity) sighting.velocity = velocity;
  return sighting;
}

int Batch::Load(int64_t particle) {
  Lanes& lanes = *lanes_;
  const int lane = std::countr_one(lanes.occupied);
  Particle& from = particles_[particle];
  if (from.age == 0 && from.face_attempts == 0) from.seed = from.position;
  owners_[lane] = particle;
  lanes.occupied |= Bit(lane);
  if (from.reason != StopReason::kNone || rules_->only_locates()) lanes.stopped |= Bit(lane);
  Set(lanes.position, lane, from.position);
  lanes.location[lane] = from.location;
  lanes.walks[lane].phase = Walk::Phase::kIdle;
  lanes.age[lane] = from.age;
  lanes.age_at_start[lane] = rules_->interval().AgeAtStart(from);
  lanes.age_at_end[lane] = rules_->LastAge(from);
  lanes.direction[lane] = from.direction;
  lanes.length[lane] = from.length;
  lanes.step_limit[lane] = from.step_limit;
  lanes.steps[lane] = static_cast<double>(from.steps);
  lanes.next_record[lane] = static_cast<double>(from.next_record);
  lanes.next_review[lane] = rules_->NextReview(lanes.steps[lane]);
  return lane;
}

void Batch::Unload(int lane) {
  if (log_ != nullptr) FlushTrail(lane);
  Lanes& lanes = *lanes_;
  Particle& to = particles_[owners_[lane]];
  lanes.occupied &= ~Bit(lane);
  lanes.stopped &= ~Bit(lane);
  to.position = At(lanes.position, lane);
  to.location = lanes.location[lane];
  to.age = lanes.age[lane];
  to.length = lanes.length[lane];
  to.step_limit = lanes.step_limit[lane];
  steps_ += static_cast<int64_t>(lanes.steps[lane]) - to.steps;
  to.steps = static_cast<int64_t>(lanes.steps[lane]);
  to.next_record = static_cast<int64_t>(lanes.next_record[lane]);
}

Parked Batch::Park(int lane, int stage, const Spot& spot) const {
  Parked parked{owners_[lane], spot, stage, lanes_->peak[lane]};
  for (int done = 0; done < stage; ++done) parked.velocity[done] = lanes_->velocity[done][lane];
  const Walk& walk = lanes_->walks[lane];
  if (cells_ || walk.phase != Walk::Phase::kIdle) parked.walk = std::make_shared<Walk>(walk);
  return parked;
}

// A curve's last point needs its velocity too, so the particle may stay for one more sample.
void Batch::Stop(int lane, StopReason reason) {
  particles_[owners_[lane]].reason = reason;
  if (log_ == nullptr || HasRecordedItsPlace(lane)) return Unload(lane);
  lanes_->stopped |= Bit(lane);
}

bool Batch::HasRecordedItsPlace(int lane) const {
  return lanes_->next_record[lane] - rules_->setup().record_every == lanes_->steps[lane];
}

void Batch::FlushTrail(int lane) {
  const int points = std::exchange(trails_->counts[lane], 0);
  if (points == 0) return;
  Particle& particle = particles_[owners_[lane]];
  log_->Append(thread_, owners_[lane], particle.points, trails_->of[lane], points);
  particle.points += points;
}

}  // namespace sluice
