// The weights of the samples that a cubic goes through, for a batch of positions and times.
#if defined(SLUICE_KERNEL_CUBIC_WEIGHTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SLUICE_KERNEL_CUBIC_WEIGHTS_INL_H
#undef SLUICE_KERNEL_CUBIC_WEIGHTS_INL_H
#else
#define SLUICE_KERNEL_CUBIC_WEIGHTS_INL_H
#endif

#include "Core/Geometry/Lattice/LatticeCells-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sluice::HWY_NAMESPACE {

class CubicWeights {
 public:
  using Four = std::array<LaneValues, 4>;

  alignas(64) Four in_time;  // In the order of LaneCorners::frames.
  alignas(64) std::array<Four, 3> in_space;
  alignas(64) LaneValues offset;  // Of the first sample in its block, in values.

  CubicWeights(const KernelWork& work, const LatticeGeometry& geometry)
      : geometry_(geometry),
        times_({0, 1, work.setup.outer_places[0], work.setup.outer_places[1]},
               work.setup.is_blended ? 2 + work.setup.pages.outer_count : 1),
        occupied_(work.lanes.occupied),
        end_(std::bit_width(occupied_)) {}

  HWY_INLINE void FindInTime(const LaneValues& time_weight) {
    const Nodes times = times_;
    for (size_t at = 0, end = end_; at < end; at += Width())
      times.Weigh(Get(time_weight, at), in_time, at);
  }

  HWY_INLINE void FindInSpace(const LatticeCells& cells) {
    const CubicLayout& cubic = *geometry_.transform().cubic();
    for (size_t at = 0; at < end_; at += Width()) Put(All(0), offset, at);
    for (int axis = 0; axis < cubic.components; ++axis) {
      FindOnEvenAxis(cubic, cells, axis);
      if (!geometry_.lattice().axis(axis).knots.empty()) FindOnUnevenAxis(cubic, cells, axis);
    }
  }

 private:
  // Up to four places that a polynomial goes through. The weights of the rest are 0.
  struct Nodes {
    constexpr Nodes(const Sample& given, int count) {
      for (int own = 0; own < count; ++own) {
        double product = 1;
        for (int other = 0; other < count; ++other)
          product *= other == own ? 1 : given[own] - given[other];
        places[own] = given[own];
        slopes[own] = 1;
        scales[own] = 1 / product;
      }
    }

    HWY_INLINE void Weigh(Values place, Four& weights, size_t at) const {
      const auto from = [&](int node) HWY_ATTR {
        return hn::MulSub(place, All(slopes[node]), All(places[node]));
      };
      const Values early = from(0) * from(1);
      const Values late = from(2) * from(3);
      Put(All(scales[0]) * from(1) * late, weights[0], at);
      Put(All(scales[1]) * from(0) * late, weights[1], at);
      Put(All(scales[2]) * from(3) * early, weights[2], at);
      Put(All(scales[3]) * from(2) * early, weights[3], at);
    }

    // A node that is not there gives a factor of 1.
    Sample places{-1, -1, -1, -1};
    Sample slopes{};
    Sample scales{};
  };

  // Sets the weights for evenly spaced samples. It also sets `first_` and adds to `offset`, which
  // an uneven axis needs too.
  HWY_INLINE void FindOnEvenAxis(const CubicLayout& cubic, const LatticeCells& cells, int index) {
    const CubicLayout::Axis axis = cubic.axes[index];
    static constexpr std::array kEven{Nodes({0, 1, 2, 3}, 1), Nodes({0, 1, 2, 3}, 2),
                                      Nodes({0, 1, 2, 3}, 3), Nodes({0, 1, 2, 3}, 4)};
    const Nodes& nodes = kEven[axis.Order() - 1];
    const Values low = All(axis.wraps ? -kFar : 0);
    const Values high = All(axis.wraps ? kFar : static_cast<double>(axis.samples - axis.Order()));
    const auto size = static_cast<double>(geometry_.tiling(0).cells()[index]);
    const Values inverse_size = All(1 / size);
    const Values lead = All(static_cast<double>(cubic.Lead()));
    const Values centre = All(cubic.is_in_cells ? 0.5 : 0);
    const Values second_half = All(cubic.is_in_cells ? 0.5 : kInfinity);
    for (size_t at = 0, end = end_; at < end; at += Width()) {
      const Values cell = Get(cells.cell[index], at);
      const Values weight = Get(cells.weight[index], at);
      const Values first =
          Bound(cell - lead + hn::IfThenElseZero(weight >= second_half, All(1)), low, high);
      const Values corner = hn::Floor((cell + All(0.5)) * inverse_size) * All(size);
      Put(hn::MulAdd(first - Bound(corner - lead, low, high), All(static_cast<double>(axis.stride)),
                     Get(offset, at)),
          offset, at);
      Put(first, first_, at);
      nodes.Weigh(cell - first - centre + weight, in_space[index], at);
    }
  }

  HWY_NOINLINE void FindOnUnevenAxis(const CubicLayout& cubic, const LatticeCells& cells,
                                     int index) {
    const Axis& axis = geometry_.lattice().axis(index);
    const int order = cubic.axes[index].Order();
    const auto knot = [&](int64_t point) {
      double turns = 0;
      for (; point < 0; point += axis.cells) --turns;
      for (; point > axis.cells; point -= axis.cells) ++turns;
      return axis.knots[point] + turns * axis.period;
    };
    // The places are in units of the lane's own cell, from the point that is sampled.
    alignas(64) Four places{};
    ForEachLane(occupied_, [&](int lane) {
      const auto cell = static_cast<int64_t>(cells.cell[index][lane]);
      const auto first = static_cast<int64_t>(first_[lane]);
      for (int node = 0; node < order; ++node) {
        const double lower = knot(first + node);
        const double place = cubic.is_in_cells ? (lower + knot(first + node + 1)) / 2 : lower;
        places[node][lane] = place - axis.knots[cell];
      }
      const double width = axis.knots[cell + 1] - axis.knots[cell];
      for (int node = 0; node < order; ++node)
        places[node][lane] = places[node][lane] / width - cells.weight[index][lane];
    });
    for (size_t at = 0; at < end_; at += Width()) {
      for (int own = 0; own < order; ++own) {
        Values above = All(1);
        Values below = All(1);
        for (int other = 0; other < order; ++other) {
          if (other == own) continue;
          above = above * Get(places[other], at);
          below = below * (Get(places[other], at) - Get(places[own], at));
        }
        Put(above / below, in_space[index][own], at);
      }
    }
  }

  alignas(64) LaneValues first_;  // The first sample on the axis at hand.
  const LatticeGeometry& geometry_;
  Nodes times_;
  LaneMask occupied_;
  size_t end_;  // Past the last occupied lane.
};

}  // namespace sluice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
