// Animated particles at one time, as VTK data.
#pragma once

#include "Core/Analyses/Animation.h"
#include "Filters/TraceRequest.h"

namespace sluice {

// Collective. Fills the output of the particles, and that of their trails.
void WriteFrame(TraceRequest& request, const Animation& animation, const Animation::Frame& frame);

}  // namespace sluice
