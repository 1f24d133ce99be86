#include "Core/Analyses/FlowMap.h"

#include <bit>
#include <numeric>

namespace sluice {
namespace {

constexpr int64_t kBatchParticles = 1 << 16;
constexpr int kMaxBucketBits = 18;

}  // namespace

FlowMap::FlowMap(const FlowField& field, std::vector<Vec3> starts, double start_time, int direction,
                 const TraceOptions& options)
    : options_(options),
      model_{
          .release_time = start_time, .location = {0}, .direction = static_cast<int8_t>(direction)},
      positions_(std::move(starts)) {
  const size_t size = positions_.size();
  reasons_.reserve(size);
  for (Vec3& position : positions_) {
    const Particle particle = field.advector().Release(position, start_time, direction);
    position = particle.position;
    reasons_.push_back(particle.reason);
  }
  if (options.integrator == Integrator::kRk45) step_limits_.assign(size, kInfinity);
  if (field.domain().mesh() != nullptr || field.domain().heights()) locations_.resize(size);
  if (options.max_steps > 0) steps_.resize(size);
}

void FlowMap::Advance(FlowField& field, std::span<const Interval> intervals) {
  Job& job = field.job();
  std::vector<Particle> batch;
  for (const Interval& interval : intervals) {
    if (!AnyRank(job.ranks(), std::ranges::find(reasons_, StopReason::kNone) != reasons_.end()))
      break;
    const double reached = std::min(model_.age / options_.duration, 1.0);
    const double span = std::min(interval.AgeAtEnd(model_) / options_.duration, 1.0) - reached;
    field.Visit(
        interval,
        [&] {
          Cross(field.advector(), interval, batch, [&](double from, double to) {
            job.BeginStage(reached + from * span, reached + to * span);
          });
        },
        field.advector().store_ranks() > 0);
  }
}

void FlowMap::Cross(Advector& advector, const Interval& interval, std::vector<Particle>& batch,
                    const std::function<void(double, double)>& begin_stage) {
  const std::vector<uint32_t> order = MovingInMortonOrder(advector);
  const auto count = static_cast<double>(order.size());
  for (int64_t first = 0; first < std::ssize(order); first += kBatchParticles) {
    const auto members =
        std::span(order).subspan(first, std::min(kBatchParticles, std::ssize(order) - first));
    begin_stage(static_cast<double>(first) / count,
                static_cast<double>(first + std::ssize(members)) / count);
    if (batch.size() < members.size()) batch.resize(members.size());
    const auto particles = std::span(batch).first(members.size());
    advector.job().team().ForEachSmall(std::ssize(members),
                                       [&](int64_t at) { Expand(members[at], particles[at]); });
    if (members.size() == order.size()) {
      advector.Cross(interval, options_, particles, nullptr);
    } else {
      advector.CrossInOrder(interval, options_, particles);
    }
    advector.job().team().ForEachSmall(std::ssize(members),
                                       [&](int64_t at) { Keep(members[at], particles[at]); });
  }
  model_.age = interval.AgeAtEnd(model_);
}

void FlowMap::Expand(uint32_t at, Particle& particle) const {
  particle = model_;
  particle.position = positions_[at];
  if (!step_limits_.empty()) particle.step_limit = step_limits_[at];
  if (!steps_.empty()) particle.steps = steps_[at];
  if (!locations_.empty()) particle.location = locations_[at];
}

void FlowMap::Keep(uint32_t at, const Particle& particle) {
  positions_[at] = particle.position;
  reasons_[at] = particle.reason;
  if (!step_limits_.empty()) step_limits_[at] = particle.step_limit;
  if (!steps_.empty()) steps_[at] = particle.steps;
  if (!locations_.empty()) locations_[at] = particle.location;
}

// A counting sort on the leading bits of each particle's blocklet.
std::vector<uint32_t> FlowMap::MovingInMortonOrder(const Advector& advector) const {
  const Domain& domain = advector.domain();
  const uint64_t last = domain.LastOrder();
  const int shift = std::max(0, static_cast<int>(std::bit_width(last)) - kMaxBucketBits);
  const auto stopped = static_cast<uint32_t>((last >> shift) + 1);
  const int64_t size = std::ssize(positions_);
  std::vector<uint32_t> buckets(size);
  advector.job().team().ForEachSmall(size, [&](int64_t at) {
    buckets[at] =
        reasons_[at] != StopReason::kNone ? stopped : domain.OrderOf(positions_[at]) >> shift;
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

}  // namespace sluice
