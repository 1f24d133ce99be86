#include "Core/Analyses/StreakMesh.h"

namespace sluice {
namespace {

// How often an edge may be halved beyond what one as long as the whole domain would need.
constexpr int kSpareHalvings = 6;
constexpr int kMaxHalvings = 28;
// How closely a tear is found in release time, in release intervals.
constexpr double kReleaseGapAtTears = 0.125;
constexpr int kMaxRounds = 2 * kMaxHalvings;

// The first and last release that are on the surface now.
std::pair<int64_t, int64_t> ReleaseRange(const SeedCurves& curves, const StreakTimes& times,
                                         const StreakOptions& options) {
  constexpr double kRounding = 1e-6;
  const double elapsed = std::abs(times.now - times.start) / times.release_interval;
  const double oldest =
      options.max_age > 0 ? elapsed - options.max_age / times.release_interval : 0;
  const double first = std::max(std::ceil(oldest - kRounding), 0.0);
  const double last = std::floor(elapsed + kRounding);
  const double count = (last - first + 1) * static_cast<double>(curves.PointCount());
  if (count <= static_cast<double>(options.max_particles) && last < 0x1p52) {
    return {static_cast<int64_t>(first), static_cast<int64_t>(last)};
  }
  throw Error("ReleaseInterval of ", times.release_interval, " and ", curves.PointCount(),
              " seeds make ", count, " particles, more than MaximumParticles, ",
              options.max_particles, ".");
}

void AddLattice(const SeedCurves::Curve& curve, std::pair<int64_t, int64_t> releases,
                StreakOutput output, StreakMesh& mesh) {
  const int64_t rows = releases.second - releases.first + 1;
  const auto id = [&, base = std::ssize(mesh.births)](int64_t point, int64_t row) {
    return static_cast<uint32_t>(base + point % curve.points * rows + row);
  };
  const bool as_lines = output == StreakOutput::kStreaklines || curve.points == 1;
  for (int64_t point = 0; point < curve.points; ++point) {
    for (int64_t row = 0; row < rows; ++row) {
      mesh.births.push_back(
          {static_cast<double>(curve.first + point), static_cast<double>(releases.first + row)});
      if (row + 1 == rows) continue;
      if (as_lines) {
        mesh.edges.push_back({id(point, row), id(point, row + 1)});
      } else if (point < curve.Segments()) {
        mesh.triangles.push_back({id(point, row), id(point + 1, row), id(point + 1, row + 1)});
        mesh.triangles.push_back({id(point, row), id(point + 1, row + 1), id(point, row + 1)});
      }
    }
  }
}

class Refiner {
 public:
  Refiner(StreakMesh& mesh, const SeedCurves& curves, const Geometry& geometry,
          const StreakOptions& options)
      : grid_(mesh), curves_(curves), space_(geometry.space()), options_(options) {
    const double per_degree = space_.length_per_degree;
    const Vec3 size =
        Scaled(geometry.place().bounds.Size(), {per_degree, per_degree, space_.length_per_z});
    const double needed = std::max(std::ceil(std::log2(Norm(size) / options.max_edge_length)), 0.0);
    least_gap_ = std::exp2(-std::min<double>(needed + kSpareHalvings, kMaxHalvings));
  }

  [[nodiscard]] bool is_capped() const { return is_capped_; }

  // Chooses the edges to halve, and returns where and when to release the particle for each.
  std::vector<Birth> ChooseMiddles() {
    std::vector<Edge> long_edges;
    const auto consider = [&](uint32_t a, uint32_t b) {
      if (NeedsMiddle(a, b)) long_edges.push_back(Sorted(a, b));
    };
    for (const auto& [a, b, c] : grid_.triangles) {
      consider(a, b);
      consider(b, c);
      consider(c, a);
    }
    for (const auto& [a, b] : grid_.edges) consider(a, b);
    std::ranges::sort(long_edges);
    long_edges.erase(std::unique(long_edges.begin(), long_edges.end()), long_edges.end());
    KeepWithinCap(long_edges);

    halved_ = std::move(long_edges);
    first_middle_ = static_cast<uint32_t>(grid_.births.size());
    std::vector<Birth> middles;
    for (const auto& [a, b] : halved_) {
      const Birth& one = grid_.births[a];
      const Birth& other = grid_.births[b];
      middles.push_back(
          {curves_.Middle(one.parameter, other.parameter), (one.release + other.release) / 2});
    }
    return middles;
  }

  // Splits the cells along those edges, once their new particles are in the mesh.
  void SplitCells() {
    for (const Triangle& triangle : std::exchange(grid_.triangles, {})) Split(triangle);
    for (const auto& [a, b] : std::exchange(grid_.edges, {})) {
      const auto middle = MiddleOf(a, b);
      grid_.edges.push_back({a, middle.value_or(b)});
      if (middle) grid_.edges.push_back({*middle, b});
    }
  }

  // An edge that only the cap kept long says nothing about the flow. Neighbours that have passed
  // on either side of a pole are a turn apart on the map.
  [[nodiscard]] bool IsTorn(uint32_t a, uint32_t b) const {
    if (space_.is_globe && std::abs((*grid_.positions[a])[0] - (*grid_.positions[b])[0]) > 180)
      return true;
    return IsLong(a, b) && !(is_capped_ && CanHalve(a, b));
  }

 private:
  static Edge Sorted(uint32_t a, uint32_t b) { return {std::min(a, b), std::max(a, b)}; }

  // The length of an edge, or 0 if either of its particles has stopped.
  [[nodiscard]] double Length(uint32_t a, uint32_t b) const {
    const auto& positions = grid_.positions;
    return positions[a] && positions[b] ? space_.Distance(*positions[a], *positions[b]) : 0;
  }

  [[nodiscard]] bool IsLong(uint32_t a, uint32_t b) const {
    return options_.max_edge_length > 0 && Length(a, b) > options_.max_edge_length;
  }

  [[nodiscard]] bool CanHalve(uint32_t a, uint32_t b) const {
    const Birth& one = grid_.births[a];
    const Birth& other = grid_.births[b];
    return std::max(std::abs(curves_.Gap(one.parameter, other.parameter)),
                    std::abs(one.release - other.release)) > least_gap_;
  }

  // An edge to a particle that has stopped has no length, but the surface ends somewhere along it.
  // Left whole, it would take the moving part with it.
  [[nodiscard]] bool NeedsMiddle(uint32_t a, uint32_t b) const {
    if (grid_.positions[a].has_value() == grid_.positions[b].has_value()) {
      return IsLong(a, b) && CanHalve(a, b);
    }
    const Birth& one = grid_.births[a];
    const Birth& other = grid_.births[b];
    const double apart =
        space_.Distance(curves_.PointAt(one.parameter), curves_.PointAt(other.parameter));
    return (apart > options_.max_edge_length / 2 ||
            std::abs(one.release - other.release) > kReleaseGapAtTears) &&
           CanHalve(a, b);
  }

  void KeepWithinCap(std::vector<Edge>& edges) {
    const int64_t room = options_.max_particles - std::ssize(grid_.births);
    if (std::ssize(edges) <= room) return;
    is_capped_ = true;
    std::ranges::stable_sort(edges, std::greater(),
                             [&](const Edge& e) { return Length(e[0], e[1]); });
    edges.resize(room);
    std::ranges::sort(edges);
  }

  [[nodiscard]] std::optional<uint32_t> MiddleOf(uint32_t a, uint32_t b) const {
    if (!NeedsMiddle(a, b)) return std::nullopt;
    const auto found = std::ranges::lower_bound(halved_, Sorted(a, b));
    if (found == halved_.end() || *found != Sorted(a, b)) return std::nullopt;
    return first_middle_ + static_cast<uint32_t>(found - halved_.begin());
  }

  // Halves the longest marked edge first, and then those of the two parts, which keeps them stout.
  void Split(const Triangle& triangle) {
    int longest = -1;
    double length = -1;
    for (int side = 0; side < 3; ++side) {
      const uint32_t from = triangle[side];
      const uint32_t to = triangle[(side + 1) % 3];
      if (Length(from, to) <= length || !MiddleOf(from, to)) continue;
      longest = side;
      length = Length(from, to);
    }
    if (longest < 0) return grid_.triangles.push_back(triangle);
    const uint32_t a = triangle[longest];
    const uint32_t b = triangle[(longest + 1) % 3];
    const uint32_t c = triangle[(longest + 2) % 3];
    const uint32_t middle = *MiddleOf(a, b);
    Split({a, middle, c});
    Split({middle, b, c});
  }

  StreakMesh& grid_;
  const SeedCurves& curves_;
  const Space& space_;
  StreakOptions options_;
  double least_gap_;
  std::vector<Edge> halved_;  // Sorted. Their middles are numbered in that order.
  uint32_t first_middle_ = 0;
  bool is_capped_ = false;
};

void Tear(StreakMesh& mesh, const Refiner& refiner) {
  const auto parts = [&](uint32_t a, uint32_t b) {
    return !mesh.positions[a] || !mesh.positions[b] || refiner.IsTorn(a, b);
  };
  std::erase_if(mesh.triangles, [&](const Triangle& t) {
    return parts(t[0], t[1]) || parts(t[1], t[2]) || parts(t[2], t[0]);
  });
  std::erase_if(mesh.edges, [&](const Edge& edge) { return parts(edge[0], edge[1]); });
}

}  // namespace

StreakMesh BuildStreakMesh(FlowField& field, const SeedCurves& curves, const StreakTimes& times,
                           const StreakOptions& options, StreakParticles& particles) {
  Job& job = field.job();
  StreakMesh mesh;
  job.Together([&] {
    const auto releases = ReleaseRange(curves, times, options);
    for (const auto& curve : curves.curves()) AddLattice(curve, releases, options.output, mesh);
  });
  mesh.positions = particles.Trace(mesh.births);

  Refiner refiner(mesh, curves, field.geometry(), options);
  for (int round = 0; options.max_edge_length > 0 && round < kMaxRounds && !refiner.is_capped();
       ++round) {
    std::vector<Birth> middles;
    job.Together([&] { middles = refiner.ChooseMiddles(); });
    if (middles.empty()) break;
    const auto positions = particles.Trace(middles);
    job.Together([&] {
      mesh.births.insert(mesh.births.end(), middles.begin(), middles.end());
      mesh.positions.insert(mesh.positions.end(), positions.begin(), positions.end());
      refiner.SplitCells();
      job.Poll();
    });
  }
  if (refiner.is_capped()) {
    job.Warn(Text("Refinement stopped at MaximumParticles, ", options.max_particles,
                  ", so some edges are longer than MaximumEdgeLength. Raise either one."));
  }
  Tear(mesh, refiner);
  return mesh;
}

std::vector<Vec3> PointNormals(const StreakMesh& mesh) {
  std::vector<Vec3> normals(mesh.births.size());
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3& corner = *mesh.positions[triangle[0]];
    const Vec3 area =
        Cross(*mesh.positions[triangle[1]] - corner, *mesh.positions[triangle[2]] - corner);
    for (const uint32_t particle : triangle) normals[particle] = normals[particle] + area;
  }
  // Where the flow stands still the surface has no area, and any direction will do.
  for (Vec3& normal : normals)
    normal = Norm(normal) > 0 ? (1 / Norm(normal)) * normal : kIdentity[2];
  return normals;
}

}  // namespace sluice
