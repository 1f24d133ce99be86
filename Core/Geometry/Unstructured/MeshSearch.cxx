#include "Core/Geometry/Unstructured/MeshSearch.h"

namespace sluice {
namespace {

// A seed may be this share of a triangle's size off a curved surface, which the triangle only
// approximates.
constexpr double kHeightOfSeed = 0.2;

// The widest gap that counts as rounding, in barycentric coordinates. Doubles often began as
// floats.
constexpr double kWidestFloatGap = 1e-2;
constexpr double kWidestDoubleGap = 1e-4;

// The cost of a simplex that the chord only runs beside. It is above any true cost, which is the
// share of the chord that is left.
constexpr double kAlongCrack = 2;

// Whether two faces can be a coarse one and a fine one that hangs on it.
bool MayHang(const FaceWarp& a, const FaceWarp& b) {
  if (!(Dot(a.outward, b.outward) < -0.5)) return false;
  if (std::max(a.radius, b.radius) > 2.5 * std::min(a.radius, b.radius)) return true;
  return std::ranges::find_first_of(a.corners, b.corners) != a.corners.end();
}

class PageSearch {
 public:
  PageSearch(MeshSearch& search, const MeshChord& chord, MeshView& view, const Vec3& image)
      : search_(search), chord_(chord), view_(view), image_(image) {}

  // Each point gets a bit for each side of the box that it is beyond. A cell whose points all share
  // one cannot touch the box.
  void Run(const Bounds& box) {
    thread_local std::vector<uint8_t> codes;
    codes.resize(view_.page().points);
    const auto encode = [&, out = codes.data(), count = codes.size()](const auto& points) {
      const Bounds near = box;
      for (size_t at = 0; at < count; ++at) {
        const Vec4 point = points[at];
        out[at] = unsigned{point[0] < near.low[0]} | unsigned{point[0] > near.high[0]} << 1 |
                  unsigned{point[1] < near.low[1]} << 2 | unsigned{point[1] > near.high[1]} << 3 |
                  unsigned{point[2] < near.low[2]} << 4 | unsigned{point[2] > near.high[2]} << 5;
      }
    };
    view_.terms.moves ? encode(view_.PointsAt(search_.time_weight)) : view_.Points().With(encode);
    const CellPage cells = view_.cells();
    const uint8_t* code_of = codes.data();
    for (int number = 0; number < cells.size(); ++number) {
      if ((cells.HeadOf(number).roles & kTracedCell) == 0) continue;
      const std::span<const uint16_t> points = cells.PointsOf(number);
      unsigned shared = 0xff;
      size_t at = 0;
      for (; at + 4 <= points.size(); at += 4)
        shared &= code_of[points[at]] & code_of[points[at + 1]] & code_of[points[at + 2]] &
                  code_of[points[at + 3]];
      for (; at < points.size(); ++at) shared &= code_of[points[at]];
      if (shared != 0) continue;
      const MeshCell cell = cells[number];
      ForEachSimplex(cell, [&](int corner) {
        Consider(cell,
                 {search_.page, static_cast<uint16_t>(number), static_cast<uint16_t>(corner)});
      });
    }
  }

 private:
  void Consider(const MeshCell& cell, const MeshPlace& place) {
    const AtVertices<Vec4> vertices = view_.VerticesAt(cell, place.corner, search_.time_weight);
    const Simplex simplex(vertices, view_.terms.dimension);
    if (simplex.is_degenerate) return;
    const Vec4 offset = Vec4(image_) - simplex.origin;
    const std::optional<double> cost = search_.fraction
                                           ? ShortfallOf(cell, place, simplex, offset)
                                           : DistanceOf(cell, place, simplex, vertices, offset);
    if (!cost) return;
    const Vec4 middle = vertices[0] + vertices[1] + vertices[2] + vertices[3];
    const std::array rank{view_.HasData(cell, place) ? 0.0 : 1.0, *cost, middle[0], middle[1],
                          middle[2]};
    if (!(rank < search_.rank)) return;
    search_.rank = rank;
    search_.found = place;
    search_.is_in_crack = search_.fraction && *cost == kAlongCrack;
    const MeshGeometry& geometry = *view_.terms.geometry;
    const bool is_moved =
        !search_.fraction && (*cost <= geometry.seed_slack() || geometry.is_curved_surface());
    search_.move = is_moved ? WayInto(simplex, offset) : Vec3{};
  }

  [[nodiscard]] std::optional<double> DistanceOf(const MeshCell& cell, const MeshPlace& place,
                                                 const Simplex& simplex,
                                                 const AtVertices<Vec4>& vertices,
                                                 const Vec4& offset) const {
    const MeshGeometry& geometry = *view_.terms.geometry;
    const Vec4 at = simplex.At(offset);
    double beside = 0;
    for (int vertex = 0; vertex <= view_.terms.dimension; ++vertex) {
      if (at[vertex] < -kSimplexSlack)
        beside = std::max(beside, -at[vertex] / Norm(simplex.GradientOf(vertex)));
    }
    if (!geometry.is_curved_surface()) {
      if (beside <= geometry.seed_slack()) return beside;
      // It may be in a crack, or on a bent face of the boundary as somebody else has split that.
      if (std::min({at[1], at[2], at[3]}) < 0 || at[0] < -0.5) return std::nullopt;
      const std::optional<FaceWarp> warp = WarpOfOpen(cell, FaceOpposite(cell, place.corner, 0));
      return warp && beside <= warp->depth ? std::optional(beside) : std::nullopt;
    }
    // Above a ridge, a point is over neither of its triangles.
    const double height = std::abs(Dot(simplex.normal, offset));
    const double size =
        std::max(Norm((vertices[1] - vertices[0]).xyz()), Norm((vertices[2] - vertices[0]).xyz()));
    if (height > kHeightOfSeed * size || beside > geometry.seed_slack() + height / 2)
      return std::nullopt;
    return std::hypot(beside, height);
  }

  [[nodiscard]] Vec3 WayInto(const Simplex& simplex, const Vec4& offset) const {
    constexpr int kMostSides = 4;
    Vec4 move = -Dot(simplex.normal, offset) * simplex.normal;
    for (int tries = 0; tries < kMostSides; ++tries) {
      const Vec4 at = simplex.At(offset + move);
      if (Least(at) >= -kSimplexSlack) break;
      const Vec3 inward = simplex.GradientOf(NearestSide(at));
      move = move - (Least(at) / Dot(inward, inward)) * Vec4(inward);
    }
    return move.xyz();
  }

  // How much of the chord is left where it leaves the simplex, if it is in it and goes on; or
  // kAlongCrack.
  [[nodiscard]] std::optional<double> ShortfallOf(const MeshCell& cell, const MeshPlace& place,
                                                  const Simplex& simplex,
                                                  const Vec4& offset) const {
    if (std::abs(Dot(simplex.normal, offset)) > search_.reach) return std::nullopt;
    const Vec4 at = simplex.At(offset);
    const double widest = view_.terms.has_float_points ? kWidestFloatGap : kWidestDoubleGap;
    int beyond = -1;
    for (int vertex = 0; vertex <= view_.terms.dimension; ++vertex) {
      if (at[vertex] >= 0 || -at[vertex] <= std::min(2 * RoundingOf(simplex, vertex), widest))
        continue;
      if (beyond >= 0) return std::nullopt;
      beyond = vertex;
    }
    // The chord may also only graze the other side of a crack, where the two sides cross.
    bool is_by_crack = false;
    for (int vertex = 0; vertex <= view_.terms.dimension; ++vertex) {
      is_by_crack =
          is_by_crack || ((beyond < 0 || vertex == beyond) &&
                          IsAcrossCrack(cell, FaceOpposite(cell, place.corner, vertex),
                                        std::abs(at[vertex]) / Norm(simplex.GradientOf(vertex))));
    }
    if (beyond >= 0 && !is_by_crack) return std::nullopt;
    const bool moves = view_.terms.moves;
    const Passage passage(view_,
                          moves ? view_.SimplexAt(cell, place.corner, chord_.from_weight) : simplex,
                          moves ? view_.SimplexAt(cell, place.corner, chord_.to_weight) : simplex,
                          chord_, *search_.fraction);
    const double fraction = passage.FirstExit(0).fraction;
    if (fraction > *search_.fraction + 1e-12) return 1 - fraction;
    return is_by_crack ? std::optional(kAlongCrack) : std::nullopt;
  }

  // Returns the vertex opposite the side on which `at` has its least coordinate.
  [[nodiscard]] int NearestSide(const Vec4& at) const {
    int nearest = 0;
    for (int vertex = 1; vertex <= view_.terms.dimension; ++vertex)
      nearest = at[vertex] < at[nearest] ? vertex : nearest;
    return nearest;
  }

  // Nothing unless it is an open face.
  [[nodiscard]] std::optional<FaceWarp> WarpOfOpen(const MeshCell& cell, int face) const {
    if (face < 0 || view_.cells().Across(cell, face, search_.page).page != kNoPage)
      return std::nullopt;
    return WarpOf(cell, face, view_.PointsAt(search_.time_weight));
  }

  [[nodiscard]] bool IsAcrossCrack(const MeshCell& cell, int face, double width) const {
    const std::optional<FaceWarp> other = WarpOfOpen(cell, face);
    return other && width < std::max(other->depth, search_.left.depth) &&
           MayHang(*other, search_.left);
  }

  MeshSearch& search_;
  const MeshChord& chord_;
  MeshView& view_;
  Vec3 image_;
};

// Numbers from 0 to 26 name the wrapped point and its neighbours along the axes that repeat.
std::optional<Vec3> ImageOf(const Vec3& point, int number, const Space& space) {
  Vec3 image = space.Wrapped(point);
  for (int axis = 0; axis < 3; ++axis, number /= 3) {
    if (number % 3 != 0 && space.period[axis] == 0) return std::nullopt;
    image[axis] += std::array{0, -1, 1}[number % 3] * space.period[axis];
  }
  return image;
}

}  // namespace

FaceWarp WarpOf(const MeshCell& cell, int face, const MovingPoints& points) {
  const int first = cell.faces.starts[face];
  const int size = cell.faces.SizeOf(face);
  const auto corner = [&](int at) { return points[cell.PointAt(first + at % size)].xyz(); };
  FaceWarp warp{.corners = {corner(0), corner(1), corner(2), corner(3)}};
  Vec3 centre{};
  for (int at = 0; at < size; ++at) centre = centre + (1.0 / size) * corner(at);
  Vec3 normal{};
  for (int at = 0; at < size; ++at) {
    normal = normal + Cross(corner(at) - centre, corner(at + 1) - centre);
    warp.radius = std::max(warp.radius, Norm(corner(at) - centre));
  }
  if (!(Norm(normal) > 0)) return warp;
  Vec3 away{};
  for (int at = 0; at < cell.head.points; ++at)
    away = away + (centre - points[cell.points[at]].xyz());
  warp.outward = std::copysign(1 / Norm(normal), Dot(normal, away)) * normal;
  for (int at = 0; at < size && size > 3; ++at)
    warp.depth = std::max(warp.depth, std::abs(Dot(corner(at) - centre, warp.outward)));
  if (warp.depth < kSimplexSlack * warp.radius) warp.depth = 0;
  return warp;
}

MeshSearch SearchAround(const Vec3& point, double time_weight, const MeshGeometry& geometry) {
  constexpr double kReachOffSurface = 0.01;
  const double reach =
      geometry.is_curved_surface() ? kReachOffSurface * Largest(geometry.place().bounds.Size()) : 0;
  return {point, time_weight, reach + geometry.seed_slack()};
}

bool Continue(MeshSearch& search, const MeshChord& chord, MeshView& view) {
  const Vec3 reach{search.reach, search.reach, search.reach};
  for (; search.image < (view.terms.wraps ? 27 : 1); ++search.image, search.page = 0) {
    const auto image = ImageOf(search.point, search.image, view.terms.geometry->space());
    if (!image) continue;
    const Bounds box{*image - reach, *image + reach};
    for (; (search.page = view.terms.mesh->tree.Next(box, search.page)) != kNoPage; ++search.page) {
      if (!view.Open(search.page)) return false;
      PageSearch(search, chord, view, *image).Run(box);
    }
  }
  return true;
}

}  // namespace sluice
