#include "Core/Tracing/Sampler.h"

#include "Core/Domain/PointSampler.h"

namespace sluice {
namespace {

// Consecutive points of a probe within one blocklet.
struct Run {
  const Probe* probe;
  Spot spot;
  int32_t begin;
  int32_t end;
};

Location LocationOf(const Probe& probe, int64_t point) {
  return probe.locations != nullptr ? probe.locations[point] : probe.particle->location;
}

// Points that are in no cell get NaN.
std::vector<Run> SplitByBlocklet(const Advector& advector, std::span<const Probe> probes,
                                 int width) {
  std::vector<Run> runs;
  for (const Probe& probe : probes) {
    std::fill_n(probe.samples, probe.points * width, kNaN);
    for (int32_t point = 0; point < probe.points; ++point) {
      const Location location = LocationOf(probe, point);
      if (!location.IsInCell()) continue;
      const Spot spot = SpotOf(advector.domain(), probe.positions[point], location);
      if (runs.empty() || runs.back().probe != &probe || runs.back().end != point ||
          runs.back().spot != spot) {
        runs.push_back({&probe, spot, point, 0});
      }
      runs.back().end = point + 1;
    }
    advector.job().Poll();
  }
  std::ranges::sort(runs, {}, &Run::spot);
  return runs;
}

// Calls use(runs of one blocklet, its pages) for every blocklet that has the site's array, on the
// job's threads.
template <class Use>
void AsPagesArrive(Job& job, Pager& pager, const Site& site, std::span<const Run> runs,
                   const Use& use) {
  using Room = WaitingRoom<std::span<const Run>>;
  Room room(pager, site);
  const ArrayInfo& array = pager.source().catalog().arrays[site.values.number];
  while (!runs.empty()) {
    const auto same = std::ranges::upper_bound(runs, runs[0].spot, {}, &Run::spot);
    if (array.IsIn(runs[0].spot.zone)) room.Add(runs[0].spot, {runs.begin(), same});
    runs = {same, runs.end()};
  }
  while (room.size() > 0) {
    const int64_t events = room.Update();
    std::vector<Room::Ready> ready;
    while (room.HasReady()) ready.push_back(room.Take());
    job.Poll();
    if (ready.empty()) pager.WaitForEvent(events, std::chrono::microseconds(200));
    job.team().ForEach(std::ssize(ready),
                       [&](int64_t at) { use(ready[at].item, *ready[at].pages); });
  }
}

}  // namespace

int SampleWidth(const Catalog& catalog, std::span<const uint32_t> arrays) {
  int width = 0;
  for (const uint32_t array : arrays) width += catalog.arrays[array].components;
  return width;
}

void SampleAlong(Advector& advector, const Interval& interval, std::span<const uint32_t> arrays,
                 std::span<const Probe> probes) {
  const Domain& domain = advector.domain();
  const int width = SampleWidth(domain.catalog(), arrays);
  const std::vector<Run> runs = SplitByBlocklet(advector, probes, width);
  int column = 0;
  for (const uint32_t array : arrays) {
    const auto use = [&](std::span<const Run> blocklet_runs, const PinnedPages& pages) {
      const PointSampler sampler(domain, array, blocklet_runs[0].spot, pages.AllFrames());
      for (const auto& [probe, spot, begin, end] : blocklet_runs) {
        for (int64_t point = begin; point < end; ++point) {
          const double elapsed = probe->ages[point] - interval.AgeAtStart(*probe->particle);
          const double later = interval.frozen_weight + elapsed * interval.WeightPerAge();
          sampler.Sample(probe->positions[point], LocationOf(*probe, point),
                         std::clamp(later, 0.0, 1.0), probe->samples + point * width + column);
        }
      }
    };
    UsingPager(advector.job(), advector.pager(), [&] {
      AsPagesArrive(advector.job(), advector.pager(), domain.SampleSite(array, interval.steps),
                    runs, use);
    });
    column += domain.catalog().arrays[array].components;
  }
}

}  // namespace sluice
