// What an output tells the pipeline about itself before it has data.
#pragma once

#include "Core/Grid/Grid.h"

class vtkDataObject;
class vtkInformation;

namespace sluice {

// Makes `fresh` the output's data set, unless that is of the same kind.
void GiveOutputTheKindOf(vtkDataObject* fresh, vtkInformation* output);

std::vector<double> AdvertisedTimes(vtkInformation* output);
// No times makes the output timeless.
void AdvertiseTimes(const std::vector<double>& times, vtkInformation* output);
// The time step that is asked of the output, or the first if no time is asked for.
uint32_t RequestedStep(const std::vector<double>& times, vtkInformation* output);

// In the user's indices. Empty if it has none.
Box AdvertisedExtent(vtkInformation* output);
// An image's origin, spacing and direction.
void AdvertiseGeometry(const Grid& grid, vtkInformation* output);

}  // namespace sluice
