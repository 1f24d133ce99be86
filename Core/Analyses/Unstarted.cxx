#include "Core/Analyses/Unstarted.h"

namespace sluice {
namespace {

std::string DescribeBounds(const Bounds& bounds) {
  return Text("x ", bounds.low[0], " to ", bounds.high[0], ", y ", bounds.low[1], " to ",
              bounds.high[1], ", z ", bounds.low[2], " to ", bounds.high[2]);
}

}  // namespace

void SeedTally::Add(const Particle& particle, const Vec3& place) {
  const bool is_masked = particle.age == 0 && particle.location.zone == Location::kMasked;
  ++(particle.reason == StopReason::kSeedOutside ? outside_ : is_masked ? masked_ : started_);
  bounds_.Include(place);
}

void SeedTally::WarnIfNoneStarted(FlowField& field, std::string_view property) const {
  const SeedTally all =
      ReduceValue(field.job().ranks(), *this, [](SeedTally& sum, const SeedTally& theirs) {
        sum.bounds_.Include(theirs.bounds_);
        sum.outside_ += theirs.outside_;
        sum.masked_ += theirs.masked_;
        sum.started_ += theirs.started_;
      });
  if (all.started_ > 0 || all.outside_ + all.masked_ == 0) return;
  const Bounds grid = field.MeasureBoundsInWorld();
  field.job().Warn(Text(property, ": no seed starts. ", all.outside_, " are outside the grid, and ",
                        all.masked_, " are where it has no data. The seeds' bounds are ",
                        DescribeBounds(all.bounds_), "; the grid's are ", DescribeBounds(grid),
                        "."));
}

void WarnIfNoneStarted(FlowField& field, std::span<const Particle> particles) {
  SeedTally tally;
  for (const Particle& particle : particles) tally.Add(particle, field.PlaceOf(particle));
  tally.WarnIfNoneStarted(field, "SeedSource");
}

}  // namespace sluice
