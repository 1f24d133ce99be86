// Says on which of the user's surfaces a particle has ended.
#pragma once

#include "Core/Analyses/Facets.h"
#include "Core/Grid/BoxTree.h"
#include "Core/Scheduling/FlowField.h"

namespace sluice {

class Boundaries {
 public:
  // Collective. The field must outlive it.
  Boundaries(FlowField& field, std::span<const FacetBlock> blocks);

  // The nearest block, if the particle has stopped at an edge or a mask and one is there; else -1.
  [[nodiscard]] int BlockOf(const Particle& particle) const;

 private:
  const FlowField& field_;
  Vec3 scale_{};               // From world units to mean cell sizes, the unit of the facets.
  std::vector<Facet> facets_;  // Their warps say how far from them a particle may be.
  std::vector<int> blocks_;
  BoxTree tree_;
};

}  // namespace sluice
