#include "Core/Analyses/Boundaries.h"

namespace sluice {
namespace {

// A surface that the mesh was made from lies about this many cells from its faces.
constexpr double kReachCells = 0.05;

double DistanceToEdge(const Vec3& point, const Vec3& from, const Vec3& to) {
  const Vec3 edge = to - from;
  const double along = Dot(edge, edge) > 0 ? Dot(point - from, edge) / Dot(edge, edge) : 0;
  return Norm(point - from - std::clamp(along, 0.0, 1.0) * edge);
}

double DistanceTo(const Facet& facet, const Vec3& point) {
  const auto& corners = facet.corners;
  const Vec3 normal = Cross(corners[1] - corners[0], corners[2] - corners[0]);
  bool is_over = Dot(normal, normal) > 0;
  double distance = kInfinity;
  for (int at = 0; at < 3; ++at) {
    const Vec3& next = corners[(at + 1) % 3];
    is_over &= Dot(normal, Cross(next - corners[at], point - corners[at])) >= 0;
    distance = std::min(distance, DistanceToEdge(point, corners[at], next));
  }
  return is_over ? std::min(distance, std::abs(Dot(normal, point - corners[0])) / Norm(normal))
                 : distance;
}

}  // namespace

Boundaries::Boundaries(FlowField& field, std::span<const FacetBlock> blocks) : field_(field) {
  const Geometry& geometry = field.geometry();
  const FieldResolution resolution = geometry.ResolutionOver(field.MeasureBounds());
  // No particle ends on the front or the back of a flat flow, though all may touch them.
  std::array<bool, 3> is_across{};
  for (int axis = 0; axis < 3; ++axis) {
    const double size =
        geometry.basis().turned() ? Largest(resolution.cell_size) : resolution.cell_size[axis];
    scale_[axis] =
        size > 0 && (geometry.basis().turned() || !geometry.place().is_flat[axis]) ? 1 / size : 0;
    is_across[axis] =
        scale_[axis] == 0 || (resolution.is_uniform_across && axis == resolution.thin_axis);
  }
  field.job().Together([&] {
    std::vector<Bounds> boxes;
    for (int block = 0; block < std::ssize(blocks); ++block) {
      for (Facet facet : blocks[block].facets) {
        const Vec3 normal =
            Cross(facet.corners[1] - facet.corners[0], facet.corners[2] - facet.corners[0]);
        const auto faces = [&](int axis) {
          return is_across[axis] && std::abs(normal[axis]) > 0.999 * Norm(normal);
        };
        if (faces(0) || faces(1) || faces(2)) continue;
        for (Vec3& corner : facet.corners) corner = Scaled(scale_, corner);
        facet.warp = kReachCells + facet.warp * Largest(scale_);
        const Bounds extent = facet.Extent();
        const Vec3 reach = facet.warp * Vec3{1, 1, 1};
        boxes.push_back({extent.low - reach, extent.high + reach});
        facets_.push_back(facet);
        blocks_.push_back(block);
      }
    }
    tree_ = BoxTree(boxes);
  });
}

int Boundaries::BlockOf(const Particle& particle) const {
  if (particle.reason != StopReason::kLeftDomain && particle.reason != StopReason::kMissingData)
    return -1;
  const Vec3 point = Scaled(scale_, field_.geometry().space().Wrapped(field_.PlaceOf(particle)));
  std::pair nearest(kInfinity, -1);
  tree_.ForEachTouching({point, point}, [&](uint32_t at) {
    const double distance = DistanceTo(facets_[at], point);
    if (distance <= facets_[at].warp) nearest = std::min(nearest, {distance, blocks_[at]});
  });
  return nearest.second;
}

}  // namespace sluice
