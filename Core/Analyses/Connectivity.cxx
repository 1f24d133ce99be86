#include "Core/Analyses/Connectivity.h"

#include <unordered_map>

#include "Core/Base/ExactSum.h"

namespace sluice {
namespace {

// Only a fixed StepSize that is far too long goes round more often.
constexpr double kMostPeriodsOfStep = 8;

// A particle's entry into a region. An age below 0 instead marks the region of its seed.
struct RegionEntry {
  int64_t id;
  int64_t region;
  double age;
};

struct LinkSum {
  int from = 0;
  int to = 0;
  int64_t count = 0;
  ExactSum time;
};
using LinkSums = std::map<std::pair<int, int>, LinkSum>;

void KeepEarliest(std::map<std::pair<int64_t, int>, double>& entries, int64_t id, int region,
                  double age) {
  double& earliest = entries.try_emplace({id, region}, age).first->second;
  earliest = std::min(earliest, age);
}

LinkSums SumLinks(const Mail& reports) {
  std::unordered_map<int64_t, int> origins;
  std::map<std::pair<int64_t, int>, double> entries;
  for (const auto& [sender, report] : reports) {
    for (const auto& [id, region, age] : ToVector<RegionEntry>(report)) {
      if (age < 0) origins[id] = static_cast<int>(region);
      if (age >= 0) KeepEarliest(entries, id, static_cast<int>(region), age);
    }
  }
  LinkSums sums;
  for (const auto& [entry, age] : entries) {
    const auto origin = origins.find(entry.first);
    const int from = origin != origins.end() ? origin->second : -1;
    LinkSum& sum =
        sums.try_emplace({from, entry.second}, LinkSum{from, entry.second}).first->second;
    ++sum.count;
    sum.time.Add(age);
  }
  return sums;
}

}  // namespace

Connectivity::Connectivity(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                           const TraceOptions& options, std::span<const FacetBlock> blocks)
    : WatchedParticles(field, std::move(seeds), releases, options, 256),
      entries_(field.job().team().size()) {
  field.job().Together([&] {
    std::vector<Bounds> boxes;
    for (const FacetBlock& block : blocks) {
      const Region& region = regions_.emplace_back(block, std::ssize(regions_));
      names_.push_back(block.name);
      boxes.push_back(region.bounds());
      if (!block.facets.empty()) centres_.Include(region.centre());
    }
    if (centres_.low[0] == kInfinity) throw Error("Regions has no cells.");
    tree_ = BoxTree(boxes);
  });
}

template <class Visit>
void Connectivity::ForEachNear(const Bounds& box, const Visit& visit) const {
  const Vec3& period = geometry().space().period;
  const Vec3 nearest = PeriodsPast(box.low, centres_.Centre());
  Box images{{}, {1, 1, 1}};
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] == 0) continue;
    const double spanned = std::min(box.Size()[axis] / period[axis], kMostPeriodsOfStep);
    images.begin[axis] = -1;
    images.end[axis] = 2 + static_cast<int64_t>(std::ceil(spanned));
  }
  ForEachIndex(images, [&](const Index3& turns) {
    Vec3 periods = nearest;
    for (int axis = 0; axis < 3; ++axis)
      periods[axis] += static_cast<double>(turns[axis]) * period[axis];
    tree_.ForEachTouching({box.low - periods, box.high - periods},
                          [&](uint32_t region) { visit(static_cast<int>(region), periods); });
  });
}

// A run may go round a period many times, and is then looked at in parts that do not.
void Connectivity::See(const StepRun& run) {
  const Vec3& period = geometry().space().period;
  Bounds box;
  int first = 0;
  for (int at = 0; at <= run.steps; ++at) {
    box.Include(PointOf(run, at));
    const auto spans = [&](int axis) {
      return period[axis] > 0 && box.Size()[axis] > period[axis];
    };
    if (at < run.steps && !spans(0) && !spans(1) && !spans(2)) continue;
    SeeSteps(run, std::exchange(first, at), at, box);
    box = {PointOf(run, at), PointOf(run, at)};
  }
}

void Connectivity::SeeSteps(const StepRun& run, int first, int end, const Bounds& box) {
  Entries& entries = entries_[run.thread];
  const std::array<double, Trails::kCapacity>& ages = run.trail.ages;
  ForEachNear(box, [&](int region, const Vec3& periods) {
    const auto known = entries.find({run.particle.id, region});
    if (known != entries.end() && known->second <= ages[first]) return;
    for (int step = first; step < end; ++step) {
      const std::optional<double> share =
          regions_[region].EntryOf(PointOf(run, step) - periods, PointOf(run, step + 1) - periods);
      if (share)
        return KeepEarliest(entries, run.particle.id, region,
                            ages[step] + TimingOf(run, step).TimeFor(*share));
    }
  });
}

Mail Connectivity::Reports(int ranks) const {
  Mail reports;
  for (const Entries& entries : entries_) {
    for (const auto& [entry, age] : entries)
      AppendValue(reports[static_cast<int>(entry.first % ranks)],
                  RegionEntry{entry.first, entry.second, age});
  }
  for (int64_t at = 0; at < std::ssize(seeded_.particles); ++at) {
    const Particle& particle = seeded_.particles[at];
    if (particle.age == 0) continue;
    const Vec3& seed = seeded_.SeedOf(at).point;
    std::vector<int> around;
    ForEachNear({seed, seed}, [&](int region, const Vec3& periods) {
      if (regions_[region].Has(seed - periods)) around.push_back(region);
    });
    for (const int region : around) {
      const double age = region == std::ranges::min(around) ? -1 : 0;
      AppendValue(reports[static_cast<int>(particle.id % ranks)],
                  RegionEntry{particle.id, region, age});
    }
  }
  return reports;
}

std::vector<Connectivity::Link> Connectivity::Links(Job& job) const {
  Mail parcels;
  job.Together([&] { parcels = Reports(job.ranks().size()); });
  parcels = Exchange(job.ranks(), std::move(parcels));
  Bytes mine;
  job.Together([&] {
    for (const auto& [ends, sum] : SumLinks(parcels)) AppendValue(mine, sum);
  });
  LinkSums sums;
  for (const Bytes& theirs : Gather(job.ranks(), std::move(mine))) {
    for (const LinkSum& part : ToVector<LinkSum>(theirs)) {
      LinkSum& sum = sums[{part.from, part.to}];
      sum.count += part.count;
      sum.time.Add(part.time);
    }
  }
  std::vector<Link> links;
  for (const auto& [ends, sum] : sums)
    links.push_back(
        {ends.first, ends.second, sum.count, sum.time.value() / static_cast<double>(sum.count)});
  return links;
}

}  // namespace sluice
