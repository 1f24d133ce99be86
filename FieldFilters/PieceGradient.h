// Gradients in the pieces of a mesh that the ranks have in memory.
#pragma once

#include "Core/Grid/Catalog.h"
#include "Core/Parallel/Job.h"

class vtkDataSet;

namespace sluice {

struct MeshPiece {
  vtkDataSet* mesh = nullptr;
  uint64_t block = 0;  // The same in all the pieces of one block.
  std::vector<double> values;
};

// Collective. For each piece, the derivatives of each of its values, as GradientInMesh has them.
// Pieces of a block are joined where their points have equal coordinates, and need no ghost cells.
std::vector<std::vector<Vec3>> SlopesInPieces(Job& job, std::span<const MeshPiece> pieces,
                                              const ArrayInfo& array, bool is_geographic);

}  // namespace sluice
