// What an execution of a tracer used and cost, as field data.
#pragma once

#include "Filters/TraceRequest.h"

class vtkFieldData;

namespace sluice {

// The request must be closed.
void WriteStatistics(const TraceRequest& request, vtkFieldData* to);

}  // namespace sluice
