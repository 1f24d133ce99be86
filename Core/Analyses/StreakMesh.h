// The particles of a streak surface, joined into triangles or lines and refined.
#pragma once

#include "Core/Analyses/StreakParticles.h"

namespace sluice {

enum class StreakOutput : uint8_t { kSurface, kStreaklines, kParticles };

struct StreakOptions {
  StreakOutput output = StreakOutput::kSurface;
  double max_edge_length = 0;  // 0 is no refinement.
  int64_t max_particles = 0;
  double max_age = 0;  // 0 is no limit.
  int64_t max_particles_of_rank = INT32_MAX;
};

using Triangle = std::array<uint32_t, 3>;
using Edge = std::array<uint32_t, 2>;

// This rank's part, with copies of the other ranks' particles along its rim. Cells use only
// particles that are still moving.
struct StreakMesh {
  StreakLattice lattice;
  std::vector<Birth> births;
  std::vector<StreakPoint> points;
  std::vector<Triangle> triangles;  // All turn from the curve towards later releases.
  std::vector<Edge>
      edges;  // Of streaklines, in order along each; or along a surface's last row and column.
};

// Collective. An edge that is too long gets a particle halfway between its ends' births, traced
// from its own release. That depends on the edge alone, so the triangles on both sides agree.
// Where halving cannot shorten an edge, the flow has parted, and its cells are left out.
StreakMesh BuildStreakMesh(FlowField& field, const SeedCurves& curves, const StreakTimes& times,
                           const StreakOptions& options, StreakParticles& particles);

// Collective. Returns a unit normal for each particle, from the triangles around it on all ranks.
std::vector<Vec3> PointNormals(Job& job, const StreakMesh& mesh);

}  // namespace sluice
