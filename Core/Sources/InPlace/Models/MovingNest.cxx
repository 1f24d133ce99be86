#include "Core/Sources/InPlace/Models/MovingNest.h"

namespace sluice {
namespace {

struct NestPlace {
  Index3 move{};
  LazyArray points;
};

// Each point is taken from the first place that has it.
LazyArray CoveredGround(const std::vector<NestPlace>& places, const Index3& size) {
  return OverPlane(2, [places, size](const Box& box) {
    std::vector<double> points(2 * box.Count(), kNaN);
    Box known;
    for (const NestPlace& place : places) {
      const Box part = Intersection(box, Shifted({{}, size}, place.move));
      if (part.Empty() || Contains(known, part)) continue;
      known = part;
      const std::vector<double> own =
          ReadPlane(place.points, Shifted(part, {-place.move[0], -place.move[1], 0}));
      ForEachIndex(part, [&](const Index3& at) {
        double* to = &points[2 * box.OffsetOf(at)];
        if (std::isnan(*to)) std::copy_n(&own[2 * part.OffsetOf(at)], 2, to);
      });
    }
    return points;
  });
}

}  // namespace

std::vector<Index3> FollowNest(const ModelVariables& variables, size_t steps, GridPlane& plane) {
  const std::string name = plane.pair[0].NameAndFile();
  if (steps < 2 || !variables.Has(plane.pair[0].name()) || !variables.Has(plane.pair[1].name()))
    return {};
  const LazyArray series =
      Joined({"", Centering::kPoints, ScalarType::kFloat64, 2},
             {variables[plane.pair[0].name()], variables[plane.pair[1].name()]});
  std::vector<NestPlace> places;
  std::vector<Index3> moves;
  GridPlane earlier = plane;
  Box all;
  for (uint32_t step = 0; step < steps; ++step) {
    const LazyArray now = OverPlane(2, [series, step](const Box& box) {
      return ReadAsDoubles(series, step, 0, std::array{BoxTarget{box}});
    });
    if (places.empty() || (series.IsAt(step) && ReadPlane(now, BoxAt({})) !=
                                                    ReadPlane(places.back().points, BoxAt({})))) {
      GridPlane moved = plane;
      moved.points = std::make_shared<CurvedPlane>(now, plane.Points(), plane.is_globe, name);
      const std::optional<Vec2> by = places.empty() ? Vec2{} : OffsetWithin(earlier, moved);
      if (!by || (*by)[0] != std::floor((*by)[0]) || (*by)[1] != std::floor((*by)[1])) {
        throw Error(name, " changes at step ", step,
                    ", and not as a nest that moves by whole cells ",
                    "and overlaps its last place. Give FileName the files of one domain.");
      }
      const Index3 last = places.empty() ? Index3{} : places.back().move;
      places.push_back(
          {{last[0] + std::llround((*by)[0]), last[1] + std::llround((*by)[1]), 0}, now});
      all = Hull(places.size() == 1 ? Box{{}, plane.Points()} : all,
                 Shifted({{}, plane.Points()}, places.back().move));
      earlier = moved;
    }
    moves.push_back(places.back().move);
  }
  if (all.Sizes() == plane.Points()) return {};
  for (const int axis : {0, 1}) {
    for (Index3& move : moves) move[axis] -= all.begin[axis];
    for (NestPlace& place : places) place.move[axis] -= all.begin[axis];
  }
  CheckGridSize(all.Sizes());
  plane.points = std::make_shared<CurvedPlane>(CoveredGround(places, plane.Points()), all.Sizes(),
                                               plane.is_globe, name);
  for (const int axis : {0, 1}) plane.site.placed.axes[axis].size = all.Size(axis);
  return moves;
}

}  // namespace sluice
