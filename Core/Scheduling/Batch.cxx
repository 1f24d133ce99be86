#include "Core/Scheduling/Batch.h"

#include <cassert>

#include "Core/Kernel/ParticleState.h"

namespace sluice {
namespace {

// A trail is handed on once it has this many points, so it has room for another run and one more.
constexpr int kIterationsPerRun = (Trails::kCapacity - 2) / 2;
constexpr int kIterationsPerSampledRun = 4;

}  // namespace

void Batch::Begin(KernelTask task, const StepRules& rules, std::span<Particle> particles,
                  CurveLog* log) {
  assert(Empty());
  task_ = task;
  rules_ = &rules;
  particles_ = particles;
  log_ = log;
  kernel_->Begin(rules.setup());
  if (log == nullptr) return;
  if (!trails_) trails_ = std::make_unique<Trails>();
  trails_->keeps_locations = log->shape().has_locations;
}

void Batch::End() {
  if (!Empty()) {
    *lanes_ = {};
    trails_.reset();
  }
  window().Clear();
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
  if (parked.stages == 0) return;
  lanes_->resumed[parked.stages] |= Bit(lane);
  lanes_->peak[lane] = parked.peak;
  for (int stage = 0; stage < parked.stages; ++stage)
    lanes_->velocity[stage][lane] = parked.velocity[stage];
}

Batch::Progress Batch::Run(std::vector<Parked>& parked, Sampling* sampling) {
  Lanes& lanes = *lanes_;
  const KernelReport report =
      kernel_->Run({task_, rules_->setup(), lanes, log_ != nullptr ? trails_.get() : nullptr,
                    sampling != nullptr ? kIterationsPerSampledRun : kIterationsPerRun});
  if (sampling != nullptr) Report(report, *sampling);
  for (int stage = 0; stage < kMaxPhases; ++stage) {
    ForEachLane(report.missed[stage], [&](int lane) {
      parked.push_back(Park(lane, stage, report.missed_pages[lane]));
      Unload(lane);
    });
  }
  const LaneMask before = lanes.occupied;
  ForEachLane(report.halted, [&](int lane) { Halt(lane); });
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

// The kernel has sampled the lane where it is, and taken no step.
void Batch::Halt(int lane) {
  Lanes& lanes = *lanes_;
  Particle& particle = particles_[owners_[lane]];
  if (particle.reason == StopReason::kNone) {
    const StopReason reason = StepRules::Halted(lanes, lane, task_);
    const bool is_seed_in_closed_cell = reason == StopReason::kMissingData && lanes.age[lane] == 0;
    if (is_seed_in_closed_cell && kernel_->RetrySeed(lanes, lane, particle)) return;
    particle.reason = reason;
  }
  // A seed on missing data has nothing to sample.
  if (particle.reason == StopReason::kMissingData && lanes.steps[lane] == 0 &&
      std::isnan(lanes.velocity[0][lane][0])) {
    lanes.location[lane] = {Location::kMasked};
  }
  if (log_ != nullptr && !HasRecordedItsPlace(lane)) trails_->Record(lanes, lane);
  Unload(lane);
}

void Batch::Report(const KernelReport& report, Sampling& sampling) const {
  const Lanes& lanes = *lanes_;
  const Space& space = *rules_->setup().space;
  LaneMask missed = 0;
  for (const LaneMask at_stage : report.missed) missed |= at_stage;
  ForEachLane(lanes.occupied & ~report.halted, [&](int lane) {
    if (owners_[lane] % sampling.stride != 0) return;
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
  lanes.next_review[lane] = rules_->NextReview(lanes.steps[lane]);
  kernel_->Enter(lane, kernel_state);
  return lane;
}

void Batch::Unload(int lane) {
  if (log_ != nullptr) FlushTrail(lane);
  Lanes& lanes = *lanes_;
  Particle& to = particles_[owners_[lane]];
  lanes.occupied &= ~Bit(lane);
  lanes.stopped &= ~Bit(lane);
  steps_ += static_cast<int64_t>(lanes.steps[lane]) - to.steps;
  StoreState(lanes, lane, to);
}

Parked Batch::Park(int lane, int stage, const PageRef& ref) const {
  Parked parked{owners_[lane], ref, stage, lanes_->peak[lane]};
  for (int done = 0; done < stage; ++done) parked.velocity[done] = lanes_->velocity[done][lane];
  parked.kernel_state = kernel_->Park(lane);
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
