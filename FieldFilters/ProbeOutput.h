// The points of a probe, and the data sets and tables that hold their values. All are collective.
#pragma once

#include <vtkSmartPointer.h>

#include "FieldFilters/FieldInput.h"

class vtkTable;

namespace sluice {

// On rank 0; the others get an empty one. Throws Error, naming the property.
vtkSmartPointer<vtkDataObject> LineToProbe(Job& job, const Vec3& from, const Vec3& to,
                                           int segments);

// Adds the values to the point data of each leaf of `points`. No names means all arrays.
void ProbeAt(FieldInput& input, std::optional<double> time, const std::vector<std::string>& names,
             vtkDataObject* points);

// The rows go through the points, and then on to the next time step.
void ProbeOverTime(FieldInput& input, vtkDataObject* points, const std::vector<std::string>& names,
                   vtkTable* output);

}  // namespace sluice
