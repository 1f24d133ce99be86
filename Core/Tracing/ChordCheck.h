// Whether a step in a lattice passes over land or a blanked cell that none of its stages landed in.
#pragma once

#include "Core/Tracing/Kernel.h"

namespace sluice {

// Visits every cell on the lane's chord, and spoils the step if it meets either. Returns false if
// it lacks a page, which it then names in the report; the lane's walk remembers how far it has got.
bool CheckChord(const KernelWork& work, int lane, KernelReport& report);

}  // namespace sluice
