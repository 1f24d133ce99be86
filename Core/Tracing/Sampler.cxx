#include "Core/Tracing/Sampler.h"

#include "Core/Grid/Interpolation.h"

namespace sluice {
namespace {

// Consecutive points of a probe within one blocklet.
struct Run {
  const Probe* probe;
  uint64_t blocklet;
  int32_t begin;
  int32_t end;
};

class ArraySampler {
 public:
  ArraySampler(const Advector& advector, const Interval& interval, uint32_t array, int column,
               int width)
      : lattice_(advector.lattice()),
        interval_(interval),
        tiling_(advector.pager().source().catalog().tiling()),
        array_(advector.pager().source().catalog().arrays[array]),
        column_(column),
        width_(width) {}

  template <class T>
  void Sample(const Run& run, const PinnedPages& pages) const {
    const Box box = tiling_.Page(array_.centering, run.blocklet);
    const BoxView first{pages.Frame(0), box, array_.components};
    const BoxView second{pages.Frame(1), box, array_.components};
    const Probe& probe = *run.probe;
    for (int64_t point = run.begin; point < run.end; ++point) {
      Index3 cell{};
      Vec3 weights{};
      for (int axis = 0; axis < 3; ++axis) {
        const AxisPlace place = lattice_.axis(axis).Locate(probe.positions[point][axis]);
        cell[axis] = place.cell;
        if (array_.centering == Centering::kPoints)
          weights[axis] = std::clamp(place.weight, 0.0, 1.0);
      }
      const double elapsed = probe.ages[point] - interval_.AgeAtStart(*probe.particle);
      const double later = interval_.frozen_weight + elapsed * interval_.WeightPerAge();
      double* out = probe.samples + point * width_ + column_;
      for (int component = 0; component < array_.components; ++component) {
        out[component] = first.Interpolate<T>(cell, weights, component);
        if (!interval_.IsBlended()) continue;
        out[component] = Blend(out[component], second.Interpolate<T>(cell, weights, component),
                               std::clamp(later, 0.0, 1.0));
      }
    }
  }

 private:
  const Lattice& lattice_;
  const Interval& interval_;
  Tiling tiling_;
  const ArrayInfo& array_;
  int column_;
  int width_;
};

std::vector<Run> SplitByBlocklet(const Advector& advector, std::span<const Probe> probes) {
  const Tiling tiling = advector.pager().source().catalog().tiling();
  std::vector<Run> runs;
  for (const Probe& probe : probes) {
    for (int32_t point = 0; point < probe.points; ++point) {
      const uint64_t blocklet = tiling.OwnerOf(advector.lattice().CellOf(probe.positions[point]));
      if (point == 0 || runs.back().blocklet != blocklet)
        runs.push_back({&probe, blocklet, point, 0});
      runs.back().end = point + 1;
    }
    advector.job().Poll();
  }
  std::ranges::sort(runs, {}, &Run::blocklet);
  return runs;
}

// Calls use(runs of one blocklet, its pages) for every blocklet, on the job's threads.
template <class Use>
void AsPagesArrive(Job& job, Pager& pager, const Site& site, std::span<const Run> runs,
                   const Use& use) {
  using Room = WaitingRoom<std::span<const Run>>;
  Room room(pager, site);
  while (!runs.empty()) {
    const auto same = std::ranges::upper_bound(runs, runs[0].blocklet, {}, &Run::blocklet);
    room.Add(runs[0].blocklet, {runs.begin(), same});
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
  Pager& pager = advector.pager();
  const Catalog& catalog = pager.source().catalog();
  const std::vector<Run> runs = SplitByBlocklet(advector, probes);
  int column = 0;
  for (const uint32_t array : arrays) {
    const ArraySampler sampler(advector, interval, array, column, SampleWidth(catalog, arrays));
    const auto use = [&](std::span<const Run> blocklet_runs, const PinnedPages& pages) {
      WithScalarType(catalog.arrays[array].type, [&]<class T>(T) {
        for (const Run& run : blocklet_runs) sampler.Sample<T>(run, pages);
      });
    };
    UsingPager(advector.job(), pager, [&] {
      AsPagesArrive(advector.job(), pager, interval.SiteOf(array, PageForm::kPacked), runs, use);
    });
    column += catalog.arrays[array].components;
  }
}

}  // namespace sluice
