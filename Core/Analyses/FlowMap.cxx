#include "Core/Analyses/FlowMap.h"

#include <bit>
#include <numeric>

namespace sluice {
namespace {

constexpr int64_t kGroupParticles = 1 << 16;
// Where pages are few and near, a smaller group costs no more reads, and stays in the processor's
// cache.
constexpr int64_t kCachedParticlesOfThread = 1 << 13;
constexpr int kMaxBucketBits = 18;

// So few that they stay in the processor's cache, and sorting would cost more than it saves.
constexpr uint64_t kFewPages = 1 << 16;

std::vector<uint32_t> Moving(const ParticleColumns& particles) {
  std::vector<uint32_t> order;
  order.reserve(particles.reasons.size());
  for (uint32_t at = 0; at < particles.reasons.size(); ++at) {
    if (particles.reasons[at] == StopReason::kNone) order.push_back(at);
  }
  return order;
}

// A counting sort on the leading bits of each particle's page.
std::vector<uint32_t> MovingInPageOrder(const FlowField& field, const ParticleColumns& particles) {
  const Geometry& geometry = field.geometry();
  const uint64_t last = geometry.LastOrder();
  const int shift = std::max(0, static_cast<int>(std::bit_width(last)) - kMaxBucketBits);
  const auto stopped = static_cast<uint32_t>((last >> shift) + 1);
  const int64_t size = std::ssize(particles.positions);
  std::vector<uint32_t> buckets(size);
  field.job().team().ForEachSmall(size, [&](int64_t at) {
    buckets[at] = particles.reasons[at] != StopReason::kNone
                      ? stopped
                      : geometry.OrderOf(particles.positions[at]) >> shift;
  });
  std::vector<uint32_t> starts(stopped + 2);
  for (const uint32_t bucket : buckets) ++starts[bucket + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint32_t> order(starts[stopped]);
  for (uint32_t at = 0; at < size; ++at) {
    if (buckets[at] != stopped) order[starts[buckets[at]]++] = at;
  }
  return order;
}

}  // namespace

FlowMap::FlowMap(const FlowField& field, std::vector<Vec3> starts, double start_time, int direction,
                 const TraceOptions& options)
    : options_(options),
      model_{
          .release_time = start_time, .location = {0}, .direction = static_cast<int8_t>(direction)},
      particles_{std::move(starts)} {
  options_.is_flow_map = true;
  const size_t size = particles_.positions.size();
  particles_.reasons.resize(size);
  if (options.physics.IsOn()) bodies_.assign(size, BodyOf(options.physics));
  if (options.FollowsError() || options.physics.is_inertial) particles_.step_limits.resize(size);
  if (field.geometry().NeedsLocations()) particles_.locations.resize(size);
  if (options.max_steps > 0) particles_.steps.resize(size);
  for (size_t at = 0; at < size; ++at)
    particles_.Put(at, field.Release(particles_.positions[at], start_time, direction));
}

void FlowMap::Advance(FlowField& field, std::span<const Interval> intervals,
                      std::pair<double, double> progress) {
  field_ = &field;
  // Progress is complete with the interval in which the duration ends.
  const auto needed = std::ranges::count_if(intervals, [&](const Interval& interval) {
    return interval.AgeAtStart(model_) < options_.duration;
  });
  const double last =
      static_cast<double>(intervals.size()) / static_cast<double>(std::max<int64_t>(needed, 1));
  progress.second = std::lerp(progress.first, progress.second, last);
  Drive(field, *this,
        {.intervals = intervals, .options = options_, .observers = {this}, .progress = progress});
  order_ = std::vector<uint32_t>();
  group_ = std::vector<Particle>();
  group_bodies_ = std::vector<Body>();
}

ParticleSet::Work FlowMap::WorkIn(const Interval& interval) const {
  const bool any_moves =
      std::ranges::find(particles_.reasons, StopReason::kNone) != particles_.reasons.end();
  if (!any_moves) return Work::kNoneEver;
  return interval.AgeAtEnd(model_) > next_age_ ? Work::kSome : Work::kNoneYet;
}

int64_t FlowMap::Divide(const Interval& interval) {
  model_.age = std::exchange(next_age_, interval.AgeAtEnd(model_));
  order_ = std::vector<uint32_t>();  // Freed first, so that there are never two.
  const int64_t room = field_->pager().Capacity(field_->TermsAt(interval).pages);
  const bool is_small = field_->geometry().LastOrder() < std::min<uint64_t>(room / 2, kFewPages);
  order_ = is_small ? Moving(particles_) : MovingInPageOrder(*field_, particles_);
  group_size_ = kGroupParticles;
  if (is_small && !field_->pager().IsSlow())
    group_size_ = std::min(group_size_, kCachedParticlesOfThread * field_->job().team().size());
  return (std::ssize(order_) + group_size_ - 1) / group_size_;
}

ParticleGroup FlowMap::Group(int64_t number) {
  const int64_t first = number * group_size_;
  members_ = std::span(order_).subspan(first, std::min(group_size_, std::ssize(order_) - first));
  if (group_.size() < members_.size()) group_.resize(members_.size());
  field_->job().team().ForEachSmall(std::ssize(members_), [&](int64_t at) {
    group_[at] = model_;
    particles_.Get(members_[at], group_[at]);
  });
  group_bodies_.clear();
  for (size_t at = 0; !bodies_.empty() && at < members_.size(); ++at)
    group_bodies_.push_back(bodies_[members_[at]]);
  return {std::span(group_).first(members_.size()), group_bodies_, members_.size() < order_.size()};
}

void FlowMap::End(const Interval& /*interval*/, const ParticleGroup& group) {
  if (group.stolen != nullptr) return;
  field_->job().team().ForEachSmall(
      std::ssize(members_), [&](int64_t at) { particles_.Put(members_[at], group.particles[at]); });
  for (size_t at = 0; at < group.bodies.size(); ++at) bodies_[members_[at]] = group.bodies[at];
}

}  // namespace sluice
