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

// Advertises an image of one point. Call it before anything that can throw, so that after an error
// the filter is still executed, and reports it.
void AdvertiseUnknownImage(vtkInformation* output);
// Advertises the image's extent, and returns its counts of points. Throws as SampleCounts does.
Index3 AdvertiseImage(const int* dimensions, const std::optional<Bounds>& bounds,
                      const FieldSize& size, vtkInformation* output);
// Collective. The counts that AdvertiseImage gives. Throws Error if they differ between ranks.
Index3 AgreedCounts(Job& job, const int* dimensions, const std::optional<Bounds>& bounds,
                    const FieldSize& size);
// The image's points that this rank is to output.
Box RequestedPart(vtkInformationVector* outputs, const Grid& image);

}  // namespace sluice
