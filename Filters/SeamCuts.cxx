#include "Filters/SeamCuts.h"

#include <vtkCellData.h>
#include <vtkNew.h>
#include <vtkPointData.h>

#include "Core/Pipeline/PolyDataParts.h"

namespace sluice {
namespace {

// A segment that crosses more seams than this is left out.
constexpr double kMostCrossings = 64;

class Cutter {
 public:
  Cutter(const Space& space, const Vec3* points, bool adds_points)
      : space_(space), points_(points), adds_points_(adds_points) {}

  // Consecutive points of the input; or, with a `share`, one point that far from `first` to the
  // next.
  struct Run {
    int64_t first = 0;
    int64_t count = 0;
    double share = 0;
    Vec3 turns{};
  };

  void Cut(int64_t curve, int64_t begin, int64_t end) {
    curve_ = curve;
    turns_ = TurnsOf(begin);
    Add(begin);
    for (int64_t at = begin; at + 1 < end; ++at) Follow(at);
    Close();
  }

  std::vector<Run> runs;
  std::vector<int64_t> offsets{0};
  std::vector<int64_t> curves;  // The curve that each polyline is part of.
  bool has_cut = false;

 private:
  [[nodiscard]] Vec3 TurnsOf(int64_t at) const {
    return {space_.Turns(points_[at], 0), space_.Turns(points_[at], 1),
            space_.Turns(points_[at], 2)};
  }

  void Follow(int64_t at) {
    const Vec3& from = points_[at];
    const Vec3& to = points_[at + 1];
    const Vec3 turns = TurnsOf(at + 1);
    const bool jumps_pole =
        space_.is_globe && std::abs(to[0] - from[0]) > 90 && std::abs(from[1] + to[1]) > 160;
    if (jumps_pole || (!adds_points_ && turns != turns_) ||
        !(Largest(Abs(turns - turns_)) <= kMostCrossings)) {
      has_cut = true;
      Close();
      turns_ = turns;
    }
    double share = 0;
    while (turns != turns_) {
      int first = 0;
      share = kInfinity;
      for (int axis = 0; axis < 3; ++axis) {
        if (turns[axis] == turns_[axis]) continue;
        const double seam =
            space_.wrap_from[axis] +
            space_.period[axis] * (turns_[axis] + (turns[axis] > turns_[axis] ? 1 : 0));
        const double there = std::clamp((seam - from[axis]) / (to[axis] - from[axis]), 0.0, 1.0);
        if (there < share) first = axis;
        share = std::min(share, there);
      }
      has_cut = true;
      if (share > 0) Add(at, share);
      Close();
      turns_[first] += turns[first] > turns_[first] ? 1 : -1;
      Add(at, share);
    }
    if (share < 1) Add(at + 1);
  }

  void Add(int64_t at, double share = 0) {
    if (open_points_++ > 0 && share == 0 && runs.back().share == 0 &&
        runs.back().first + runs.back().count == at) {
      ++runs.back().count;
    } else {
      runs.push_back({at, 1, share, turns_});
    }
  }

  // Ends the open polyline. A single point is no line, so it is left out, or repeated if no points
  // are added at seams.
  void Close() {
    if (open_points_ == 1 && !adds_points_) Add(runs.back().first);
    if (open_points_ == 1) runs.pop_back();
    if (open_points_ > 1) {
      offsets.push_back(offsets.back() + open_points_);
      curves.push_back(curve_);
    }
    open_points_ = 0;
  }

  const Space& space_;
  const Vec3* points_;
  bool adds_points_;
  int64_t curve_ = 0;
  Vec3 turns_{};
  int64_t open_points_ = 0;
};

}  // namespace

void CutAtSeams(const Space& space, std::span<const int64_t> offsets, bool adds_points,
                ThreadTeam& team, vtkPolyData* curves) {
  if (!space.Wraps() && !space.is_globe) return;
  Vec3* points = DataOf<Vec3>(curves->GetPoints()->GetData());
  Cutter cutter(space, points, adds_points);
  for (int64_t curve = 0; curve + 1 < std::ssize(offsets); ++curve)
    cutter.Cut(curve, offsets[curve], offsets[curve + 1]);
  if (!cutter.has_cut) {
    for (int64_t at = 0; at < offsets.back(); ++at) points[at] = space.Wrapped(points[at]);
    return;
  }

  vtkNew<vtkPolyData> cut;
  Vec3* out = AddPoints(cut, cutter.offsets.back());
  vtkPointData* from = curves->GetPointData();
  // InterpolateAllocate would leave out ids.
  cut->GetPointData()->CopyAllocate(from, cutter.offsets.back());
  int64_t done = 0;
  for (const auto& [first, count, share, turns] : cutter.runs) {
    const Vec3 shift = Scaled(turns, space.period);
    if (share > 0) {
      cut->GetPointData()->InterpolateEdge(from, done, first, first + 1, share);
      out[done++] = points[first] + share * (points[first + 1] - points[first]) - shift;
      continue;
    }
    cut->GetPointData()->CopyData(from, done, count, first);
    for (int64_t at = first; at < first + count; ++at) out[done++] = points[at] - shift;
  }
  cut->SetLines(ConsecutiveCells(team, cutter.offsets));
  cut->GetCellData()->CopyAllocate(curves->GetCellData(), std::ssize(cutter.curves));
  for (int64_t line = 0; line < std::ssize(cutter.curves); ++line) {
    cut->GetCellData()->CopyData(curves->GetCellData(), cutter.curves[line], line);
  }
  cut->GetFieldData()->ShallowCopy(curves->GetFieldData());
  curves->ShallowCopy(cut);
}

}  // namespace sluice
