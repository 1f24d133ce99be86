#include "Core/Analyses/Poincare.h"

namespace sluice {
namespace {

// The share of a step at which the height above the plane rises through 0, if it does. The height
// is a parabola whose square term is `curve`, so a step may cross and come back.
std::optional<double> ShareAtCrossing(double before, double after, double curve) {
  const double slope = after - before - curve;
  const double square = slope * slope - 4 * curve * before;
  const bool turns = slope * (slope + 2 * curve) < 0;
  const bool returns =
      turns && square > 0 && (before < 0) == (after < 0) && (before < 0) == (curve < 0);
  if (!returns && !(before < 0 && after >= 0)) return std::nullopt;
  const double root = std::sqrt(std::max(square, 0.0));
  return std::clamp(slope < 0 ? (root - slope) / (2 * curve) : -2 * before / (slope + root), 0.0,
                    1.0);
}

}  // namespace

void PoincareSection::Options::Check() const {
  constexpr int64_t kMostCrossings = 100'000'000;
  if (!std::isfinite(Norm(origin))) throw Error("Origin must be finite.");
  if (!(Norm(normal) > 0 && Norm(normal) < kInfinity))
    throw Error("Normal must be finite, and not 0.");
  if (crossings < 1 || crossings > kMostCrossings)
    throw Error("Crossings is ", crossings, "; it must be from 1 to ", kMostCrossings, ".");
}

// A crossing is kept here, on its way to another rank, and in the output.
PoincareSection::PoincareSection(FlowField& field, std::vector<Seed> seeds,
                                 const Releases& releases, const TraceOptions& options,
                                 const Options& plane)
    : WatchedParticles(field, std::move(seeds), releases, options,
                       4 * int64_t{sizeof(Crossing)} * std::min<int64_t>(plane.crossings, 1000)),
      plane_(plane),
      found_(field.job().team().size()) {}

void PoincareSection::See(const StepRun& run) {
  Particle& particle = run.particle;
  const Vec3 normal = particle.direction * plane_.normal;
  for (int step = 0; step < run.steps && particle.points < plane_.crossings; ++step) {
    const Vec3 from = PointOf(run, step);
    const Vec3 to = PointOf(run, step + 1);
    const Vec3 origin = plane_.origin + PeriodsPast(from, plane_.origin);
    const Vec3 bend = BendOf(run, step);
    const std::optional<double> crossed =
        ShareAtCrossing(Dot(normal, from - origin), Dot(normal, to - origin), Dot(normal, bend));
    // A seed on the plane has not crossed it, on whichever side rounding has put it.
    if (!crossed || (run.first_step + step == 0 && *crossed < 1e-4)) continue;

    const double share = *crossed;
    const Vec3 point = from + share * (to - from - (1 - share) * bend) - (origin - plane_.origin);
    const double age = std::lerp(run.trail.ages[step], run.trail.ages[step + 1], share);
    // Only the coordinates along the plane are wrapped, so that all lie on the one that was asked
    // for.
    Vec3 wrapped = geometry().space().Wrapped(point);
    for (int axis = 0; axis < 3; ++axis)
      wrapped[axis] = normal[axis] != 0 ? point[axis] : wrapped[axis];
    found_[run.thread].push_back(
        {particle.id, particle.points++, wrapped, particle.direction * age});
  }
}

std::vector<PoincareSection::Crossing> PoincareSection::Crossings(Job& job) const {
  const int64_t last_id = seeded_.particles.empty() ? 0 : seeded_.particles.back().id;
  const int64_t per_rank = MaxOverRanks(job.ranks(), last_id) / job.ranks().size() + 1;
  Mail parcels;
  job.Together([&] {
    for (const std::vector<Crossing>& of_thread : found_) {
      for (const Crossing& crossing : of_thread)
        AppendValue(parcels[static_cast<int>(crossing.particle_id / per_rank)], crossing);
    }
  });
  parcels = Exchange(job.ranks(), std::move(parcels));
  std::vector<Crossing> crossings;
  job.Together([&] {
    for (auto& [sender, parcel] : parcels)
      std::ranges::copy(ToVector<Crossing>(std::exchange(parcel, {})),
                        std::back_inserter(crossings));
    std::ranges::sort(crossings, {},
                      [](const Crossing& one) { return std::pair(one.particle_id, one.number); });
  });
  return crossings;
}

}  // namespace sluice
