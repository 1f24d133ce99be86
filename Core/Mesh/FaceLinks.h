// Finds the neighbours of faces across pages, parts and ranks.
#pragma once

#include "Core/Mesh/CutMesh.h"

namespace sluice {

// Collective. Sends each face to the rank that its shape names, which pairs them, and fills in the
// links of the zone's pages.
void LinkFaces(Job& job, std::vector<OuterFace> faces, CutZone& zone);

// Collective. Whether the faces that were joined by their coordinates alone still lie on each
// other. They do not, for instance, once a sliding interface has slid.
bool SeamsHold(Communicator& ranks, const CutZone& zone, std::span<const PartValues> values);

}  // namespace sluice
