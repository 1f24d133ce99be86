// Brings together the points of curves that several ranks have worked on.
#pragma once

#include "Core/Analyses/CurveTrace.h"

namespace sluice {

// Collective. Lists in `traced.curves` those that this rank is to output, and gets all their points
// into its logs. A seed's curves go to the rank that has most of their points already, so little is
// sent, and the work of assembling them is shared as the tracing was.
void HandOverCurves(Job& job, TracedCurves& traced);

}  // namespace sluice
