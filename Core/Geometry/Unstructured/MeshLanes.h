// Samples a mesh for the kernel. A particle is in another simplex at almost every step, so vectors
// run along x, y and z, and not across lanes. The busy calls are inline, so that the
// kernel compiles them for each instruction set.
#pragma once

#include "Core/Geometry/Unstructured/MeshKernel.h"
#include "Core/Geometry/Unstructured/MeshWalker.h"

namespace sluice {

// `position` and `time_weight` are those of the stage being sampled. See the Sampler concept.
class MeshLanes {
 public:
  MeshLanes(const KernelWork& work, MeshState& state, LaneVectors& position,
            const LaneValues& time_weight);

  // At kEndOfStep, it is the sampler's Check.
  LaneMask Evaluate(int stage, LaneMask wanted, KernelReport& report);
  void Conclude(LaneMask accepted, LaneMask rejected);
  // In the simplex where the step ends.
  [[nodiscard]] double InCells(int lane, Vec3 move) const;

 private:
  // The lanes whose walks are in each phase.
  using Phases = std::array<LaneMask, MeshWalk::kPhases>;

  [[nodiscard]] MeshWalk& WalkOf(int side, int lane) const { return state_.walks[side][lane]; }
  // These three return the lanes that lack a page.
  LaneMask FindStarts(LaneMask lanes, KernelReport& report);
  LaneMask WalkOn(int stage, LaneMask lanes, KernelReport& report);
  LaneMask FinishWalks(int side, LaneMask lanes, KernelReport& report);
  template <MeshWalk::Phase kPhase>
  void TakePhase(int side, Phases& phases, KernelReport& report);
  void KeepStart(int lane);
  void NoteReady(LaneMask lanes) {
    ready_ &= ~lanes;
    ForEachLane(is_plain_ ? lanes : 0, [&](int lane) {
      const MeshWalk& walk = WalkOf(0, lane);
      ready_ |=
          LaneMask{walk.phase == MeshWalk::Phase::kIdle && walk.is_placed && !walk.is_obstructed}
          << lane;
    });
  }
  // Returns the lanes that are still in their simplices, in one mesh that does not move. It samples
  // them unless the stage is kEndOfStep.
  LaneMask SampleThoseThatStay(int stage, LaneMask wanted);
  [[nodiscard]] Vec4 PointOf(int lane) const { return Vec4(At(position_, lane)); }

  [[nodiscard]] Sample SampleIn(const MeshWalk& walk, int lane, const Vec4& at) const;
  [[nodiscard]] Sample SampleOf(int lane) const;
  [[nodiscard]] double RateOf(const MeshWalk& walk, int lane, const Vec4& velocity,
                              const Vec4& motion) const;
  [[nodiscard]] double PeakRateOf(int lane) const;
  void FinishStep(int lane);
  [[nodiscard]] Location LocationOf(int lane) const {
    return places_.Pack(WalkOf(0, lane).place, sides_ == 2 ? WalkOf(1, lane).place : MeshPlace());
  }

  const KernelSetup& setup_;
  Lanes& lanes_;
  MeshState& state_;
  LaneVectors& position_;
  const LaneValues& time_weight_;
  std::array<MeshView, 2> views_;
  std::array<MeshChord, kLanes> chords_;
  const MeshPlaces places_;
  const int sides_;
  const bool is_plain_;     // There is one mesh, and it does not move.
  const bool needs_rates_;  // Samples must say how many cells they cross in a unit of time.
  const bool finds_masks_;  // Cells without data are walls, which only a whole chord can place.
  LaneMask ready_ = 0;      // They can go on from the simplices that they hold.
};

inline LaneMask MeshLanes::SampleThoseThatStay(int stage, LaneMask wanted) {
  LaneMask staying = 0;
  MeshWalk* const walks = state_.walks[0].data();
  // The stores could alias the terms, so each usual case gets a loop that need not look at them.
  const auto sample = [&](const auto& offset_of, const auto& use) {
    ForEachLane(wanted & ready_, [&](int lane) {
      MeshWalk& walk = walks[lane];
      const Vec4 point = PointOf(lane);
      const Vec4 at = walk.simplex.At(offset_of(point, walk.simplex));
      staying |= LaneMask{Least(at) >= -kSimplexSlack} << lane;
      use(walk, lane, at);
    });
  };
  // Whether a lane stays cannot be foreseen, so it is sampled anyway.
  Sample* const out = lanes_.velocity[std::min(stage, kEndOfStep - 1)].data();
  const auto nearby = [](const Vec4& point, const Simplex& simplex) {
    return point - simplex.origin;
  };
  const auto anywhere = std::bind_front(&MeshView::OffsetOf, views_.data());
  if (stage == kEndOfStep) {
    sample(anywhere, [](const MeshWalk&, int, const Vec4&) {});
    return staying;
  }
  if (needs_rates_ || views_[0].terms.is_blended || views_[0].terms.wraps) {
    sample(anywhere, [&](const MeshWalk& walk, int lane, const Vec4& at) {
      out[lane] = SampleIn(walk, lane, at);
    });
  } else {
    sample(nearby, [&](const MeshWalk& walk, int lane, const Vec4& at) {
      out[lane] = std::bit_cast<Sample>(Interpolate(walk.flow, at).raw);
    });
  }
  // At the start of a step, a particle is where the last one ended.
  if (stage == 0) staying = wanted & ready_;
  ForEachLane(staying, [&](int lane) { walks[lane].last = PointOf(lane); });
  ForEachLane(stage == 0 ? staying : 0, [&](int lane) {
    walks[lane].start = walks[lane].place;
    walks[lane].met_missing_data = false;
  });
  return staying;
}

inline Sample MeshLanes::SampleIn(const MeshWalk& walk, int lane, const Vec4& at) const {
  Vec4 velocity = Interpolate(walk.flow, at);
  if (views_[0].terms.is_blended)
    velocity = velocity + time_weight_[lane] * Interpolate(walk.change, at);
  if (needs_rates_)
    velocity.raw[3] =
        RateOf(walk, lane, velocity, views_[0].terms.moves ? Interpolate(walk.motion, at) : Vec4());
  return std::bit_cast<Sample>(velocity.raw);
}

inline LaneMask MeshLanes::Evaluate(int stage, LaneMask wanted, KernelReport& report) {
  const bool walks_all = stage == kEndOfStep && finds_masks_;
  const LaneMask strays = walks_all ? wanted : wanted & ~SampleThoseThatStay(stage, wanted);
  const LaneMask missed = strays == 0  ? 0
                          : stage == 0 ? FindStarts(strays, report)
                                       : WalkOn(stage, strays, report);
  NoteReady(strays);
  if (stage == kEndOfStep) {
    const bool is_simple =
        sides_ == 1 && views_[0].terms.dimension == 3 && !views_[0].terms.may_lack_data;
    ForEachLane((is_simple ? strays : wanted) & ~missed, [&](int lane) { FinishStep(lane); });
    return missed;
  }
  ForEachLane(strays & ~missed, [&](int lane) {
    const MeshWalk& walk = WalkOf(0, lane);
    lanes_.velocity[stage][lane] =
        sides_ == 1 && walk.IsInside()
            ? SampleIn(walk, lane, walk.simplex.At(views_[0].OffsetOf(PointOf(lane), walk.simplex)))
            : SampleOf(lane);
  });
  if (stage == 0 && setup_.step_size == 0)
    ForEachLane(wanted & ~missed, [&](int lane) { lanes_.peak[lane][0] = PeakRateOf(lane); });
  return missed;
}

// The way by the earlier samples may meet a wall that the step's own chord does not. Only that
// chord can tell, and say where.
inline LaneMask MeshLanes::WalkOn(int stage, LaneMask lanes, KernelReport& report) {
  LaneMask missed = 0;
  ForEachLane(lanes, [&](int lane) {
    if (!std::isfinite(position_[0][lane] + position_[1][lane] + position_[2][lane]))
      lanes &= ~Bit(lane);
  });
  for (int side = 0; side < sides_; ++side) {
    for (LaneMask walking = lanes & ~missed; walking != 0;) {
      ForEachLane(walking, [&](int lane) {
        MeshWalk& walk = WalkOf(side, lane);
        if (walk.phase == MeshWalk::Phase::kIdle)
          walk.BeginChord(stage == 1 || walk.is_obstructed ||
                          (stage == kEndOfStep && finds_masks_));
        chords_[lane] = {walk.is_from_start ? Vec4(At(lanes_.position, lane)) : walk.last,
                         PointOf(lane), walk.is_from_start ? walk.start_weight : walk.last_weight,
                         time_weight_[lane]};
      });
      missed |= FinishWalks(side, walking, report);
      ForEachLane(std::exchange(walking, 0) & ~missed, [&](int lane) {
        MeshWalk& walk = WalkOf(side, lane);
        if (!walk.is_obstructed || walk.is_from_start) return;
        walk.BeginChord(true);
        walking |= Bit(lane);
      });
    }
  }
  for (int side = 0; side < sides_; ++side) {
    ForEachLane(lanes & ~missed, [&](int lane) {
      MeshWalk& walk = WalkOf(side, lane);
      walk.phase = MeshWalk::Phase::kIdle;
      walk.last = PointOf(lane);
      walk.last_weight = time_weight_[lane];
    });
  }
  return missed;
}

// A lane that lacks a page is filed as idle, though its walk is not.
template <MeshWalk::Phase kPhase>
void MeshLanes::TakePhase(int side, Phases& phases, KernelReport& report) {
  MeshView& view = views_[side];
  ForEachLane(std::exchange(phases[static_cast<int>(kPhase)], 0), [&](int lane) {
    MeshWalk& walk = WalkOf(side, lane);
    view.Select(lane);
    const bool has_pages = MeshWalker(walk, chords_[lane], view).Take<kPhase>();
    if (!has_pages) report.missed_pages[lane] = view.missed();
    phases[static_cast<int>(has_pages ? walk.phase : MeshWalk::Phase::kIdle)] |= Bit(lane);
  });
}

// One walk is a chain of loads and branches that each wait for the last. So all the lanes take one
// phase before any takes the next.
inline LaneMask MeshLanes::FinishWalks(int side, LaneMask lanes, KernelReport& report) {
  using Phase = MeshWalk::Phase;
  Phases phases{};
  const auto in = [&](Phase phase) { return phases[static_cast<int>(phase)]; };
  ForEachLane(lanes,
              [&](int lane) { phases[static_cast<int>(WalkOf(side, lane).phase)] |= Bit(lane); });
  while ((in(Phase::kIdle) | in(Phase::kSettling) | in(Phase::kDone)) != lanes) {
    TakePhase<Phase::kWalking>(side, phases, report);
    TakePhase<Phase::kMeasured>(side, phases, report);
    ForEachLane(in(Phase::kEntering), [&](int lane) {
      views_[side].Select(lane);
      MeshWalker(WalkOf(side, lane), chords_[lane], views_[side]).PrefetchCell();
    });
    TakePhase<Phase::kEntering>(side, phases, report);
    TakePhase<Phase::kChecking>(side, phases, report);
    TakePhase<Phase::kSearching>(side, phases, report);
  }
  TakePhase<Phase::kSettling>(side, phases, report);
  return in(Phase::kIdle);
}

inline double MeshLanes::RateOf(const MeshWalk& walk, int lane, const Vec4& velocity,
                                const Vec4& motion) const {
  Vec4 relative = Scaled(Vec4(setup_.space->velocity_scale), velocity);
  if (setup_.space->is_globe) relative.raw[0] *= LongitudeStretch(position_[1][lane]);
  if (views_[0].terms.moves) relative = relative - setup_.weight_per_time * motion;
  return walk.cells_per_span * walk.simplex.Span(relative);
}

inline double MeshLanes::PeakRateOf(int lane) const {
  const auto at_vertex = [](const AtVertices<Vec4>& terms, int vertex) {
    return vertex == 0 ? terms[0] : terms[0] + terms[vertex];
  };
  double peak = 0;
  for (int side = 0; side < sides_; ++side) {
    const MeshWalk& walk = WalkOf(side, lane);
    for (int vertex = 0; walk.place.IsSet() && vertex <= views_[0].terms.dimension; ++vertex) {
      const Vec4 velocity = at_vertex(walk.flow, vertex);
      const Vec4 motion = at_vertex(walk.motion, vertex);
      peak = std::max(peak, RateOf(walk, lane, velocity, motion));
      if (views_[0].terms.is_blended)
        peak =
            std::max(peak, RateOf(walk, lane, velocity + at_vertex(walk.change, vertex), motion));
    }
  }
  return peak;
}

}  // namespace sluice
