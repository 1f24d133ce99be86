// How far a layered grid reaches up and down.
#pragma once

#include "Core/Domain/Domain.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// Inside Job::Together. Bounds whose z spans the heights in this rank's share of the pages.
Bounds MeasureHeights(Job& job, PageSource& source, const Domain& domain, uint32_t step);

}  // namespace sluice
