// The image that an analysis fills. Its size must be advertised before the input has any data.
#pragma once

#include "Core/Analyses/FtlePlan.h"
#include "Core/Paging/PagedField.h"

class vtkAlgorithm;
class vtkInformation;
class vtkInformationVector;

namespace sluice {

// Null unless the tracer's input is a paged source that has been opened.
const PagedField* PagedFieldOf(vtkAlgorithm* tracer);
// Collective, as an in-memory mesh may have to be updated.
FieldSize SizeOfInput(vtkAlgorithm* tracer);

// Call it first. After an error, the request must still be one that gets executed and reports it.
void AdvertiseUnknownImage(vtkInformation* output);
// Returns its counts of points. See SampleCounts.
Index3 AdvertiseImage(const int* dimensions, const std::optional<Bounds>& bounds,
                      const FieldSize& size, vtkInformation* output);
// Collective. The same counts; throws Error if the ranks' differ.
Index3 AgreedCounts(Job& job, const int* dimensions, const std::optional<Bounds>& bounds,
                    const FieldSize& size);
// The image's points that this rank is to output.
Box RequestedPart(vtkInformationVector* outputs, const Grid& image);

}  // namespace sluice
