#include "Core/Scheduling/Batch.h"

#include <cassert>

#include "Core/Kernel/ParticleState.h"

namespace sluice {
namespace {

// A trail is handed on once it has this many points, so it has room for another run and one more.
constexpr int kIterationsPerRun = (Trails::kCapacity - 2) / 2;
constexpr int kIterationsPerSampledRun = 4;

}  // namespace

void Batch::Begin(const BatchWork& work) {
  assert(Empty());
  task_ = work.task;
  rules_ = &work.rules;
  particles_ = work.particles;
  bodies_ = work.bodies;
  log_ = work.log;
  watcher_ = work.watcher;
  kernel_->Begin(rules_->setup());
  if (!bodies_.empty() && !body_lanes_) {
    body_lanes_ = std::make_unique<BodyLanes>();
    sides_ = std::make_unique<SideSampler>(pager_, geometry_, *body_lanes_);
  }
  channels_ = 1;
  if (work.sides != nullptr) {
    sides_->Begin(*work.sides, *rules_->setup().physics);
    channels_ = work.sides->Channels(pager_, rules_->setup().pages).size();
  }
  if (!IsRecording()) return;
  if (!trails_) trails_ = std::make_unique<Trails>();
  trails_->keeps_locations = log_ != nullptr && log_->shape().has_locations;
  const bool keeps_own = log_ != nullptr && log_->shape().has_own_velocities;
  trails_->own_velocity = keeps_own ? &body_lanes_->velocity : nullptr;
}

void Batch::End() {
  if (!Empty()) {
    *lanes_ = {};
    trails_.reset();
  }
  ClearWindows();
}

void Batch::ClearWindows() {
  for (size_t channel = 0; channel < channels_; ++channel) window(channel).Clear();
}

void Batch::Expect(std::span<const int64_t> particles) const {
  constexpr size_t kCacheLine = 64;
  for (const int64_t particle : particles) {
    const auto* first = reinterpret_cast<const char*>(&particles_[particle]);
    for (size_t at = 0; at < sizeof(Particle) + kCacheLine; at += kCacheLine)
      __builtin_prefetch(first + std::min(at, sizeof(Particle) - 1));
    asm volatile("");  // Else GCC takes this for a function with no effect, and never calls it.
  }
}

void Batch::Add(int64_t particle) { Load(particle, nullptr); }

void Batch::Resume(const Parked& parked) {
  const int lane = Load(parked.particle, parked.kernel_state.get());
  if (parked.physics) {
    body_lanes_->Restore(lane, parked.physics->attempt);
    sides_->Enter(lane, parked.physics->drift_state);
  }
  if (parked.stages == 0) return;
  lanes_->resumed[parked.stages] |= Bit(lane);
  lanes_->peak[lane] = parked.peak;
  for (int stage = 0; stage < parked.stages; ++stage)
    lanes_->velocity[stage][lane] = parked.velocity[stage];
  if (watcher_ == nullptr) return;
  trails_->Record(*lanes_, lane);
  lanes_->next_record[lane] += 1;
}

Batch::Progress Batch::Run(std::vector<Parked>& parked, Sampling* sampling) {
  Lanes& lanes = *lanes_;
  const KernelReport report =
      kernel_->Run({task_, rules_->setup(), lanes, IsRecording() ? trails_.get() : nullptr,
                    sampling != nullptr ? kIterationsPerSampledRun : kIterationsPerRun,
                    body_lanes_.get(), sides_.get()});
  if (sampling != nullptr) Report(report, *sampling);
  for (int stage = 0; stage < kMaxPhases; ++stage) {
    ForEachLane(report.missed[stage], [&](int lane) {
      parked.push_back(Park(lane, stage, report));
      Unload(lane);
    });
  }
  const LaneMask before = lanes.occupied;
  ForEachLane(report.halted, [&](int lane) { Halt(lane); });
  ForEachLane(report.rejected, [&](int lane) { Reject(lane); });
  ForEachLane(report.finished, [&](int lane) { Finish(lane); });
  for (int lane = 0; IsRecording() && lane < kLanes; ++lane) {
    if (trails_->counts[lane] > kIterationsPerRun) FlushTrail(lane);
  }
  return {report.iterations, std::popcount(before & ~lanes.occupied)};
}

void Batch::Reject(int lane) {
  Lanes& lanes = *lanes_;
  const double age = lanes.age[lane];
  const StopReason reason = rules_->Rejected(lanes, lane);
  if (reason == StopReason::kNone) return;
  const PhysicsTerms* physics = rules_->setup().physics;
  if (physics != nullptr && physics->options.is_inertial && lanes.age[lane] > age) {
    const Vec3 before = At(body_lanes_->velocity, lane);
    const double share = (lanes.age[lane] - age) / lanes.step[lane];
    Set(body_lanes_->velocity, lane,
        before + share * (At(body_lanes_->end_velocity, lane) - before));
  }
  Stop(lane, reason);
}

void Batch::Finish(int lane) {
  Lanes& lanes = *lanes_;
  Particle& particle = particles_[owners_[lane]];
  if (watcher_ != nullptr && watcher_->EnoughPoints() > 0) {
    ShowTrail(lane);
    if (particle.points >= watcher_->EnoughPoints())
      return Stop(lane, StopReason::kReachedDestination);
  }
  const StopReason reason = rules_->Finished(lanes, lane, particle);
  if (reason != StopReason::kNone) return Stop(lane, reason);
  if (lanes.age[lane] >= lanes.age_at_end[lane]) return Unload(lane);
  lanes.next_review[lane] = rules_->NextReview(lanes.steps[lane]);
}

// The kernel has sampled the lane where it is, and taken no step.
void Batch::Halt(int lane) {
  Lanes& lanes = *lanes_;
  Particle& particle = particles_[owners_[lane]];
  if (particle.reason == StopReason::kNone) {
    const StopReason reason = rules_->Halted(lanes, lane, task_);
    const bool is_seed_in_closed_cell = reason == StopReason::kMissingData && lanes.age[lane] == 0;
    if (is_seed_in_closed_cell && kernel_->RetrySeed(lanes, lane, particle)) return;
    particle.reason = reason;
  }
  // A seed on missing data has nothing to sample.
  if (particle.reason == StopReason::kMissingData && lanes.steps[lane] == 0 &&
      std::isnan(lanes.velocity[0][lane][0])) {
    lanes.location[lane] = {Location::kMasked};
  }
  if (!bodies_.empty() && std::isnan(body_lanes_->velocity[0][lane]))
    Set(body_lanes_->velocity, lane, FirstThree(lanes.velocity[0][lane]));
  if (log_ != nullptr && !HasRecordedItsPlace(lane)) trails_->Record(lanes, lane);
  Unload(lane);
}

void Batch::Report(const KernelReport& report, Sampling& sampling) const {
  const Lanes& lanes = *lanes_;
  const Space& space = *rules_->setup().space;
  LaneMask missed = 0;
  for (const LaneMask at_stage : report.missed) missed |= at_stage;
  ForEachLane(lanes.occupied & ~report.halted, [&](int lane) {
    if (owners_[lane] % sampling.stride != 0 || report.missed_channels[lane] != 0) return;
    std::optional<Vec3> velocity;
    if ((report.missed[0] & Bit(lane)) == 0) {
      velocity = Scaled(space.velocity_scale, FirstThree(lanes.velocity[0][lane]));
      if (space.is_globe) (*velocity)[0] *= LongitudeStretch(lanes.position[1][lane]);
    }
    const std::optional<LocalMotion> motion = kernel_->LocalMotionOf(lanes, lane, velocity);
    if (!motion) return;
    ParticleSample sample{owners_[lane], lanes.age[lane], *motion};
    if ((missed & Bit(lane)) != 0) {
      const PageRef& page = report.missed_pages[lane];
      if (page.zone != motion->zone || page.level != PageRef::kAllPages) return;
      sample.missed = page.page;
    }
    sampling.samples.push_back(sample);
  });
}

int Batch::Load(int64_t particle, const void* kernel_state) {
  assert(!Full());
  Lanes& lanes = *lanes_;
  const int lane = std::countr_one(lanes.occupied);
  Particle& from = particles_[particle];
  assert(from.reason == StopReason::kNone || log_ != nullptr);
  if (from.age == 0 && from.face_attempts == 0) from.seed = from.position;
  owners_[lane] = particle;
  lanes.occupied |= Bit(lane);
  if (from.reason != StopReason::kNone) lanes.stopped |= Bit(lane);
  LoadState(from, lanes, lane);
  lanes.direction[lane] = from.direction;
  lanes.age_at_start[lane] = rules_->interval().AgeAtStart(from);
  lanes.age_at_end[lane] = rules_->LastAge(from);
  lanes.pause_age[lane] = rules_->interval().AgeAtPause(from);
  lanes.next_review[lane] = rules_->NextReview(lanes.steps[lane]);
  if (watcher_ != nullptr) lanes.next_record[lane] = lanes.steps[lane];
  if (!bodies_.empty()) {
    body_lanes_->Load(lane, from, bodies_[particle]);
    sides_->Enter(lane, nullptr);
  }
  kernel_->Enter(lane, kernel_state);
  return lane;
}

void Batch::Unload(int lane) {
  if (IsRecording()) FlushTrail(lane);
  Lanes& lanes = *lanes_;
  Particle& to = particles_[owners_[lane]];
  lanes.occupied &= ~Bit(lane);
  lanes.stopped &= ~Bit(lane);
  steps_ += static_cast<int64_t>(lanes.steps[lane]) - to.steps;
  StoreState(lanes, lane, to);
  if (!bodies_.empty()) body_lanes_->Store(lane, bodies_[owners_[lane]]);
}

Parked Batch::Park(int lane, int stage, const KernelReport& report) const {
  Parked parked{owners_[lane], report.missed_pages[lane], stage, lanes_->peak[lane]};
  for (int done = 0; done < stage; ++done) parked.velocity[done] = lanes_->velocity[done][lane];
  parked.kernel_state = kernel_->Park(lane);
  if (bodies_.empty()) return parked;
  parked.channel = report.missed_channels[lane];
  parked.physics = std::make_shared<Parked::Physics>(
      Parked::Physics{body_lanes_->Keep(lane), sides_->Park(lane, parked.channel)});
  return parked;
}

// A curve's last point needs its velocity too, so the particle may stay for one more sample.
void Batch::Stop(int lane, StopReason reason) {
  particles_[owners_[lane]].reason = reason;
  if (log_ == nullptr || HasRecordedItsPlace(lane)) return Unload(lane);
  lanes_->stopped |= Bit(lane);
}

bool Batch::HasRecordedItsPlace(int lane) const {
  const double ahead = lanes_->next_record[lane] - lanes_->steps[lane];
  return ahead == rules_->setup().record_every || (ahead == 1 && rules_->setup().record_rate > 0);
}

// A step that has begun but not ended is recorded again when it is taken.
void Batch::ShowTrail(int lane) {
  Lanes& lanes = *lanes_;
  int steps = std::exchange(trails_->counts[lane], 0);
  if (lanes.next_record[lane] > lanes.steps[lane]) --steps;
  lanes.next_record[lane] = lanes.steps[lane];
  if (steps <= 0) return;
  Trails::Trail& trail = trails_->of[lane];
  trail.positions[steps] = At(lanes.position, lane);
  trail.ages[steps] = lanes.age[lane];
  watcher_->See({thread_, owners_[lane], particles_[owners_[lane]],
                 static_cast<int64_t>(lanes.steps[lane]) - steps, steps, trail});
}

void Batch::FlushTrail(int lane) {
  if (watcher_ != nullptr) return ShowTrail(lane);
  const int points = std::exchange(trails_->counts[lane], 0);
  if (points == 0) return;
  Particle& particle = particles_[owners_[lane]];
  log_->Append(thread_, owners_[lane], particle.points, trails_->of[lane], points);
  particle.points += points;
}

}  // namespace sluice
