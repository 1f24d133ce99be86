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

  MeshView(const MeshView&) = delete;
  MeshView& operator=(const MeshView&) = delete;

  const SideTerms terms;

  // Each lane has its own open page.
  void Select(int lane) { open_ = &pages_[lane]; }

  // Makes the page the one that the calls below look at. False if it is not in memory; `missed`
  // then says what to wait for.
  bool Open(uint32_t page) { return page == open_->number || Find(page); }
  [[nodiscard]] const PageRef& missed() const { return missed_; }

  [[nodiscard]] CellPage cells() const { return CellPage(open_->cells, kinds_); }
  [[nodiscard]] const MeshPage& page() const { return terms.mesh->index->pages[open_->number]; }
  [[nodiscard]] PageVectors Points(int later = 0) const {
    return {open_->points[later], terms.has_float_points};
  }
  [[nodiscard]] MovingPoints PointsAt(double time_weight) const {
    return {Points(), Points(terms.moves ? 1 : 0), time_weight};
  }
  [[nodiscard]] AtVertices<Vec4> VerticesAt(const MeshCell& cell, int corner,
                                            double time_weight) const {
    return terms.moves ? MovingVerticesAt(cell, corner, time_weight)
                       : Points().AtVerticesOf(cell, corner);
  }
  [[nodiscard]] Simplex SimplexAt(const MeshCell& cell, int corner, double time_weight) const {
    return {VerticesAt(cell, corner, time_weight), terms.dimension};
  }

  // At the side's first time step, or at its second. It is NaN in a cell with no data.
  [[nodiscard]] AtVertices<Vec4> VelocitiesOf(const MeshCell& cell, const MeshPlace& place,
                                              int later) const {
    const PageVectors velocities{open_->velocities[later], terms.has_float_velocity};
    const bool is_closed = terms.may_lack_data && IsClosed(cell, place.cell, later);
    if (!is_closed && !terms.is_constant_in_cells)
      return velocities.AtVerticesOf(cell, place.corner);
    const Vec4 same = is_closed ? Vec4(kNaN, kNaN, kNaN) : velocities[place.cell];
    return {same, same, same, same};
  }
  [[nodiscard, gnu::noinline]] bool HasData(const MeshCell& cell, const MeshPlace& place) const {
    for (int later = 0; terms.may_lack_data && later < (terms.is_blended ? 2 : 1); ++later) {
      for (const Vec4& velocity : VelocitiesOf(cell, place, later)) {
        if (std::isnan(velocity[0])) return false;
      }
    }
    return true;
  }

  // Starts fetching the cell's points and their velocities from main memory.
  [[gnu::always_inline]] void PrefetchPoints(const MeshCell& cell) const {
    const size_t point_bytes = terms.has_float_points ? 3 * sizeof(float) : sizeof(Vec3);
    const size_t velocity_bytes = terms.has_float_velocity ? 3 * sizeof(float) : sizeof(Vec3);
    for (int at = 0; at < cell.head.points; ++at) {
      __builtin_prefetch(open_->points[0] + cell.points[at] * point_bytes);
      __builtin_prefetch(open_->velocities[0] + cell.points[at] * velocity_bytes);
    }
  }

  // From a simplex's origin to the nearest periodic image of the point.
  [[nodiscard]] Vec4 OffsetOf(const Vec4& point, const Simplex& simplex) const {
    const Vec4 offset = point - simplex.origin;
    return terms.wraps ? Vec4(terms.geometry->space().Nearest(offset.xyz())) : offset;
  }

 private:
  struct OpenPage {
    uint32_t number = kNoPage;
    const std::byte* cells = nullptr;
    std::array<const std::byte*, 2> points{};
    std::array<const std::byte*, 2> velocities{};
  };

  [[gnu::noinline]] bool Find(uint32_t page) {
    missed_ = terms.side < 0    ? PageRef{.page = page}
              : terms.side == 0 ? PageRef::InTwoMeshes(page, kNoPage)
                                : PageRef::InTwoMeshes(kNoPage, page);
    const Frames* frames = window_.Find(missed_);
    if (frames == nullptr) return false;
    const int slot = std::max(terms.side, 0);
    *open_ = {page,
              (*frames)[kCellsSlot + slot],
              {(*frames)[kPointsSlot + slot], (*frames)[kPointsSlot + 1]},
              {(*frames)[kValuesSlot + slot], (*frames)[kValuesSlot + 1]}};
    return true;
  }
  [[nodiscard, gnu::noinline]] AtVertices<Vec4> MovingVerticesAt(const MeshCell& cell, int corner,
                                                                 double time_weight) const {
    return VerticesOf(cell, corner, PointsAt(time_weight));
  }
  [[nodiscard]] bool IsClosed(const MeshCell& cell, int number, int later) const {
    if ((cell.head.roles & kMaskedCell) != 0) return true;
    if (!terms.geometry->is_continuous_form()) return false;
    const int64_t flags = page().points * terms.geometry->transform().TupleBytes();
    return open_->velocities[later][flags + number] != std::byte{0};
  }

  PageWindow& window_;
  const CellKind* kinds_ = CellKinds();
  PageRef missed_;
  std::array<OpenPage, kLanes> pages_;
  OpenPage* open_ = pages_.data();
};

// The straight way that a walk follows, in space and in time.
struct MeshChord {
  Vec4 from;
  Vec4 to;
  double from_weight;  // Of the second time step.
  double to_weight;

  [[nodiscard]] Vec4 PointAt(double fraction) const { return from + fraction * (to - from); }
  [[nodiscard]] double WeightAt(double fraction) const {
    return from_weight + fraction * (to_weight - from_weight);
  }
};

// A chord in one simplex's coordinates, which are taken to be linear along it.
struct Passage {
  Vec4 from;
  Vec4 to;

  Passage() = default;
  // `first` and `last` are the simplex at the chord's two times. Where the mesh repeats, the chord
  // is moved so that its point at `fraction` is near the simplex.
  Passage(const MeshView& view, const Simplex& first, const Simplex& last, const MeshChord& chord,
          double fraction) {
    Vec4 start = chord.from - first.origin;
    Vec4 end = chord.to - last.origin;
    if (view.terms.wraps) {
      const Vec4 point = chord.PointAt(fraction);
      const Vec4 shift = view.OffsetOf(point, last) - (point - last.origin);
      start = start + shift;
      end = end + shift;
    }
    from = first.At(start);
    to = last.At(end);
  }

  struct Exit {
    int vertex = 4;  // Opposite the side through which it leaves; 4 if it ends inside.
    double fraction = 0;
  };
  // Bit n of `ignored` leaves out the side opposite vertex n. It has no branch to mispredict.
  [[nodiscard]] Exit FirstExit(unsigned ignored) const {
    using Bits = int64_t __attribute__((vector_size(32)));
    const auto leaves =
        (to.raw < -kSimplexSlack) & (to.raw < from.raw) & ((Bits{1, 2, 4, 8} & ignored) == 0);
    const Vec4 fractions(leaves ? from.raw / (from.raw - to.raw) : Vec4::Raw{2, 2, 2, 2});
    const double first = Least(fractions);
    const Vec4 vertices((fractions.raw == first) & leaves ? Vec4::Raw{0, 1, 2, 3}
                                                          : Vec4::Raw{4, 4, 4, 4});
    return {static_cast<int>(Least(vertices)), first};
  }
};

// How far outside a side of a simplex the rounding of floats can put a point that is on it, as a
// barycentric coordinate.
inline double RoundingOf(const Simplex& simplex, int vertex) {
  constexpr double kEpsilon = std::numeric_limits<float>::epsilon();
  return 2 * kEpsilon * (1 + Dot(Abs(simplex.origin.xyz()), Abs(simplex.GradientOf(vertex))));
}

}  // namespace sluice
