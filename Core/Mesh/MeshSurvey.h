// Where the pages of a mesh are at one time step.
#pragma once

#include "Core/Mesh/CutMesh.h"

namespace sluice {

struct ZoneSurvey {
  std::shared_ptr<const MeshIndex> index;
  Bounds bounds;          // Of the traced cells.
  uint64_t checksum = 0;  // Of the cells and the points.
};

// Collective. Throws Error, naming the cell, if a traced cell has a point that is not finite.
ZoneSurvey SurveyZone(Job& job, const CutMesh& mesh, uint32_t zone,
                      std::span<const PartValues> values);

}  // namespace sluice
