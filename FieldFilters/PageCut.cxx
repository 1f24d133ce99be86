#include "FieldFilters/PageCut.h"

#include <vtkHexahedron.h>
#include <vtkPyramid.h>
#include <vtkTetra.h>
#include <vtkWedge.h>

namespace sluice {

void PageCut::AddLevel(double value) {
  constexpr uint8_t kBelow = 1;
  constexpr uint8_t kAbove = 2;
  constexpr uint8_t kMissing = 4;
  value_ = value;
  std::vector<uint8_t> sides(scalars_.size());
  uint8_t all = 0;
  for (size_t at = 0; at < sides.size(); ++at)
    all |= sides[at] = scalars_[at] < value ? kBelow : scalars_[at] >= value ? kAbove : kMissing;
  if ((all & kBelow) == 0 || (all & kAbove) == 0) return;
  last_crossing_.assign(scalars_.size(), kNone);
  cells_.ForEachCell(kTracedCell, [&](const PageCell& cell) {
    uint8_t own = 0;
    for (const uint32_t point : cell.points) own |= sides[point];
    if (own == (kBelow | kAbove) && !cells_.CrossesSeam(cell)) Cut(cell);
  });
}

void PageCut::AddFlatCells() {
  last_crossing_.assign(scalars_.size(), kNone);
  cells_.ForEachCell(kTracedCell, [&](const PageCell& cell) {
    if (cells_.CrossesSeam(cell)) return;
    ring_.clear();
    for (const uint32_t point : cell.points) ring_.push_back(CrossingOf(point, point));
    if (cell.type == kPixelCell) std::swap(ring_[2], ring_[3]);
    if (ring_.size() == 2) AddPiece({ring_[0], ring_[1]}, cell);
    AddPolygon(cell);
  });
}

uint32_t PageCut::CrossingOf(uint32_t a, uint32_t b) {
  if (scalars_[a] >= value_) std::swap(a, b);
  if (scalars_[b] == value_) a = b;
  for (uint32_t at = last_crossing_[b]; at != kNone; at = crossings_[at].next) {
    if (crossings_[at].below == a) return at;
  }
  const double weight = a == b ? 0 : (value_ - scalars_[a]) / (scalars_[b] - scalars_[a]);
  crossings_.push_back({a, b, weight, last_crossing_[b]});
  return last_crossing_[b] = static_cast<uint32_t>(crossings_.size() - 1);
}

void PageCut::AddPiece(std::initializer_list<uint32_t> corners, const PageCell& cell) {
  corners_per_piece_ = static_cast<int>(corners.size());
  corners_.insert(corners_.end(), corners);
  sources_.push_back(cell.index);
}

void PageCut::Cut(const PageCell& cell) {
  const std::span<const uint32_t> p = cell.points;
  switch (cell.type) {
    case kHexahedronCell: return CutByTable<vtkHexahedron>(cell, p);
    case kVoxelCell:
      return CutByTable<vtkHexahedron>(cell,
                                       std::array{p[0], p[1], p[3], p[2], p[4], p[5], p[7], p[6]});
    case kTetraCell: return CutByTable<vtkTetra>(cell, p);
    case kWedgeCell: return CutByTable<vtkWedge>(cell, p);
    case kPyramidCell: return CutByTable<vtkPyramid>(cell, p);
    case kPolyhedronCell: return CutPolyhedron(cell);
    case kLineCell: return AddPiece({CrossingOf(p[0], p[1])}, cell);
    default: break;
  }
  lines_.clear();
  cell.type == kPixelCell ? CutRing(std::array{p[0], p[1], p[3], p[2]}) : CutRing(p);
  for (const auto& [from, to] : lines_) AddPiece({from, to}, cell);
}

template <class VtkCell>
void PageCut::CutByTable(const PageCell& cell, std::span<const uint32_t> points) {
  int pattern = 0;
  for (size_t at = 0; at < points.size(); ++at)
    pattern |= (scalars_[points[at]] >= value_ ? 1 : 0) << at;
  const auto crossing = [&](int edge) {
    const vtkIdType* ends = VtkCell::GetEdgeArray(edge);
    return CrossingOf(points[ends[0]], points[ends[1]]);
  };
  for (const int* edges = VtkCell::GetTriangleCases(pattern); edges[0] >= 0; edges += 3)
    AddPiece({crossing(edges[0]), crossing(edges[1]), crossing(edges[2])}, cell);
}

// Where there is a choice, each run of points above is cut off by itself, as in VTK's tables.
void PageCut::CutRing(std::span<const uint32_t> ring) {
  const size_t size = ring.size();
  const auto is_above = [&](size_t at) { return scalars_[ring[at % size]] >= value_; };
  for (size_t first = 0; first < size; ++first) {
    if (is_above(first) || !is_above(first + 1)) continue;
    size_t last = first + 1;
    while (is_above(last + 1)) ++last;
    lines_.push_back({CrossingOf(ring[last % size], ring[(last + 1) % size]),
                      CrossingOf(ring[first], ring[(first + 1) % size])});
  }
}

// The lines on its faces join into loops, which become polygons. A face need not be listed the same
// way round as the others.
void PageCut::CutPolyhedron(const PageCell& cell) {
  lines_.clear();
  for (int face = 0; face < cell.faces.count; ++face) {
    ring_.clear();
    for (int corner = cell.faces.starts[face]; corner < cell.faces.starts[face + 1]; ++corner)
      ring_.push_back(cell.points[cell.faces.points[corner]]);
    CutRing(ring_);
  }
  std::erase_if(lines_, [](const auto& line) { return line[0] == line[1]; });
  while (!lines_.empty()) {
    ring_.assign(lines_.back().begin(), lines_.back().end());
    lines_.pop_back();
    for (;;) {
      const uint32_t end = ring_.back();
      const auto next = std::ranges::find_if(
          lines_, [&](const auto& line) { return line[0] == end || line[1] == end; });
      if (next == lines_.end()) break;
      const uint32_t further = (*next)[(*next)[0] == end ? 1 : 0];
      lines_.erase(next);
      if (further == ring_[0]) break;
      ring_.push_back(further);
    }
    FaceDownhill();
    AddPolygon(cell);
  }
}

Vec3 PageCut::PlaceOf(uint32_t crossing) const {
  const Vec3& below = cells_.points()[crossings_[crossing].below];
  return below +
         crossings_[crossing].weight * (cells_.points()[crossings_[crossing].above] - below);
}

Vec3 PageCut::NormalOfRing() const {
  Vec3 normal{};
  for (size_t at = 2; at < ring_.size(); ++at)
    normal = normal + Cross(PlaceOf(ring_[at - 1]) - PlaceOf(ring_[0]),
                            PlaceOf(ring_[at]) - PlaceOf(ring_[0]));
  return normal;
}

void PageCut::FaceDownhill() {
  Vec3 uphill{};
  for (const uint32_t at : ring_)
    uphill =
        uphill + (cells_.points()[crossings_[at].above] - cells_.points()[crossings_[at].below]);
  if (Dot(NormalOfRing(), uphill) > 0) std::ranges::reverse(ring_);
}

// Clips off one corner at a time: the one with the shortest diagonal, of those whose triangles lie
// within the polygon.
void PageCut::AddPolygon(const PageCell& cell) {
  const Vec3 normal = NormalOfRing();
  const double least_turn = 1e-9 * Dot(normal, normal);
  const auto turn = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
    return Dot(normal, Cross(b - a, c - a));
  };
  for (size_t size = ring_.size(); size >= 3; --size) {
    const auto place = [&](size_t at) { return PlaceOf(ring_[at % size]); };
    std::pair best{kInfinity, size_t{0}};
    for (size_t at = 0; at < size && size > 3; ++at) {
      const std::array ear{place(at), place(at + 1), place(at + 2)};
      const double diagonal = Norm(ear[2] - ear[0]);
      bool is_better = diagonal < best.first && turn(ear[0], ear[1], ear[2]) > least_turn;
      for (size_t other = at + 3; is_better && other < at + size; ++other)
        is_better =
            std::min({turn(ear[0], ear[1], place(other)), turn(ear[1], ear[2], place(other)),
                      turn(ear[2], ear[0], place(other))}) < -least_turn;
      if (is_better) best = {diagonal, at};
    }
    const size_t at = best.second;
    AddPiece({ring_[at], ring_[(at + 1) % size], ring_[(at + 2) % size]}, cell);
    ring_.erase(ring_.begin() + static_cast<ptrdiff_t>((at + 1) % size));
  }
}

}  // namespace sluice
