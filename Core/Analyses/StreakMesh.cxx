#include "Core/Analyses/StreakMesh.h"

#include "Core/Analyses/StreakRefiner.h"

namespace sluice {
namespace {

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

// Adds a rank's nodes, with their cells. A node on the last row or column of a surface has no cell,
// and gets the edge that starts there, so that it too is refined.
class LatticeBuilder {
 public:
  LatticeBuilder(const SeedCurves& curves, int rank, StreakMesh& mesh)
      : curves_(curves),
        lattice_(mesh.lattice),
        mesh_(mesh),
        begin_(lattice_.FirstNodeOf(rank)),
        end_(lattice_.FirstNodeOf(rank + 1)) {}

  void Build() {
    ForEachNode([&](const SeedCurves::Curve& curve, int64_t point, int64_t row) {
      first_ids_.try_emplace(curve.first + point, std::ssize(mesh_.births) - row);
      AddBirth(curve.first + point, row);
    });
    if (lattice_.rows > 1) ForEachNode(std::bind_front(&LatticeBuilder::AddCell, this));
  }

 private:
  template <class Visit>
  void ForEachNode(const Visit& visit) const {
    for (const SeedCurves::Curve& curve : curves_.curves()) {
      const int64_t first = curve.first * lattice_.rows;
      const int64_t end = std::min(end_, first + curve.points * lattice_.rows);
      for (int64_t node = std::max(begin_, first); node < end; ++node)
        visit(curve, (node - first) / lattice_.rows, node % lattice_.rows);
    }
  }

  void AddBirth(int64_t column, int64_t row) {
    mesh_.births.push_back(
        {static_cast<double>(column), static_cast<double>(lattice_.first_release + row)});
  }

  uint32_t IdOf(int64_t column, int64_t row) {
    const int64_t node = column * lattice_.rows + row;
    if (node >= begin_ && node < end_) return static_cast<uint32_t>(first_ids_.at(column) + row);
    const auto [copy, is_new] = copies_.try_emplace(node, mesh_.births.size());
    if (is_new) AddBirth(column, row);
    return copy->second;
  }

  void AddCell(const SeedCurves::Curve& curve, int64_t point, int64_t row) {
    const auto id = [&](int across, int along) {
      return IdOf(curve.first + (point + across) % curve.points, row + along);
    };
    const bool has_next_row = row + 1 < lattice_.rows;
    const bool has_next_column = !lattice_.keeps_columns && point < curve.Segments();
    if (has_next_row && has_next_column) {
      mesh_.triangles.push_back({id(0, 0), id(1, 0), id(1, 1)});
      mesh_.triangles.push_back({id(0, 0), id(1, 1), id(0, 1)});
    } else if (has_next_row || has_next_column) {
      mesh_.edges.push_back({id(0, 0), has_next_row ? id(0, 1) : id(1, 0)});
    }
  }

  const SeedCurves& curves_;
  const StreakLattice& lattice_;
  StreakMesh& mesh_;
  int64_t begin_;
  int64_t end_;
  std::unordered_map<int64_t, int64_t> first_ids_;  // That row 0 of each column would have.
  std::unordered_map<int64_t, uint32_t> copies_;    // Of other ranks' nodes.
};

void CheckRoom(size_t particles, const StreakOptions& options) {
  if (std::cmp_less_equal(particles, options.max_particles_of_rank)) return;
  throw Error("Lower MaximumParticles: one rank would have ", particles,
              " particles, and its memory holds ", options.max_particles_of_rank, ".");
}

// A triangle's part in the normal of one of its corners.
struct NormalTerm {
  Birth birth;
  Vec3 area;
};

// Calls visit(particle, area) for each corner of each triangle, in order.
template <class Visit>
void ForEachCorner(const StreakMesh& mesh, const Visit& visit) {
  for (const Triangle& triangle : mesh.triangles) {
    const auto corner = [&](int at) { return *mesh.points[triangle[at]].position; };
    const Vec3 area = Cross(corner(1) - corner(0), corner(2) - corner(0));
    for (const uint32_t particle : triangle) visit(particle, area);
  }
}

// Sums the terms of this rank's particles in the order of the ranks, which is that of the triangles
// on any number of them. Then it puts each sum in the mail, in place of its terms.
std::vector<Vec3> SumNormals(const StreakMesh& mesh, int rank, Mail& mail) {
  std::vector<Vec3> normals(mesh.births.size());
  const auto add = [&](size_t particle, const Vec3& area) {
    normals[particle] = normals[particle] + area;
  };
  const auto places = PlacesOfBirths(mail, sizeof(NormalTerm), mesh.births);
  mail.try_emplace(rank);
  for (const auto& [sender, bytes] : mail) {
    if (sender == rank) ForEachCorner(mesh, add);
    for (const NormalTerm& term : ToVector<NormalTerm>(bytes))
      add(places.at(term.birth), term.area);
  }
  for (auto& [sender, bytes] : mail) {
    for (const NormalTerm& term : ToVector<NormalTerm>(std::exchange(bytes, {})))
      AppendValue(bytes, normals[places.at(term.birth)]);
  }
  return normals;
}

}  // namespace

StreakMesh BuildStreakMesh(FlowField& field, const SeedCurves& curves, const StreakTimes& times,
                           const StreakOptions& options, StreakParticles& particles) {
  Job& job = field.job();
  StreakMesh mesh;
  job.Together([&] {
    const auto [first, last] = ReleaseRange(curves, times, options);
    const auto& all = curves.curves();
    mesh.lattice = {all.empty() ? 0 : all.back().first + all.back().points, first, last - first + 1,
                    job.ranks().size() - field.advector().store_ranks(),
                    options.output == StreakOutput::kStreaklines};
    const int rank = job.ranks().rank();
    if (rank < mesh.lattice.ranks && mesh.lattice.ranks > 1)
      CheckRoom(mesh.lattice.FirstNodeOf(rank + 1) - mesh.lattice.FirstNodeOf(rank), options);
    LatticeBuilder(curves, rank, mesh).Build();
  });
  mesh.points = particles.Trace(mesh.lattice, mesh.births);

  StreakRefiner refiner(mesh, curves, field.geometry(), options);
  for (int round = 0;
       options.max_edge_length > 0 && round < StreakRefiner::kMaxRounds && !refiner.is_capped();
       ++round) {
    const std::vector<Birth> middles = refiner.ChooseMiddles(job);
    if (!AnyRank(job.ranks(), !middles.empty())) break;
    job.Together([&] { CheckRoom(mesh.births.size() + middles.size(), options); });
    const std::vector<StreakPoint> points = particles.Trace(mesh.lattice, middles);
    job.Together([&] {
      mesh.births.insert(mesh.births.end(), middles.begin(), middles.end());
      mesh.points.insert(mesh.points.end(), points.begin(), points.end());
      refiner.SplitCells();
      job.Poll();
    });
  }
  if (refiner.is_capped()) {
    job.Warn(Text("Refinement stopped at MaximumParticles, ", options.max_particles,
                  ", so some edges are longer than MaximumEdgeLength. Raise either one."));
  }
  refiner.Tear();
  return mesh;
}

std::vector<Vec3> PointNormals(Job& job, const StreakMesh& mesh) {
  const int rank = job.ranks().rank();
  Mail mail;
  std::map<int, std::vector<uint32_t>> asked;
  job.Together([&] {
    if (job.ranks().size() == 1) return;
    ForEachCorner(mesh, [&](uint32_t particle, const Vec3& area) {
      const int owner = mesh.lattice.RankOf(mesh.births[particle]);
      if (owner == rank) return;
      AppendValue(mail[owner], NormalTerm{mesh.births[particle], area});
      asked[owner].push_back(particle);
    });
  });
  mail = Exchange(job.ranks(), std::move(mail));
  std::vector<Vec3> normals;
  job.Together([&] { normals = SumNormals(mesh, rank, mail); });
  for (const auto& [owner, bytes] : Exchange(job.ranks(), std::move(mail))) {
    ByteReader sums(bytes);
    for (const uint32_t particle : asked[owner]) normals[particle] = sums.Value<Vec3>();
  }
  // Where the flow stands still the surface has no area, and any direction will do.
  for (Vec3& normal : normals)
    normal = Norm(normal) > 0 ? (1 / Norm(normal)) * normal : kIdentity[2];
  return normals;
}

}  // namespace sluice
