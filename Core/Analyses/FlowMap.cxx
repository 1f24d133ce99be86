#include "Core/Analyses/FlowMap.h"

#include <bit>
#include <numeric>

namespace sluice {
namespace {

constexpr int64_t kBatchParticles = 1 << 16;
constexpr int kMaxBucketBits = 18;

// All that particles with one release time and one age need to remember between intervals.
class Crowd {
 public:
  Crowd(FlowField& field, std::vector<Vec3> starts, double start_time, int direction,
        const TraceOptions& options)
      : advector_(field.advector()),
        domain_(field.domain()),
        options_(options),
        model_{.release_time = start_time,
               .location = {0},
               .direction = static_cast<int8_t>(direction)},
        map_{std::move(starts), {}} {
    map_.reasons.reserve(map_.positions.size());
    for (Vec3& position : map_.positions) {
      const Particle particle = advector_.Release(position, start_time, direction);
      position = particle.position;
      map_.reasons.push_back(particle.reason);
    }
    if (options.integrator == Integrator::kRk45) step_limits_.assign(Size(), kInfinity);
    if (domain_.mesh() != nullptr || domain_.heights()) locations_.resize(Size());
    if (options.max_steps > 0) steps_.resize(Size());
  }

  [[nodiscard]] bool AnyMoving() const {
    return std::ranges::find(map_.reasons, StopReason::kNone) != map_.reasons.end();
  }

  // `begin_stage` is told which part of the interval's work comes next.
  void Cross(const Interval& interval, const std::function<void(double, double)>& begin_stage) {
    const std::vector<uint32_t> order = MovingInMortonOrder();
    const auto count = static_cast<double>(order.size());
    for (int64_t first = 0; first < std::ssize(order); first += kBatchParticles) {
      const auto members =
          std::span(order).subspan(first, std::min(kBatchParticles, std::ssize(order) - first));
      begin_stage(static_cast<double>(first) / count,
                  static_cast<double>(first + std::ssize(members)) / count);
      batch_.resize(members.size());
      for (size_t at = 0; at < members.size(); ++at) batch_[at] = Expand(members[at]);
      if (members.size() == order.size()) {
        advector_.Cross(interval, options_, batch_, nullptr);
      } else {
        advector_.CrossInOrder(interval, options_, batch_);
      }
      for (size_t at = 0; at < members.size(); ++at) Keep(members[at], batch_[at]);
    }
    model_.age = interval.AgeAtEnd(model_);
  }

  FlowMap Finish() && {
    for (size_t at = 0; at < Size(); ++at) {
      map_.positions[at] =
          advector_.PlaceOf({.position = map_.positions[at], .reason = map_.reasons[at]});
    }
    return std::move(map_);
  }

 private:
  [[nodiscard]] size_t Size() const { return map_.positions.size(); }

  [[nodiscard]] Particle Expand(uint32_t at) const {
    Particle particle = model_;
    particle.position = map_.positions[at];
    if (!step_limits_.empty()) particle.step_limit = step_limits_[at];
    if (!steps_.empty()) particle.steps = steps_[at];
    if (!locations_.empty()) particle.location = locations_[at];
    return particle;
  }

  void Keep(uint32_t at, const Particle& particle) {
    map_.positions[at] = particle.position;
    map_.reasons[at] = particle.reason;
    if (!step_limits_.empty()) step_limits_[at] = particle.step_limit;
    if (!steps_.empty()) steps_[at] = particle.steps;
    if (!locations_.empty()) locations_[at] = particle.location;
  }

  // A counting sort on the leading bits of each particle's blocklet.
  [[nodiscard]] std::vector<uint32_t> MovingInMortonOrder() const {
    const uint64_t last = domain_.LastOrder();
    const int shift = std::max(0, static_cast<int>(std::bit_width(last)) - kMaxBucketBits);
    const auto stopped = static_cast<uint32_t>((last >> shift) + 1);

    std::vector<uint32_t> buckets(Size());
    const auto size = static_cast<int64_t>(Size());
    advector_.job().team().ForEach(
        (size + kBatchParticles - 1) / kBatchParticles, [&](int64_t part) {
          for (int64_t at = part * kBatchParticles;
               at < std::min((part + 1) * kBatchParticles, size); ++at) {
            buckets[at] = map_.reasons[at] != StopReason::kNone
                              ? stopped
                              : domain_.OrderOf(map_.positions[at]) >> shift;
          }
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

  Advector& advector_;
  const Domain& domain_;
  TraceOptions options_;
  Particle model_;
  FlowMap map_;  // Its positions are in the grid's frame until the end.
  std::vector<double> step_limits_;
  std::vector<int64_t> steps_;
  std::vector<Location> locations_;
  std::vector<Particle> batch_;
};

}  // namespace

FlowMap ComputeFlowMap(FlowField& field, std::vector<Vec3> starts, double start_time, int direction,
                       const TraceOptions& options) {
  Job& job = field.job();
  std::optional<Crowd> crowd;
  job.Together([&] { crowd.emplace(field, std::move(starts), start_time, direction, options); });
  double reached = 0;
  for (const Interval& interval : IntervalsFrom(field.catalog().times, start_time, direction)) {
    if (!AnyRank(job.ranks(), crowd->AnyMoving())) break;
    const double span =
        std::min(std::abs(interval.to - start_time) / options.duration, 1.0) - reached;
    field.Visit(interval, [&] {
      crowd->Cross(interval, [&](double from, double to) {
        job.BeginStage(reached + from * span, reached + to * span);
      });
    });
    reached += span;
  }
  return std::move(*crowd).Finish();
}

}  // namespace sluice
