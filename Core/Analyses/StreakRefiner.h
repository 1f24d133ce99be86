// Halves the edges of a streak mesh that are too long, round after round.
#pragma once

#include "Core/Analyses/StreakMesh.h"

namespace sluice {

// Whether an edge is halved depends on that edge alone. So the triangles on both sides of it agree,
// also where they are on different ranks.
class StreakRefiner {
 public:
  static constexpr int kMaxHalvings = 28;
  static constexpr int kMaxRounds = 2 * kMaxHalvings;

  StreakRefiner(StreakMesh& mesh, const SeedCurves& curves, const Geometry& geometry,
                const StreakOptions& options);

  [[nodiscard]] bool is_capped() const { return is_capped_; }

  // Collective. Chooses the edges to halve, and returns where and when to release the particle for
  // each.
  std::vector<Birth> ChooseMiddles(Job& job);
  // Splits the cells along those edges, once their new particles are in the mesh.
  void SplitCells();
  // Removes the cells in which a particle has stopped, or the flow has parted.
  void Tear();

 private:
  // Edges that are earlier in this order are halved first: the longest, and then any.
  using Priority = std::array<uint64_t, 2>;

  [[nodiscard]] const std::optional<Vec3>& PositionOf(uint32_t particle) const {
    return mesh_.points[particle].position;
  }
  [[nodiscard]] double Length(uint32_t a, uint32_t b) const;
  [[nodiscard]] bool IsLong(uint32_t a, uint32_t b) const;
  [[nodiscard]] bool IsTorn(uint32_t a, uint32_t b) const;
  [[nodiscard]] bool CanHalve(uint32_t a, uint32_t b) const;
  [[nodiscard]] bool NeedsMiddle(uint32_t a, uint32_t b) const;
  [[nodiscard]] Birth BirthBetween(const Edge& edge) const;
  [[nodiscard]] Priority PriorityOf(const Edge& edge) const;
  [[nodiscard]] std::optional<uint32_t> MiddleOf(uint32_t a, uint32_t b) const;
  void PutInOrder(uint32_t& a, uint32_t& b) const;
  void FindLongEdges();
  void KeepWithinCap(Job& job);
  void Split(const Triangle& triangle);

  StreakMesh& mesh_;
  const SeedCurves& curves_;
  const Space& space_;
  StreakOptions options_;
  double least_gap_;
  std::vector<Edge> halved_;  // Sorted. Their middles are numbered in that order.
  uint32_t first_middle_ = 0;
  bool is_capped_ = false;
};

}  // namespace sluice
