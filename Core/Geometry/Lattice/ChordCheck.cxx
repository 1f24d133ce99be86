#include "Core/Geometry/Lattice/ChordCheck.h"

#include <tuple>

#include "Core/Geometry/Layered/Columns.h"

namespace sluice {
namespace {

// A step across more cells than this is halved instead.
constexpr int64_t kMostCells = 1 << 20;

// The chord along one axis. Cells are counted on through the periods.
class Course {
 public:
  Course(const Axis& axis, double from, double to)
      : axis_(axis), from_(from), to_(to), first_(CellOf(from)), last_(CellOf(to)) {}

  [[nodiscard]] int64_t Crossings() const { return std::abs(last_ - first_); }
  [[nodiscard]] int64_t CellAfter(int64_t crossings) const { return Wrapped(Counted(crossings)); }

  // The weights of the chord's two ends, in the cell after that many crossings.
  [[nodiscard]] std::pair<double, double> WeightsIn(int64_t crossings) const {
    if (axis_.knots.empty() && axis_.cells_per_length == 0) return {};
    const double lower = FaceOf(Counted(crossings), 0);
    const double width = FaceOf(Counted(crossings), 1) - lower;
    return {(from_ - lower) / width, (to_ - lower) / width};
  }

  // The change in those weights for a unit of length.
  [[nodiscard]] double GradientIn(int64_t crossings) const {
    if (axis_.knots.empty()) return axis_.cells_per_length;
    return 1 / (FaceOf(Counted(crossings), 1) - FaceOf(Counted(crossings), 0));
  }

  // The fraction of the chord at which it crosses the next face, after that many crossings.
  [[nodiscard]] double NextCrossing(int64_t crossings) const {
    if (crossings == Crossings()) return kInfinity;
    return (FaceOf(Counted(crossings), last_ > first_ ? 1 : 0) - from_) / (to_ - from_);
  }

 private:
  [[nodiscard]] double FaceOf(int64_t cell, int side) const {
    const int64_t turns = (cell - Wrapped(cell)) / axis_.cells;
    return axis_.At(Wrapped(cell) + side) + axis_.sign * axis_.period * static_cast<double>(turns);
  }
  [[nodiscard]] int64_t CellOf(double x) const {
    return axis_.Locate(x).cell +
           static_cast<int64_t>(std::clamp(axis_.Turns(x), -1e12, 1e12)) * axis_.cells;
  }
  [[nodiscard]] int64_t Counted(int64_t crossings) const {
    return first_ + (last_ > first_ ? crossings : -crossings);
  }
  [[nodiscard]] int64_t Wrapped(int64_t cell) const {
    return (cell % axis_.cells + axis_.cells) % axis_.cells;
  }

  const Axis& axis_;
  double from_;
  double to_;
  int64_t first_;
  int64_t last_;
};

// Whether every corner of a box of a page's cells has a velocity.
template <class T>
bool IsWet(const FrameLayout& layout, const std::byte* frame, Box box) {
  for (int axis = 0; axis < 3; ++axis) box.end[axis] += layout.corner_strides[axis] != 0 ? 1 : 0;
  T sum = 0;
  for (int64_t k = box.begin[2]; k < box.end[2]; ++k) {
    for (int64_t j = box.begin[1]; j < box.end[1]; ++j) {
      const auto* row = reinterpret_cast<const T*>(frame + j * layout.cell_strides[1] +
                                                   k * layout.cell_strides[2]);
      for (int64_t i = box.begin[0]; i < box.end[0]; ++i) sum += row[3 * i];
    }
  }
  return !std::isnan(sum);
}

}  // namespace

bool IsWetBetween(const LatticeState& state, const Vec3& cell, const Vec3& other) {
  constexpr int64_t kMostLookedAt = 256;
  const FrameLayout& layout = state.geometry.transform().layout(0);
  const Index3& size = state.geometry.tiling(0).cells();
  Box cells;
  for (int axis = 0; axis < 3; ++axis) {
    cells.begin[axis] = static_cast<int64_t>(std::min(cell[axis], other[axis]));
    cells.end[axis] = static_cast<int64_t>(std::max(cell[axis], other[axis])) + 1;
  }
  bool is_wet = cells.Count() <= kMostLookedAt;
  ForEachIndex(is_wet ? TilesOf(cells, size) : Box(), [&](const Index3& blocklet) {
    uint64_t tag = 0;
    Box part;
    for (int axis = 0; axis < 3; ++axis) {
      tag += blocklet[axis] * state.tags.strides[axis];
      const int64_t corner = blocklet[axis] * size[axis];
      part.begin[axis] = std::max<int64_t>(cells.begin[axis] - corner, 0);
      part.end[axis] = std::min(cells.end[axis] - corner, size[axis]);
    }
    const PageWindow::Slot& slot = state.window.slots()[tag & state.window.slot_mask()];
    is_wet = is_wet && slot.tag == tag;
    for (const std::byte* frame : slot.frames) {
      if (is_wet && frame != nullptr)
        is_wet = (layout.is_float ? IsWet<float> : IsWet<double>)(layout, frame, part);
    }
  });
  return is_wet;
}

bool CheckChord(LatticeState& state, bool finds_walls, Lanes& lanes, int lane,
                KernelReport& report) {
  // The lane has since waited for another page, and the shore's may not fit beside that.
  if (state.ways[lane].has_met_shore) {
    lanes.Block(lane, state.shores[lane]);
    return true;
  }
  const Vec3 from = At(lanes.position, lane);
  const Vec3 to = At(lanes.end, lane);
  const auto course = [&](int axis) {
    return Course(state.geometry.lattice().axis(axis), from[axis], to[axis]);
  };
  const std::array courses{course(0), course(1), course(2)};
  std::array<int32_t, 3>& crossed = state.ways[lane].crossed;
  const Index3& blocklet_cells = state.geometry.tiling(0).cells();

  bool is_open = std::ranges::all_of(
      courses, [](const Course& along) { return along.Crossings() < kMostCells; });
  while (is_open) {
    Index3 blocklet{};
    Index3 cell{};
    Vec3 next{};
    std::array<Vec3, 2> weights{};
    double entry = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t index = courses[axis].CellAfter(crossed[axis]);
      blocklet[axis] = index / blocklet_cells[axis];
      cell[axis] = index % blocklet_cells[axis];
      next[axis] = courses[axis].NextCrossing(crossed[axis]);
      std::tie(weights[0][axis], weights[1][axis]) = courses[axis].WeightsIn(crossed[axis]);
      if (crossed[axis] > 0) entry = std::max(entry, courses[axis].NextCrossing(crossed[axis] - 1));
    }
    report.missed_pages[lane] = {.page = MortonCode(blocklet)};
    const Frames* frames = state.window.Find(report.missed_pages[lane]);
    if (frames == nullptr) return false;
    const CornerSet dry =
        DryCornersOf(state.geometry.transform().layout(0), (*frames)[kValuesSlot],
                     (*frames)[kValuesSlot + 1], cell, from[2] + entry * (to[2] - from[2]));
    const auto landfall = dry != 0 ? FirstLandfall(dry, weights[0], weights[1]) : std::nullopt;
    if (landfall && finds_walls) {
      Matrix3 gradients{};
      for (int axis = 0; axis < 3; ++axis)
        gradients[axis][axis] = courses[axis].GradientIn(crossed[axis]);
      state.shores[lane] = ShoreAt(*landfall, dry, weights[0], weights[1], gradients);
      state.ways[lane].has_met_shore = true;
      lanes.Block(lane, state.shores[lane]);
      return true;
    }
    is_open = !landfall;
    const int64_t first = std::ranges::min_element(next) - next.begin();
    if (next[first] == kInfinity) break;
    ++crossed[first];
  }
  if (!is_open) lanes.met_missing_data |= Bit(lane);
  return true;
}

}  // namespace sluice
