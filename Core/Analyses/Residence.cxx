#include "Core/Analyses/Residence.h"

#include "Core/Analyses/FtlePlan.h"
#include "Core/Base/Memory.h"

namespace sluice {
namespace {

// In cells: a particle on the image's edge is inside it.
constexpr double kEdgeSlack = 1e-6;

// The field's place, grown by the cell that closes a period and the water above a sea's top level.
FieldPlace PlaceOfParticles(FlowField& field, const Index3& counts) {
  FieldPlace place = PlaceOfField(field, counts);
  const Space& space = field.geometry().space();
  for (int axis = 0; axis < 3; ++axis) {
    if (space.period[axis] > 0 && place.bounds.Size()[axis] > 0.75 * space.period[axis])
      place.bounds.high[axis] = place.bounds.low[axis] + space.period[axis];
  }
  if (space.sea && !place.is_flat[2]) place.bounds.high[2] = space.sea->height;
  return place;
}

struct CellSum {
  int64_t cell;  // In the receiver's box.
  ExactSum sum;
};

}  // namespace

Residence::Residence(FlowField& field, std::vector<Seed> seeds, const Releases& releases,
                     const TraceOptions& options, const Index3& counts,
                     const std::optional<Bounds>& bounds)
    : WatchedParticles(field, std::move(seeds), releases, options, 0) {
  const FieldPlace place = PlaceOfParticles(field, counts);
  image_ = SampleGrid(counts, bounds, place);
  for (int axis = 0; axis < 3; ++axis) {
    cells_.end[axis] = std::max<int64_t>(counts[axis] - 1, 1);
    const Vec3 along = Transposed(image_.direction)[axis];
    const double thickness = bounds && !place.is_flat[axis] ? bounds->Size()[axis] : 0;
    const bool is_flat = counts[axis] == 1;
    to_cells_[axis] = (!is_flat        ? 1 / image_.spacing[axis]
                       : thickness > 0 ? 1 / thickness
                                       : 0) *
                      along;
    counted_.low[axis] = (is_flat ? -0.5 : 0) - kEdgeSlack;
    counted_.high[axis] = (is_flat ? 0.5 : static_cast<double>(cells_.end[axis])) + kEdgeSlack;
  }
  // A surface that moves may rise above where it was measured.
  if (!bounds && geometry().space().is_sea) counted_.high[2] = kInfinity;
  centre_ =
      0.5 * (image_.PointAt({}) + image_.PointAt({counts[0] - 1, counts[1] - 1, counts[2] - 1}));
  field.job().Together([&] {
    // The sums, their copies on the way to other ranks, and the output.
    constexpr int64_t kBytesPerCell = 128;
    if (cells_.Count() > FreeMemoryBytes() / kBytesPerCell) {
      throw Error("SampleDimensions asks for ", cells_.Count(),
                  " cells, more than fit in this process's memory.");
    }
    sums_.resize(cells_.Count());
  });
}

Vec3 Residence::PlaceOf(const Vec3& point) const {
  return Multiply(to_cells_, point - image_.origin);
}

void Residence::See(const StepRun& run) {
  const bool wraps = geometry().space().Wraps();
  for (int step = 0; step < run.steps; ++step) {
    const Vec3 from = PointOf(run, step);
    const Vec3 to = PointOf(run, step + 1);
    const StepTiming timing = TimingOf(run, step);
    const std::array<Vec3, 2> past{wraps ? PeriodsPast(from, centre_) : Vec3{},
                                   wraps ? PeriodsPast(to, centre_) : Vec3{}};
    // Between two seams, a step is in a copy of the image that has neither of its ends.
    Box copies;
    for (int axis = 0; axis < 3; ++axis) copies.end[axis] = past[0][axis] == past[1][axis] ? 1 : 2;
    ForEachIndex(copies, [&](const Index3& end) {
      const Vec3 periods{past[end[0]][0], past[end[1]][1], past[end[2]][2]};
      Deposit(PlaceOf(from - periods), PlaceOf(to - periods), timing);
    });
  }
}

void Residence::Deposit(const Vec3& from, const Vec3& to, const StepTiming& timing) {
  const Vec3 way = to - from;
  double done = 0;
  double last = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::minmax(from[axis], to[axis]);
    if (low >= counted_.low[axis] && high <= counted_.high[axis]) continue;
    if (!(high > counted_.low[axis] && low < counted_.high[axis])) return;
    // It is cut at the edge itself, or a step across a period's seam would count twice beside it.
    const double at_low = (counted_.low[axis] + kEdgeSlack - from[axis]) / way[axis];
    const double at_high = (counted_.high[axis] - kEdgeSlack - from[axis]) / way[axis];
    done = std::max(done, std::min(at_low, at_high));
    last = std::min(last, std::max(at_low, at_high));
  }
  Index3 cell{};
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = static_cast<int64_t>(
        std::clamp(from[axis] + done * way[axis], 0.0, static_cast<double>(cells_.end[axis] - 1)));
  }
  while (done < last) {
    double next = last;
    int crossed = -1;
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t face = cell[axis] + (way[axis] > 0 ? 1 : 0);
      if (way[axis] == 0 || face == 0 || face == cells_.end[axis]) continue;
      const double there = (static_cast<double>(face) - from[axis]) / way[axis];
      if (there < next) std::tie(next, crossed) = std::pair(there, axis);
    }
    if (next > done) sums_[cells_.OffsetOf(cell)].Add(timing.TimeFor(next) - timing.TimeFor(done));
    done = std::max(done, next);
    if (crossed >= 0) cell[crossed] += way[crossed] > 0 ? 1 : -1;
  }
}

// In true lengths; or an area, if the image is flat. A pressure counts as it is.
double Residence::VolumeOf(const Index3& cell) const {
  const Space& space = geometry().space();
  Vec3 centre = image_.PointAt(cell);
  std::array<Vec3, 3> edges{};
  for (int axis = 0; axis < 3; ++axis) {
    if (!image_.IsFlat(axis))
      edges[axis] = image_.spacing[axis] * Transposed(image_.direction)[axis];
    centre = centre + 0.5 * edges[axis];
  }
  double volume = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (image_.IsFlat(axis)) continue;
    Vec3 edge = edges[axis];
    if (space.is_globe) {
      edge = Scaled(
          edge, {space.length_per_degree * CosOfLatitude(centre[1]), space.length_per_degree, 1});
    }
    volume *= Norm(axis == 2 && space.length_per_z == 0 ? edge : space.OnGround(centre, edge));
  }
  return volume;
}

Residence::Cells Residence::CellsIn(Job& job, const Box& part) const {
  const std::vector<Box> parts = AllGatherValue(job.ranks(), part);
  Mail parcels;
  job.Together([&] {
    for (int rank = 0; rank < std::ssize(parts); ++rank) {
      ForEachIndex(parts[rank], [&](const Index3& cell) {
        const ExactSum& sum = sums_[cells_.OffsetOf(cell)];
        if (sum.value() > 0) AppendValue(parcels[rank], CellSum{parts[rank].OffsetOf(cell), sum});
      });
    }
  });
  parcels = Exchange(job.ranks(), std::move(parcels));
  const auto started = static_cast<double>(SumOverRanks(
      job.ranks(),
      std::ranges::count_if(seeded_.particles, [](const Particle& one) { return one.age > 0; })));

  Cells cells;
  job.Together([&] {
    std::vector<ExactSum> sums(part.Count());
    for (const auto& [sender, parcel] : parcels) {
      for (const CellSum& theirs : ToVector<CellSum>(parcel)) sums[theirs.cell].Add(theirs.sum);
    }
    ForEachIndex(part, [&](const Index3& cell) {
      const double time = sums[part.OffsetOf(cell)].value();
      cells.times.push_back(time);
      cells.concentrations.push_back(time > 0 ? time / (started * VolumeOf(cell)) : 0);
    });
  });
  return cells;
}

}  // namespace sluice
