#include "Core/Geometry/Unstructured/MeshWalk.h"

namespace sluice {

void MeshWalk::BeginAt(const MeshPlace& hint, const Vec3& point, double time_weight,
                       const MeshView& view) {
  is_obstructed = false;
  if (hint.IsSet() && hint == place && has_flow) {
    phase = Phase::kSettling;
    return;
  }
  MoveTo(hint, -1);
  search = SearchAround(point, time_weight, *view.terms.geometry);
  phase = IsTracedPage(*view.terms.mesh->index, hint.page) ? Phase::kChecking : Phase::kSearching;
}

}  // namespace sluice
