#include "Core/Kernel/Physics/Walls.h"

namespace sluice {
namespace {

using AttemptPhase = Attempt::Phase;
using WallProbe = Attempt::Probe;

// In cells: a particle is kept this far inside a wall, and one this near is touching it.
constexpr double kSkin = 1e-7;
constexpr double kTouching = 1e-3;
// A bounce is taken in a step that ends at most this many cells past the wall.
constexpr double kBounceCells = 1e-5;
// A step that has been turned this often is given up, and the particle stays where it is.
constexpr int kMostTurns = 200;
// Fluid that leaves this slowly, beside the particle's own approach, is only rounding.
constexpr double kLeastOutflow = 1e-4;
// Where the velocity on an edge is smeared, that this many cells inside tells a wall from an
// outlet. Fluid slows as it nears a wall, and keeps at least this share of its speed towards an
// outlet.
constexpr double kInsideCells = 4;
constexpr double kKeptOutflow = 0.6;
// In a corner it may not slow. But there it turns, and this many cells on it runs along the wall.
constexpr double kDownstreamCells = 8;
constexpr double kSmearedLeak = 0.05;

}  // namespace

Walls::Walls(const KernelWork& work)
    : setup_(work.setup),
      terms_(*work.setup.physics),
      space_(*work.setup.space),
      lanes_(work.lanes),
      bodies_(*work.bodies) {
  const PhysicsOptions& options = terms_.options;
  watches_surface_ = space_.is_sea && !terms_.is_flat[2] &&
                     (options.is_inertial || options.has_diffusivity_array ||
                      options.diffusivity[2] > 0 || options.walls == WallRule::kStop);
}

Walls::Verdict Walls::Meet(int lane, const Vec3& cells_per_move) {
  Attempt& attempt = bodies_.attempts[lane];
  const std::optional<Barrier> first = FirstWall(lane, cells_per_move);
  const Barrier wall = first ? *first : Surface(lane, cells_per_move[2]);
  if (!first && StopsAtSurface(lane)) {
    lanes_.end[2][lane] = lanes_.position[2][lane] + MoveOf(lane)[2];
    lanes_.Block(lane, wall);
    return End(lane);
  }
  if ((first && terms_.walls == WallRule::kStop) || attempt.phase == AttemptPhase::kLeaving ||
      attempt.turns > kMostTurns) {
    return End(lane);
  }
  if (const auto shorter = attempt.turns == 0 ? ShorterStep(lane, wall) : std::nullopt) {
    lanes_.step_limit[lane] = *shorter;
    return Verdict::kShorten;
  }
  attempt.wall = wall;
  attempt.cells_per_move = cells_per_move;
  attempt.phase = AttemptPhase::kProbing;
  if (wall.leak == kInfinity || wall.normal == Vec3{}) Turn(lane);
  return Verdict::kTryAgain;
}

Walls::Verdict Walls::End(int lane) {
  Barrier& barrier = lanes_.barriers[lane];
  if ((lanes_.blocked & Bit(lane)) != 0 && barrier.reason == StopReason::kMissingData)
    barrier.fraction = std::max(0.0, barrier.fraction - kSkin / barrier.cells);
  return Verdict::kEnd;
}

std::optional<Barrier> Walls::FirstWall(int lane, const Vec3& cells_per_move) const {
  const Vec3 start = At(lanes_.position, lane);
  const double cosine = space_.is_globe ? CosOfLatitude(start[1]) : 1;
  std::optional<Barrier> first;
  if ((lanes_.blocked & Bit(lane)) != 0) first = lanes_.barriers[lane];
  for (int axis = 0; axis < 3; ++axis) {
    const double end = lanes_.end[axis][lane];
    if (end >= setup_.outer_walls.low[axis] && end <= setup_.outer_walls.high[axis]) continue;
    const double face = std::clamp(end, setup_.walls.low[axis], setup_.walls.high[axis]);
    const double fraction = std::max((face - start[axis]) / (end - start[axis]), 0.0);
    if (first && first->fraction <= fraction) continue;
    const double slope = std::copysign(cells_per_move[axis] * (axis == 0 ? cosine : 1), end - face);
    first = {fraction,
             slope * (end - start[axis]),
             StopReason::kLeftDomain,
             slope * kIdentity[axis],
             slope * (end - face),
             axis == 2 && !space_.IsEuclidean() ? kFacetedLeak : kExactLeak};
  }
  if (!first) {
    const bool is_unknown = (lanes_.met_missing_data & Bit(lane)) != 0;
    return is_unknown ? std::optional(Barrier()) : std::nullopt;
  }
  first->normal[0] /= cosine;
  if (setup_.edges == FieldTerms::Edges::kSmeared)
    first->leak = std::max(first->leak, kSmearedLeak);
  if (setup_.edges == FieldTerms::Edges::kClosed || (space_.is_sea && IsLevel(first->normal)))
    first->leak = kInfinity;
  return first;
}

Barrier Walls::Surface(int lane, double cells_per_height) const {
  const double rise = MoveOf(lane)[2];
  const double beyond = lanes_.position[2][lane] + rise - lanes_.end[2][lane];
  return {rise > beyond ? 1 - beyond / rise : 0,
          cells_per_height * std::max(rise, beyond),
          StopReason::kLeftDomain,
          {0, 0, cells_per_height},
          cells_per_height * beyond};
}

// The water itself never takes a particle out of a sea.
bool Walls::StopsAtSurface(int lane) const {
  return terms_.options.walls == WallRule::kStop &&
         (terms_.options.is_inertial || bodies_.jump[2][lane] > 0 ||
          bodies_.settling_velocity[lane] * terms_.down[2] > 0);
}

bool Walls::IsLevel(const Vec3& normal) const {
  const Vec3 on_ground = Abs(Scaled(space_.velocity_scale, normal));
  return on_ground[2] == Largest(on_ground);
}

Vec3 Walls::WayAlong(const Vec3& normal) const {
  Vec3 way = Scaled(space_.velocity_scale, Scaled(space_.velocity_scale, normal));
  for (int axis = 0; axis < 3; ++axis) way[axis] = terms_.is_flat[axis] ? 0 : way[axis];
  return (1 / Dot(normal, way)) * way;
}

Vec3 Walls::AlongContact(int lane, const Vec3& move) const {
  const Vec3 normal = At(bodies_.contact, lane);
  return move - std::max(Dot(normal, move), 0.0) * WayAlong(normal);
}

double Walls::Approach(int lane, const Vec3& velocity, const Barrier& wall) const {
  Vec3 slope = Scaled(space_.velocity_scale, velocity);
  if (space_.map != nullptr)
    slope = space_.map->At(lanes_.position[0][lane], lanes_.position[1][lane]).ToMap(slope);
  return Dot(wall.normal, slope) - wall.retreat / lanes_.step[lane];
}

// It touches the wall, and is pressed against it: any hop would be too small to matter.
bool Walls::Rests(int lane, const Barrier& wall) const {
  const double step = lanes_.step[lane];
  const double speed = std::abs(Approach(lane, At(bodies_.velocity, lane), wall));
  const double response = 1 / (bodies_.stokes_rate[lane] * bodies_.drag[lane] * terms_.seconds);
  return wall.fraction * wall.cells <= kTouching &&
         (speed * step < 0.02 * wall.cells || speed * response < kTouching);
}

// A bounce needs the velocity at the wall, so the step must end there. A diffusing particle's is
// never shortened, as that would favour the jumps that miss the wall.
std::optional<double> Walls::ShorterStep(int lane, const Barrier& wall) const {
  const PhysicsOptions& options = terms_.options;
  if (!options.is_inertial || options.Diffuses() || terms_.walls != WallRule::kBounce ||
      wall.normal == Vec3{} || wall.beyond <= kBounceCells || Rests(lane, wall)) {
    return std::nullopt;
  }
  const double step = lanes_.step[lane];
  const double speed = Approach(lane, At(bodies_.velocity, lane), wall);
  const double way = wall.fraction * wall.cells + kBounceCells / 2;
  if (speed <= 0) return step * std::max(0.5, way / wall.cells);
  // On the parabola that has its speed at the start, and ends where the step does.
  const double gain = wall.cells - speed * step;
  const double root = std::sqrt(std::max(speed * step * speed * step + 4 * gain * way, 0.0));
  return step * std::min(2 * way / (speed * step + root), 1 - 1e-6);
}

Vec3 Walls::MoveToWall(int lane) const {
  const Attempt& attempt = bodies_.attempts[lane];
  const Vec3 move = attempt.wall.fraction * (1 - 1e-6) * MoveOf(lane);
  if (attempt.probe == WallProbe::kAtWall) return move;
  if (attempt.probe == WallProbe::kInside)
    return move - kInsideCells * attempt.wall.depth * WayAlong(attempt.wall.normal);
  const Vec3 along = SlopeAlongWall(attempt);
  const double cells = Largest(Abs(Scaled(attempt.cells_per_move, along)));
  return move + (kDownstreamCells * attempt.wall.depth / cells) * along;
}

Vec3 Walls::SlopeAlongWall(const Attempt& attempt) const {
  const Vec3 slope = Scaled(space_.velocity_scale, attempt.fluid_at_wall);
  return slope - Dot(attempt.wall.normal, slope) * WayAlong(attempt.wall.normal);
}

double Walls::LeastOutflow(int lane, const Vec3& fluid) const {
  const Barrier& wall = bodies_.attempts[lane].wall;
  return std::max(wall.leak * Norm(fluid) * Norm(Scaled(space_.velocity_scale, wall.normal)),
                  kLeastOutflow * wall.cells / lanes_.step[lane]);
}

void Walls::TurnOrLeave(int lane) {
  Attempt& attempt = bodies_.attempts[lane];
  const Vec3 fluid = lanes_.direction[lane] * FirstThree(lanes_.velocity[1][lane]);
  const double approach = Approach(lane, fluid, attempt.wall);
  const WallProbe probe = std::exchange(attempt.probe, WallProbe::kAtWall);
  if (probe == WallProbe::kAtWall) attempt.fluid_at_wall = fluid;
  const double outflow =
      probe == WallProbe::kInside ? Approach(lane, attempt.fluid_at_wall, attempt.wall) : approach;
  if (outflow <= std::max(LeastOutflow(lane, fluid), kKeptOutflow * approach)) return Turn(lane);

  const Vec3 along = SlopeAlongWall(attempt);
  const Vec3 across = Scaled(space_.velocity_scale, attempt.fluid_at_wall) - along;
  if (probe == WallProbe::kAtWall && setup_.edges == FieldTerms::Edges::kSmeared) {
    attempt.probe = WallProbe::kInside;
  } else if (probe == WallProbe::kInside && Norm(along) > Norm(across) &&
             Scaled(attempt.cells_per_move, along) != Vec3{}) {
    attempt.probe = WallProbe::kDownstream;
  } else {
    attempt.phase = AttemptPhase::kLeaving;
  }
}

// The jump is mirrored along the diffusivity times the normal, and not along the normal itself.
// Otherwise a sloping bed would turn long horizontal jumps into vertical ones.
void Walls::Turn(int lane) {
  Attempt& attempt = bodies_.attempts[lane];
  attempt.phase = AttemptPhase::kTurned;
  const Barrier& wall = attempt.wall;
  const Vec3& normal = wall.normal;
  if (++attempt.turns > kMostTurns || normal == Vec3{}) return TurnBlindly(lane);

  const bool bounces = terms_.walls == WallRule::kBounce;
  const Vec3 along = SumOfRows(terms_.to_move, normal);
  const Vec3 spread = Scaled(At(bodies_.diffusivity, lane), along);
  const double across = Dot(along, spread);
  const double advanced = std::max(Dot(normal, At(bodies_.advance, lane)) - wall.retreat, 0.0);
  const double jumped = std::max(Dot(normal, At(bodies_.jump, lane)), 0.0);
  const double by_jump =
      jumped > 0 ? std::min(wall.beyond * jumped / (jumped + advanced), jumped) : 0;
  const Vec3 conormal =
      across > 0 ? (1 / across) * Multiply(terms_.to_move, spread) : WayAlong(normal);
  Set(bodies_.jump, lane, At(bodies_.jump, lane) - (bounces ? 2 : 1) * by_jump * conormal);

  // Without momentum, only diffusion across the wall can take a particle off it again.
  double rebound = 0;
  if (bounces && terms_.options.is_inertial && !Rests(lane, wall)) {
    rebound = terms_.options.restitution;
  } else if (bounces && across > 0) {
    const double deviation = std::sqrt(2 * across * lanes_.step[lane] * terms_.seconds);
    rebound = advanced > deviation ? deviation / advanced : 1;
  }
  Vec3 way = WayAlong(normal);
  // In a narrow groove, it keeps to the other wall as well.
  if (const double into_other = Dot(attempt.contact, way); rebound == 0 && into_other < 0) {
    const Vec3 kept = way - into_other * attempt.way_back;
    if (Dot(normal, kept) > 1e-6) way = (1 / Dot(normal, kept)) * kept;
  }
  const double back = (1 + rebound) * (wall.beyond - by_jump) + kSkin;
  Set(bodies_.advance, lane, At(bodies_.advance, lane) - back * way);
  if (advanced <= jumped) return;
  if (rebound == 0) std::tie(attempt.contact, attempt.way_back) = std::tie(normal, way);
  if (!terms_.options.is_inertial) return;

  const Vec3 velocity = At(bodies_.end_velocity, lane);
  Vec3 change = (1 + rebound) * std::max(Approach(lane, velocity, wall), 0.0) * way;
  if (space_.map != nullptr)
    change = space_.map->At(lanes_.position[0][lane], lanes_.position[1][lane]).ToGround(change);
  for (int axis = 0; axis < 3; ++axis) change[axis] /= space_.velocity_scale[axis];
  Set(bodies_.end_velocity, lane, velocity - change);
  if (rebound > 0) bodies_.end_drag[lane] = 0;
}

// Where the wall's normal is not known, parts of the move are dropped in turn: the vertical, the
// jump, and then all. A dropped jump keeps a cloud well mixed, as a mirrored one does.
void Walls::TurnBlindly(int lane) {
  const bool gives_up = bodies_.attempts[lane].turns > kMostTurns;
  if (!gives_up && MoveOf(lane)[2] != 0) {
    bodies_.advance[2][lane] = bodies_.jump[2][lane] = bodies_.end_velocity[2][lane] = 0;
    return;
  }
  const bool had_jump = At(bodies_.jump, lane) != Vec3{};
  Set(bodies_.jump, lane, {});
  if (had_jump && !gives_up) return;
  Set(bodies_.advance, lane, {});
  Set(bodies_.end_velocity, lane, {});
  bodies_.attempts[lane].turns = kMostTurns + 1;
}

}  // namespace sluice
