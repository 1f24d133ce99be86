#include "Core/Tracing/Batch.h"

namespace sluice {
namespace {

// A trail is handed on once it has this many points, so it has room for another run and one more.
constexpr int kIterationsPerRun = (Trails::kCapacity - 2) / 2;
constexpr int kIterationsPerWatchedRun = 4;

Vec3 FirstThree(const Sample& sample) { return {sample[0], sample[1], sample[2]}; }
Sample Padded(const Vec3& vector) { return {vector[0], vector[1], vector[2], 0}; }

}  // namespace

Batch::Batch(Pager& pager, int thread)
    : thread_(thread), window_(pager, pager.source().catalog().tiling().Blocklets()) {}

void Batch::Begin(const StepRules& rules, const Site& site, std::span<Particle> particles,
                  CurveLog* log) {
  rules_ = &rules;
  particles_ = particles;
  log_ = log;
  window_.LookAt(site);
  if (log != nullptr && !trails_) trails_ = std::make_unique<Trails>();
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
  if (parked.stages == 0) return;
  lanes_->resumed[parked.stages] |= Bit(lane);
  lanes_->peak[lane] = Padded(parked.peak);
  for (int stage = 0; stage < parked.stages; ++stage) {
    lanes_->velocity[stage][lane] = Padded(parked.velocity[stage]);
  }
}

Batch::Progress Batch::Run(std::vector<Parked>& parked, Watch* watch) {
  Lanes& lanes = *lanes_;
  const KernelReport report =
      Advance(rules_->setup(), window_, lanes, log_ != nullptr ? trails_.get() : nullptr,
              watch != nullptr ? kIterationsPerWatchedRun : kIterationsPerRun);
  if (watch != nullptr) Report(report, *watch);
  for (int stage = 0; stage < kMaxStages; ++stage) {
    ForEachLane(report.missed[stage], [&](int lane) {
      parked.push_back(Park(lane, stage, report.missed_tags[lane]));
      Unload(lane);
    });
  }
  const LaneMask before = lanes.occupied;
  ForEachLane(report.halted, [&](int lane) {
    StopReason& reason = particles_[owners_[lane]].reason;
    if (reason == StopReason::kNone) reason = StepRules::Halted(lanes, lane);
    if (log_ != nullptr && !HasRecordedItsPlace(lane)) trails_->Record(lanes, lane);
    Unload(lane);
  });
  ForEachLane(report.rejected, [&](int lane) {
    const StopReason reason = rules_->Rejected(lanes, lane);
    if (reason != StopReason::kNone) Stop(lane, reason);
  });
  ForEachLane(report.finished, [&](int lane) {
    const StopReason reason = rules_->Finished(lanes, lane);
    reason != StopReason::kNone ? Stop(lane, reason) : Unload(lane);
  });
  for (int lane = 0; log_ != nullptr && lane < kLanes; ++lane) {
    if (trails_->counts[lane] > kIterationsPerRun) FlushTrail(lane);
  }
  return {report.iterations, std::popcount(before & ~lanes.occupied)};
}

void Batch::Report(const KernelReport& report, Watch& watch) const {
  const Lanes& lanes = *lanes_;
  LaneMask missed = 0;
  for (const LaneMask at_stage : report.missed) missed |= at_stage;
  ForEachLane(lanes.occupied & ~report.halted, [&](int lane) {
    if (owners_[lane] % watch.stride != 0) return;
    Sighting& sighting = watch.sightings.emplace_back();
    sighting.particle = owners_[lane];
    for (int axis = 0; axis < 3; ++axis) sighting.position[axis] = lanes.position[axis][lane];
    sighting.age = lanes.age[lane];
    if ((report.missed[0] & Bit(lane)) == 0)
      sighting.velocity = FirstThree(lanes.velocity[0][lane]);
    if ((missed & Bit(lane)) != 0) sighting.missed = window_.BlockletOf(report.missed_tags[lane]);
  });
}

int Batch::Load(int64_t particle) {
  Lanes& lanes = *lanes_;
  const int lane = std::countr_one(lanes.occupied);
  const Particle& from = particles_[particle];
  owners_[lane] = particle;
  lanes.occupied |= Bit(lane);
  if (from.reason != StopReason::kNone) lanes.stopped |= Bit(lane);
  for (int axis = 0; axis < 3; ++axis) lanes.position[axis][lane] = from.position[axis];
  lanes.age[lane] = from.age;
  lanes.age_at_start[lane] = rules_->interval().AgeAtStart(from);
  lanes.age_at_end[lane] = rules_->LastAge(from);
  lanes.direction[lane] = from.direction;
  lanes.length[lane] = from.length;
  lanes.step_limit[lane] = from.step_limit;
  lanes.steps[lane] = static_cast<double>(from.steps);
  lanes.next_record[lane] = static_cast<double>(from.next_record);
  return lane;
}

void Batch::Unload(int lane) {
  if (log_ != nullptr) FlushTrail(lane);
  Lanes& lanes = *lanes_;
  Particle& to = particles_[owners_[lane]];
  lanes.occupied &= ~Bit(lane);
  lanes.stopped &= ~Bit(lane);
  for (int axis = 0; axis < 3; ++axis) to.position[axis] = lanes.position[axis][lane];
  to.age = lanes.age[lane];
  to.length = lanes.length[lane];
  to.step_limit = lanes.step_limit[lane];
  to.steps = static_cast<int64_t>(lanes.steps[lane]);
  to.next_record = static_cast<int64_t>(lanes.next_record[lane]);
}

Parked Batch::Park(int lane, int stage, uint64_t tag) const {
  Parked parked{owners_[lane], window_.BlockletOf(tag), stage, FirstThree(lanes_->peak[lane])};
  for (int done = 0; done < stage; ++done) {
    parked.velocity[done] = FirstThree(lanes_->velocity[done][lane]);
  }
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
