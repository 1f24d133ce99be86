#include "Core/Scheduling/Prefetcher.h"

namespace sluice {
namespace {

constexpr int64_t kMaxWatched = 1024;
constexpr int kDepthForSlowSources = 8;
constexpr double kSecondsWatchedAfterARead = 0.02;
// A predicted path is looked at this often within a page.
constexpr double kLooksPerPage = 8;

bool IsSame(const HintNode& a, const HintNode& b) {
  return a.page == b.page && a.zone == b.zone && a.page_set.time_steps == b.page_set.time_steps;
}

}  // namespace

// `seen_pages_` starts one short, so that the first particles to miss a page are watched.
Prefetcher::Prefetcher(Pager& pager, HintedPages& hints, const Geometry& geometry, int depth)
    : pager_(pager),
      hints_(hints),
      geometry_(geometry),
      catalog_(pager.source().catalog()),
      depth_(depth),
      seen_pages_(pager.pages_read() - 1) {}

void Prefetcher::Begin(const StepRules& rules, std::span<const Particle> particles,
                       int64_t moving) {
  rules_ = &rules;
  particles_ = particles;
  // An odd stride does not fall in step with directions, or with most counts of seeds.
  stride_ = moving <= kMaxWatched ? 1 : (moving / kMaxWatched + 1) | 1;
  pager_.ExpectPrefetchesFor(moving / stride_);
}

bool Prefetcher::IsWatching() {
  if (Depth() == 0) return false;
  const double now = clock_.Seconds();
  if (const int64_t read = pager_.pages_read(); read != seen_pages_) {
    seen_pages_ = read;
    watch_until_ = now + kSecondsWatchedAfterARead;
  }
  return now < watch_until_;
}

void Prefetcher::See(std::span<const ParticleSample> samples) {
  const std::lock_guard lock(mutex_);
  tracks_.resize(4 * kMaxWatched);
  for (const ParticleSample& sample : samples) Follow(sample, Depth());
}

int Prefetcher::Depth() const {
  return depth_ >= 0 ? depth_ : pager_.IsSlow() ? kDepthForSlowSources : 0;
}

void Prefetcher::Follow(const ParticleSample& sample, int depth) {
  const PageSet& page_set = rules_->setup().pages;
  const LocalMotion& motion = sample.motion;
  const int8_t direction = particles_[sample.particle].direction;
  const HintNode node{
      page_set, sample.missed.value_or(geometry_.PageAt(motion.zone, motion.position).value_or(0)),
      motion.zone, direction, rules_->interval().IsSteady()};
  Track& track = tracks_[sample.particle / stride_ % tracks_.size()];
  const bool is_known = track.particle == sample.particle && track.node.zone == node.zone;
  if (!is_known || !IsSame(track.node, node)) {
    if (!is_known) track = {sample.particle};
    if (is_known) {
      // The particle entered this interval in the page in which it left the last.
      const auto entered = track.node.Moved(catalog_, direction, track.node.page);
      if (!node.is_steady && entered && entered->page_set.time_steps == page_set.time_steps) {
        hints_.AddHint(std::exchange(track.node, *entered), *entered);
      }
      if (track.node.page_set.time_steps == page_set.time_steps && !IsSame(track.node, node)) {
        hints_.AddHint(track.node, node);
      }
    }
    track.node = node;
    track.is_predicted = false;
  }
  if (!motion.velocity) {
    hints_.Get(node, depth);
    if (!node.is_steady && !std::exchange(has_opened_steps_, true))
      OpenComingSteps(node, sample, depth);
    return;
  }
  const Vec3 velocity = direction * *motion.velocity;
  if (sample.age != track.age) {
    const double elapsed = sample.age - track.age;
    track.acceleration = elapsed > 0 ? (1 / elapsed) * (velocity - track.velocity) : Vec3{};
  }
  track.age = sample.age;
  track.velocity = velocity;
  if (std::exchange(track.is_predicted, true)) return;
  pager_.Prefetch(Predict(sample, track, depth));
  hints_.Get(node, depth);
}

// The first read of a time step waits for its indexes too. Before any velocity is known, one page
// of each coming step has those read.
void Prefetcher::OpenComingSteps(const HintNode& node, const ParticleSample& sample, int depth) {
  const Particle& particle = particles_[sample.particle];
  const double last_age = rules_->interval().until ? 0 : rules_->duration();
  std::vector<PrefetchRequest> requests;
  std::optional<HintNode> next = node;
  for (int distance = 1; distance <= 2 * depth; ++distance) {
    const double time = catalog_.times[next->page_set.time_steps[1]];
    next = next->Moved(catalog_, particle.direction, node.page);
    if (!next || particle.direction * (time - particle.release_time) >= last_age) break;
    next->AddRequests(Basis::kVelocity, std::min(distance, depth), requests);
  }
  pager_.Prefetch(std::move(requests));
}

// Follows the parabola that the particle is on, through pages and time steps.
std::vector<PrefetchRequest> Prefetcher::Predict(const ParticleSample& sample, const Track& track,
                                                 int depth) const {
  std::vector<PrefetchRequest> requests;
  const Particle& particle = particles_[sample.particle];
  std::optional<HintNode> node = track.node;
  const uint32_t zone = sample.motion.zone;
  Vec3 position = sample.motion.position;
  Vec3 velocity = track.velocity;
  double age = sample.age;
  const Interval& interval = rules_->interval();
  const double last_age = interval.until ? rules_->LastAge(particle) : rules_->duration();
  int distance = 0;
  for (int looks = 0; distance < depth && looks < 3 * kLooksPerPage * depth; ++looks) {
    const double stride = 1 / (kLooksPerPage * geometry_.PagesPerTime(zone, velocity));
    const double interval_left =
        node->is_steady ? kInfinity
                        : particle.direction * (catalog_.times[node->page_set.time_steps[1]] -
                                                particle.release_time) -
                              age;
    const double step = std::min(stride, std::max(interval_left, 0.0));
    position = position + step * (velocity + 0.5 * step * track.acceleration);
    velocity = velocity + step * track.acceleration;
    age += step;
    const std::optional<uint64_t> page = geometry_.PageAt(zone, position);
    if (!(age < last_age) || !page) break;

    const HintNode before = *node;
    node = before.Moved(catalog_, interval_left <= stride ? particle.direction : 0, *page);
    if (!node) break;
    if (!IsSame(*node, before)) node->AddRequests(Basis::kVelocity, ++distance, requests);
  }
  return requests;
}

}  // namespace sluice
