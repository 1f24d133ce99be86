#include "Core/Analyses/StreakRefiner.h"

namespace sluice {
namespace {

// How often an edge may be halved beyond what one as long as the whole domain would need.
constexpr int kSpareHalvings = 6;
// How closely a tear is found in release time, in release intervals.
constexpr double kReleaseGapAtTears = 0.125;

Edge Sorted(uint32_t a, uint32_t b) { return {std::min(a, b), std::max(a, b)}; }

}  // namespace

StreakRefiner::StreakRefiner(StreakMesh& mesh, const SeedCurves& curves, const Geometry& geometry,
                             const StreakOptions& options)
    : mesh_(mesh), curves_(curves), space_(geometry.space()), options_(options) {
  const double per_degree = space_.length_per_degree;
  const Vec3 size =
      Scaled(geometry.place().bounds.Size(), {per_degree, per_degree, space_.length_per_z});
  const double needed = std::max(std::ceil(std::log2(Norm(size) / options.max_edge_length)), 0.0);
  least_gap_ = std::exp2(-std::min<double>(needed + kSpareHalvings, kMaxHalvings));
}

std::vector<Birth> StreakRefiner::ChooseMiddles(Job& job) {
  job.Together([&] { FindLongEdges(); });
  KeepWithinCap(job);
  first_middle_ = static_cast<uint32_t>(mesh_.births.size());
  std::vector<Birth> middles;
  job.Together([&] {
    for (const Edge& edge : halved_) middles.push_back(BirthBetween(edge));
  });
  return middles;
}

void StreakRefiner::FindLongEdges() {
  halved_.clear();
  const auto consider = [&](uint32_t a, uint32_t b) {
    if (NeedsMiddle(a, b)) halved_.push_back(Sorted(a, b));
  };
  for (const auto& [a, b, c] : mesh_.triangles) {
    consider(a, b);
    consider(b, c);
    consider(c, a);
  }
  for (const auto& [a, b] : mesh_.edges) consider(a, b);
  std::ranges::sort(halved_);
  halved_.erase(std::unique(halved_.begin(), halved_.end()), halved_.end());
}

// Finds, a bit at a time, the first priority for which there is no room on all ranks together.
void StreakRefiner::KeepWithinCap(Job& job) {
  Communicator& ranks = job.ranks();
  const auto is_own = [&](const Birth& birth) {
    return mesh_.lattice.RankOf(birth) == ranks.rank();
  };
  const auto has_own_middle = [&](const Edge& edge) { return is_own(BirthBetween(edge)); };
  const int64_t room =
      options_.max_particles - SumOverRanks(ranks, std::ranges::count_if(mesh_.births, is_own));
  if (SumOverRanks(ranks, std::ranges::count_if(halved_, has_own_middle)) <= room) return;
  is_capped_ = true;
  std::vector<Priority> own;
  job.Together([&] {
    for (const Edge& edge : halved_) {
      if (has_own_middle(edge)) own.push_back(PriorityOf(edge));
    }
    std::ranges::sort(own);
  });
  Priority limit{};
  for (int bit = 0; bit < 128; ++bit) {
    Priority tried = limit;
    tried[bit / 64] |= uint64_t{1} << (63 - bit % 64);
    if (SumOverRanks(ranks, std::ranges::lower_bound(own, tried) - own.begin()) <= room)
      limit = tried;
  }
  std::erase_if(halved_, [&](const Edge& edge) { return PriorityOf(edge) >= limit; });
}

Birth StreakRefiner::BirthBetween(const Edge& edge) const {
  const Birth& one = mesh_.births[edge[0]];
  const Birth& other = mesh_.births[edge[1]];
  return {curves_.Middle(one.parameter, other.parameter), (one.release + other.release) / 2};
}

StreakRefiner::Priority StreakRefiner::PriorityOf(const Edge& edge) const {
  return {~std::bit_cast<uint64_t>(Length(edge[0], edge[1])), BirthHash()(BirthBetween(edge))};
}

// A distance on the globe may round differently from its two ends, and ranks must agree on it.
void StreakRefiner::PutInOrder(uint32_t& a, uint32_t& b) const {
  const Birth& one = mesh_.births[a];
  const Birth& other = mesh_.births[b];
  if (std::pair(other.parameter, other.release) < std::pair(one.parameter, one.release))
    std::swap(a, b);
}

void StreakRefiner::Tear() {
  const auto parts = [&](uint32_t a, uint32_t b) {
    return !PositionOf(a) || !PositionOf(b) || IsTorn(a, b);
  };
  std::erase_if(mesh_.triangles, [&](const Triangle& t) {
    return parts(t[0], t[1]) || parts(t[1], t[2]) || parts(t[2], t[0]);
  });
  std::erase_if(mesh_.edges, [&](const Edge& edge) { return parts(edge[0], edge[1]); });
}

void StreakRefiner::SplitCells() {
  for (const Triangle& triangle : std::exchange(mesh_.triangles, {})) Split(triangle);
  for (const auto& [a, b] : std::exchange(mesh_.edges, {})) {
    const auto middle = MiddleOf(a, b);
    mesh_.edges.push_back({a, middle.value_or(b)});
    if (middle) mesh_.edges.push_back({*middle, b});
  }
}

// An edge that only the cap kept long says nothing about the flow. Neighbours that have passed
// on either side of a pole are a turn apart on the map.
bool StreakRefiner::IsTorn(uint32_t a, uint32_t b) const {
  if (space_.is_globe && std::abs((*PositionOf(a))[0] - (*PositionOf(b))[0]) > 180) return true;
  return IsLong(a, b) && !(is_capped_ && CanHalve(a, b));
}

// The length of an edge, or 0 if either of its particles has stopped.
double StreakRefiner::Length(uint32_t a, uint32_t b) const {
  PutInOrder(a, b);
  return PositionOf(a) && PositionOf(b) ? space_.Distance(*PositionOf(a), *PositionOf(b)) : 0;
}

bool StreakRefiner::IsLong(uint32_t a, uint32_t b) const {
  return options_.max_edge_length > 0 && Length(a, b) > options_.max_edge_length;
}

bool StreakRefiner::CanHalve(uint32_t a, uint32_t b) const {
  const Birth& one = mesh_.births[a];
  const Birth& other = mesh_.births[b];
  return std::max(std::abs(curves_.Gap(one.parameter, other.parameter)),
                  std::abs(one.release - other.release)) > least_gap_;
}

// An edge to a particle that has stopped has no length, but the surface ends somewhere along it.
// Left whole, it would take the moving part with it.
bool StreakRefiner::NeedsMiddle(uint32_t a, uint32_t b) const {
  if (PositionOf(a).has_value() == PositionOf(b).has_value()) {
    return IsLong(a, b) && CanHalve(a, b);
  }
  PutInOrder(a, b);
  const Birth& one = mesh_.births[a];
  const Birth& other = mesh_.births[b];
  const double apart =
      space_.Distance(curves_.PointAt(one.parameter), curves_.PointAt(other.parameter));
  return (apart > options_.max_edge_length / 2 ||
          std::abs(one.release - other.release) > kReleaseGapAtTears) &&
         CanHalve(a, b);
}

std::optional<uint32_t> StreakRefiner::MiddleOf(uint32_t a, uint32_t b) const {
  if (!NeedsMiddle(a, b)) return std::nullopt;
  const auto found = std::ranges::lower_bound(halved_, Sorted(a, b));
  if (found == halved_.end() || *found != Sorted(a, b)) return std::nullopt;
  return first_middle_ + static_cast<uint32_t>(found - halved_.begin());
}

// Halves the longest marked edge first, and then those of the two parts, which keeps them stout.
void StreakRefiner::Split(const Triangle& triangle) {
  int longest = -1;
  double length = -1;
  for (int side = 0; side < 3; ++side) {
    const uint32_t from = triangle[side];
    const uint32_t to = triangle[(side + 1) % 3];
    if (Length(from, to) <= length || !MiddleOf(from, to)) continue;
    longest = side;
    length = Length(from, to);
  }
  if (longest < 0) return mesh_.triangles.push_back(triangle);
  const uint32_t a = triangle[longest];
  const uint32_t b = triangle[(longest + 1) % 3];
  const uint32_t c = triangle[(longest + 2) % 3];
  const uint32_t middle = *MiddleOf(a, b);
  Split({a, middle, c});
  Split({middle, b, c});
}

}  // namespace sluice
