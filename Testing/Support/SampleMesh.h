// Writes a small unstructured mesh from Core alone.
#pragma once

#include "Core/Sources/Blocklets/FieldWriter.h"

namespace sluice {

// The unit cube as a row of hexahedra, polyhedra, tetrahedra and wedges, with "Velocity" at its
// points and "Flux" in its cells, a few to a page. At time 1 its points have moved, and at time 2
// it has other cells. With a `version`, that is the velocity along z.
void WriteSampleMesh(Job& job, FileSystem& files, const std::string& path,
                     const std::vector<double>& times, Compression compression,
                     WriteMode mode = WriteMode::kReplace, std::optional<int> version = {});

}  // namespace sluice
