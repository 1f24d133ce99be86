#include "Core/Tracing/Scout.h"

namespace sluice {
namespace {

constexpr int64_t kMaxWatched = 1024;
constexpr int kDepthForSlowSources = 8;
constexpr double kSecondsWatchedAfterARead = 0.02;
// A predicted path is looked at this often within a blocklet.
constexpr double kLooksPerBlocklet = 8;

bool IsSame(const Place& a, const Place& b) {
  return a.blocklet == b.blocklet && a.zone == b.zone && a.site.steps == b.site.steps;
}

uint64_t BlockletAt(const Tiling& tiling, const Vec3& position) {
  return tiling.OwnerOf({static_cast<int64_t>(position[0]), static_cast<int64_t>(position[1]),
                         static_cast<int64_t>(position[2])});
}

}  // namespace

Scout::Scout(Pager& pager, HintedPages& hints, const Domain& domain, int depth)
    : pager_(pager),
      hints_(hints),
      domain_(domain),
      catalog_(pager.source().catalog()),
      depth_(depth),
      seen_pages_(pager.pages_read()) {}

void Scout::Begin(const StepRules& rules, std::span<const Particle> particles, int64_t moving) {
  rules_ = &rules;
  particles_ = particles;
  // An odd stride does not fall in step with directions, or with most counts of seeds.
  stride_ = moving <= kMaxWatched ? 1 : (moving / kMaxWatched + 1) | 1;
  pager_.ExpectWishesFor(moving / stride_);
}

bool Scout::IsWatching() {
  if (Depth() == 0) return false;
  const double now = clock_.Seconds();
  if (const int64_t read = pager_.pages_read(); read != seen_pages_) {
    seen_pages_ = read;
    watch_until_ = now + kSecondsWatchedAfterARead;
  }
  return now < watch_until_;
}

void Scout::See(std::span<const Sighting> sightings) {
  const std::lock_guard lock(mutex_);
  tracks_.resize(4 * kMaxWatched);
  for (const Sighting& sighting : sightings) Follow(sighting, Depth());
}

int Scout::Depth() const {
  return depth_ >= 0 ? depth_ : pager_.IsSlow() ? kDepthForSlowSources : 0;
}

void Scout::Follow(const Sighting& sighting, int depth) {
  const Site& site = rules_->setup().site;
  const int8_t direction = particles_[sighting.particle].direction;
  const Place place{
      site, sighting.missed.value_or(BlockletAt(domain_.tiling(sighting.zone), sighting.position)),
      sighting.zone, direction, rules_->interval().IsSteady()};
  Track& track = tracks_[sighting.particle / stride_ % tracks_.size()];
  const bool is_known = track.particle == sighting.particle && track.place.zone == place.zone;
  if (!is_known || !IsSame(track.place, place)) {
    if (!is_known) track = {sighting.particle};
    if (is_known) {
      // It came into this interval where it left the last.
      const auto entered = track.place.Moved(catalog_, direction, track.place.blocklet);
      if (!place.is_steady && entered && entered->site.steps == site.steps) {
        hints_.AddHint(std::exchange(track.place, *entered), *entered);
      }
      if (track.place.site.steps == site.steps && !IsSame(track.place, place)) {
        hints_.AddHint(track.place, place);
      }
    }
    track.place = place;
    track.is_predicted = false;
  }
  if (!sighting.velocity) {
    hints_.Get(place, depth);
    return;
  }
  const Vec3 velocity = direction * *sighting.velocity;
  if (sighting.age != track.age) {
    const double elapsed = sighting.age - track.age;
    track.acceleration = elapsed > 0 ? (1 / elapsed) * (velocity - track.velocity) : Vec3{};
  }
  track.age = sighting.age;
  track.velocity = velocity;
  if (std::exchange(track.is_predicted, true)) return;
  pager_.Prefetch(Predict(sighting, track, depth));
  hints_.Get(place, depth);
}

// Follows the parabola that the particle is on, through blocklets and stored times.
std::vector<Wish> Scout::Predict(const Sighting& sighting, const Track& track, int depth) const {
  std::vector<Wish> wishes;
  const Tiling& tiling = domain_.tiling(sighting.zone);
  const Index3 cells = tiling.Samples(Centering::kCells, tiling.Blocklets()).end;
  const Particle& particle = particles_[sighting.particle];
  std::optional<Place> place = track.place;
  Vec3 position = sighting.position;
  Vec3 velocity = track.velocity;
  double age = sighting.age;
  const Interval& interval = rules_->interval();
  const double last_age = interval.until ? rules_->LastAge(particle) : rules_->duration();
  int distance = 0;
  for (int looks = 0; distance < depth && looks < 3 * kLooksPerBlocklet * depth; ++looks) {
    double blocklets_per_time = 0;
    for (int axis = 0; axis < 3; ++axis) {
      blocklets_per_time = std::max(
          blocklets_per_time, std::abs(velocity[axis]) / static_cast<double>(tiling.cells()[axis]));
    }
    const double stride = 1 / (kLooksPerBlocklet * blocklets_per_time);
    const double interval_left =
        place->is_steady
            ? kInfinity
            : particle.direction * (catalog_.times[place->site.steps[1]] - particle.release_time) -
                  age;
    const double step = std::min(stride, std::max(interval_left, 0.0));
    position = position + step * (velocity + 0.5 * step * track.acceleration);
    velocity = velocity + step * track.acceleration;
    age += step;
    const auto is_inside = [&](int axis) {
      return position[axis] >= 0 && position[axis] <= static_cast<double>(cells[axis]);
    };
    if (!(age < last_age && is_inside(0) && is_inside(1) && is_inside(2))) break;

    const Place before = *place;
    place = before.Moved(catalog_, interval_left <= stride ? particle.direction : 0,
                         BlockletAt(tiling, position));
    if (!place) break;
    if (!IsSame(*place, before)) place->AddWishes(Basis::kVelocity, ++distance, wishes);
  }
  return wishes;
}

}  // namespace sluice
