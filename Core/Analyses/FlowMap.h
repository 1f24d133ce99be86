// Where many particles that start together are after a while.
#pragma once

#include "Core/Tracing/FlowField.h"

namespace sluice {

struct FlowMap {
  std::vector<Vec3> positions;      // In the world, not wrapped.
  std::vector<StopReason> reasons;  // kDurationReached for those that went all the way.
};

// Collective; each rank has its own `starts`, of which there are fewer than 2^32. All cross one
// interval before the next, in batches of neighbours, so a particle costs little more than its
// position, and a page is wanted by few batches in a row.
FlowMap ComputeFlowMap(FlowField& field, std::vector<Vec3> starts, double start_time, int direction,
                       const TraceOptions& options);

}  // namespace sluice
