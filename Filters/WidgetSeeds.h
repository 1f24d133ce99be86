// The seeds of a line, a cloud or a plane that was made before the input had bounds.
#pragma once

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include "Core/Scheduling/FlowField.h"

class vtkAlgorithm;

namespace sluice {

// Whether it has a property that is unset. See UnsetValues.h.
bool AwaitsBounds(vtkAlgorithm* widget);

// Collective. On rank 0, the points that the widget would give if its defaults had come from the
// field's bounds. Other ranks get none.
vtkSmartPointer<vtkPolyData> PointsWithinField(vtkAlgorithm* widget, FlowField& field);

}  // namespace sluice
