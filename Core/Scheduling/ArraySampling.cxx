#include "Core/Scheduling/ArraySampling.h"

namespace sluice {
namespace {

// Consecutive points of a probe within one page.
struct Run {
  const Probe* probe;
  PageRef ref;
  int32_t begin;
  int32_t end;
};

Location LocationOf(const Probe& probe, int64_t point) {
  return probe.locations != nullptr ? probe.locations[point] : probe.particle->location;
}

// Points that are in no cell get NaN.
std::vector<Run> SplitByPage(const FlowField& field, const PageSet& page_set,
                             std::span<const Probe> probes, int width) {
  std::vector<Run> runs;
  for (const Probe& probe : probes) {
    std::fill_n(probe.samples, probe.points * width, kNaN);
    for (int32_t point = 0; point < probe.points; ++point) {
      const Location location = LocationOf(probe, point);
      if (!location.IsInCell()) continue;
      const PageRef ref = field.geometry().PageOf(page_set, probe.positions[point], location);
      if (runs.empty() || runs.back().probe != &probe || runs.back().end != point ||
          runs.back().ref != ref) {
        runs.push_back({&probe, ref, point, 0});
      }
      runs.back().end = point + 1;
    }
    field.job().Poll();
  }
  std::ranges::sort(runs, {}, &Run::ref);
  return runs;
}

// Calls use(runs of one page, its pages) for every page that has the page set's array, on the
// job's threads.
template <class Use>
void AsPagesArrive(Job& job, Pager& pager, const PageSet& page_set, std::span<const Run> runs,
                   const Use& use) {
  using Room = WaitingRoom<std::span<const Run>>;
  Room room(pager, page_set);
  const ArrayInfo& array = pager.source().catalog().arrays[page_set.values.number];
  while (!runs.empty()) {
    const auto same = std::ranges::upper_bound(runs, runs[0].ref, {}, &Run::ref);
    if (array.IsIn(runs[0].ref.zone)) room.Add(runs[0].ref, {runs.begin(), same});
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
  for (const uint32_t array : arrays) width += catalog.AtOneLevel(catalog.arrays[array]).components;
  return width;
}

void SampleAlong(const FlowField& field, const Interval& interval, std::span<const Probe> probes,
                 int spare) {
  const Geometry& geometry = field.geometry();
  const int width = SampleWidth(field.catalog(), field.arrays().samples) + spare;
  std::vector<Run> runs;
  int column = 0;
  for (const uint32_t array : field.arrays().samples) {
    const PageSet page_set = geometry.SamplePages(array, interval.time_steps);
    if (column == 0) runs = SplitByPage(field, page_set, probes, width);
    const auto use = [&](std::span<const Run> runs_in_page, const PinnedPages& pages) {
      const Frames frames = pages.AllFrames();
      for (const auto& [probe, page, begin, end] : runs_in_page) {
        for (int64_t point = begin; point < end; ++point) {
          const double elapsed = probe->ages[point] - interval.AgeAtStart(*probe->particle);
          const double later = interval.frozen_weight + elapsed * interval.WeightPerAge();
          geometry.Sample(
              page_set, page, frames,
              {probe->positions[point], LocationOf(*probe, point), std::clamp(later, 0.0, 1.0)},
              probe->samples + point * width + column);
        }
      }
    };
    AsPagesArrive(field.job(), field.pager(), page_set, runs, use);
    column += SampleWidth(field.catalog(), {&array, 1});
  }
}

}  // namespace sluice
