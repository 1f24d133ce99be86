// Between the points of VTK's data sets and Core's particles.
#pragma once

#include <vtkPolyData.h>

#include <functional>

#include "Core/Base/ThreadTeam.h"
#include "Core/ParticleFiles/Particles.h"

namespace sluice {

// Its positions, and its named numeric point arrays but for the ghost array. `unusable` gets a note
// on each of the others.
ParticleArrays PointArraysOf(vtkDataSet* data, std::vector<std::string>& unusable);

// The points for which `is_kept` holds, or all if it is empty. It refers to the data set's own
// memory where it can. `data` must have all of `arrays`.
ParticleBlock ParticlesOf(vtkDataSet* data, const ParticleArrays& arrays,
                          const std::function<bool(vtkIdType)>& is_kept);

// Becomes polygonal data with a vertex for each particle.
class ParticleOutput {
 public:
  // Returns room for each array.
  std::vector<std::byte*> Allocate(const ParticleArrays& arrays, int64_t count);
  // Call it once the arrays from Allocate are filled.
  void MoveTo(ThreadTeam& team, vtkPolyData* output);

 private:
  ParticleArrays arrays_;
  std::vector<vtkSmartPointer<vtkDataArray>> values_;
};

}  // namespace sluice
