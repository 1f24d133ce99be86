// Seeds on one block of a tracer's own input, such as an inlet.
#pragma once

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include "Core/Parallel/Job.h"

namespace sluice {

struct PatchRequest {
  std::string name;   // Empty is the one that is named as an inlet.
  int64_t count = 0;  // The most seeds; 0 is one for each face.
};

// A vtkSluicePatchSeeds has no input, so its output only carries its request to the tracer.
void AskForPatch(const PatchRequest& request, vtkDataObject* output);
std::optional<PatchRequest> PatchAskedFor(vtkDataObject* seeds);

// Collective. Rank 0 gets the centres of faces that are spread over the patch. Throws Error,
// listing the patches, if there is no such.
vtkSmartPointer<vtkPolyData> PointsOnPatch(Job& job, vtkDataObject* input,
                                           const PatchRequest& request);

}  // namespace sluice
