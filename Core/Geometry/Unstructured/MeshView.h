// One side of a mesh's interval, as one thread sees it through its window.
#pragma once

#include "Core/Geometry/Unstructured/MeshGeometry.h"

namespace sluice {

inline bool IsTracedPage(const MeshIndex& index, uint32_t page) {
  return page < index.pages.size() && index.pages[page].traced_cells > 0;
}

inline bool IsSimplexOf(const CellPage& cells, const MeshPlace& place) {
  if (place.cell >= cells.size()) return false;
  const MeshCell cell = cells[place.cell];
  return cell.IsTraced() && place.corner < cell.faces.starts[cell.faces.count];
}

// What holds for a side throughout an interval.
struct SideTerms {
  const MeshGeometry* geometry = nullptr;
  const MeshScene::Side* mesh = nullptr;
  int side = -1;  // -1 if the interval has only one.
  bool moves = false;
  bool is_blended = false;  // The side has the velocity of both time steps.
  bool may_lack_data = false;
  bool wraps = false;
  bool has_float_points = false;
  bool has_float_velocity = false;
  bool is_constant_in_cells = false;
  int dimension = 0;
};

// It lives for one run of the kernel, within which no frame is unpinned.
class MeshView {
 public:
  MeshView(const SideTerms& side_terms, PageWindow& window) : terms(side_terms), window_(window) {}

  const SideTerms terms;

  // Makes the page the one that the calls below look at. False if it is not in memory; `missed`
  // then says what to wait for.
  bool Open(uint32_t page) {
    if (page == page_) return true;
    missed_ = terms.side < 0    ? PageRef{.page = page}
              : terms.side == 0 ? PageRef::InTwoMeshes(page, kNoPage)
                                : PageRef::InTwoMeshes(kNoPage, page);
    const Frames* frames = window_.Find(missed_);
    if (frames == nullptr) return false;
    const int slot = std::max(terms.side, 0);
    page_ = page;
    cells_ = (*frames)[kCellsSlot + slot];
    points_ = {(*frames)[kPointsSlot + slot], (*frames)[kPointsSlot + 1]};
    velocities_ = {(*frames)[kValuesSlot + slot], (*frames)[kValuesSlot + 1]};
    return true;
  }
  [[nodiscard]] const PageRef& missed() const { return missed_; }

  [[nodiscard]] CellPage cells() const { return CellPage(cells_, kinds_); }
  [[nodiscard]] const MeshPage& page() const { return terms.mesh->index->pages[page_]; }
  [[nodiscard]] PointList Points(int later = 0) const {
    return {points_[later], terms.has_float_points};
  }
  [[nodiscard]] MovingPoints PointsAt(double time_weight) const {
    return {Points(), Points(terms.moves ? 1 : 0), time_weight};
  }
  [[nodiscard]] AtVertices<Vec3> VerticesAt(const MeshCell& cell, int corner,
                                            double time_weight) const {
    return terms.moves ? VerticesOf(cell, corner, PointsAt(time_weight))
                       : VerticesOf(cell, corner, Points());
  }
  [[nodiscard]] Simplex SimplexAt(const MeshCell& cell, int corner, double time_weight) const {
    return {VerticesAt(cell, corner, time_weight), terms.dimension};
  }

  // At the side's first time step, or at its second. It is NaN in a cell with no data.
  [[nodiscard]] AtVertices<Vec3> VelocitiesOf(const MeshCell& cell, const MeshPlace& place,
                                              int later) const {
    const PointList velocities{velocities_[later], terms.has_float_velocity};
    const bool is_closed = terms.may_lack_data && IsClosed(cell, place.cell, later);
    if (!is_closed && !terms.is_constant_in_cells) return VerticesOf(cell, place.corner, velocities);
    const Vec3 same = is_closed ? Vec3{kNaN, kNaN, kNaN} : velocities[place.cell];
    return {same, same, same, same};
  }
  [[nodiscard]] bool HasData(const MeshCell& cell, const MeshPlace& place) const {
    for (int later = 0; terms.may_lack_data && later < (terms.is_blended ? 2 : 1); ++later) {
      for (const Vec3& velocity : VelocitiesOf(cell, place, later)) {
        if (std::isnan(velocity[0])) return false;
      }
    }
    return true;
  }

  // From a simplex's origin to the nearest periodic image of the point.
  [[nodiscard]] Vec3 OffsetOf(const Vec3& point, const Simplex& simplex) const {
    const Vec3 offset = point - simplex.origin;
    return terms.wraps ? terms.geometry->space().Nearest(offset) : offset;
  }

 private:
  [[nodiscard]] bool IsClosed(const MeshCell& cell, int number, int later) const {
    if ((cell.head.roles & kMaskedCell) != 0) return true;
    if (!terms.geometry->is_continuous_form()) return false;
    const int64_t flags = page().points * terms.geometry->transform().TupleBytes();
    return velocities_[later][flags + number] != std::byte{0};
  }

  PageWindow& window_;
  const CellKind* kinds_ = CellKinds();
  uint32_t page_ = kNoPage;
  PageRef missed_;
  const std::byte* cells_ = nullptr;
  std::array<const std::byte*, 2> points_{};
  std::array<const std::byte*, 2> velocities_{};
};

// The straight way that a walk follows, in space and in time.
struct MeshChord {
  Vec3 from;
  Vec3 to;
  double from_weight;  // Of the second time step.
  double to_weight;

  [[nodiscard]] Vec3 PointAt(double fraction) const { return from + fraction * (to - from); }
  [[nodiscard]] double WeightAt(double fraction) const {
    return from_weight + fraction * (to_weight - from_weight);
  }
};

// A chord in one simplex's coordinates, which are taken to be linear along it.
struct Passage {
  Barycentric from;
  Barycentric to;

  // `first` and `last` are the simplex at the chord's two times. Where the mesh repeats, the chord
  // is moved so that its point at `fraction` is near the simplex.
  Passage(const MeshView& view, const Simplex& first, const Simplex& last, const MeshChord& chord,
          double fraction) {
    Vec3 start = chord.from - first.origin;
    Vec3 end = chord.to - last.origin;
    if (view.terms.wraps) {
      const Vec3 point = chord.PointAt(fraction);
      const Vec3 shift = view.OffsetOf(point, last) - (point - last.origin);
      start = start + shift;
      end = end + shift;
    }
    from = first.At(start);
    to = last.At(end);
  }

  struct Exit {
    int vertex = -1;  // Opposite the side through which it leaves; -1 if it ends inside.
    double fraction = 2;
  };
  // Bit n of `ignored` leaves out the side opposite vertex n.
  [[nodiscard]] Exit FirstExit(unsigned ignored) const {
    Exit first;
    for (int vertex = 0; vertex < 4; ++vertex) {
      const bool leaves =
          to[vertex] < std::min(-kSimplexSlack, from[vertex]) && (ignored >> vertex & 1) == 0;
      const double fraction = leaves ? from[vertex] / (from[vertex] - to[vertex]) : 2;
      if (fraction < first.fraction) first = {vertex, fraction};
    }
    return first;
  }
};

// How far outside a side of a simplex the rounding of floats can put a point that is on it, as a
// barycentric coordinate.
inline double RoundingOf(const Simplex& simplex, int vertex) {
  constexpr double kEpsilon = std::numeric_limits<float>::epsilon();
  return 2 * kEpsilon * (1 + Dot(Abs(simplex.origin), Abs(simplex.GradientOf(vertex))));
}

}  // namespace sluice
