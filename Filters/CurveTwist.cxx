#include "Filters/CurveTwist.h"

#include <vtkPointData.h>
#include <vtkPolyLine.h>

#include "Core/Pipeline/PolyDataParts.h"

namespace sluice {

void AddTwist(std::span<const int64_t> offsets, double seconds_per_time_unit, vtkPolyData* curves) {
  vtkPointData* arrays = curves->GetPointData();
  const auto* vorticities = DataOf<Vec3>(arrays->GetArray("Vorticity"));
  const auto* times = DataOf<double>(arrays->GetArray("IntegrationTime"));
  auto* rates = AddArray<double>(arrays, "AngularVelocity", offsets.back());
  auto* angles = AddArray<double>(arrays, "Rotation", offsets.back());
  const auto array = NewArray("Normals", VTK_DOUBLE, 3, offsets.back());
  array->Fill(0);
  if (offsets.back() > 0)
    vtkPolyLine::GenerateSlidingNormals(curves->GetPoints(), curves->GetLines(), array);
  arrays->SetNormals(array);
  auto* normals = DataOf<Vec3>(array);
  for (size_t curve = 0; curve + 1 < offsets.size(); ++curve) {
    for (int64_t at = offsets[curve]; at < offsets[curve + 1]; ++at) {
      Vec3 velocity{};
      arrays->GetVectors()->GetTuple(at, velocity.data());
      rates[at] = Norm(velocity) > 0 ? Dot(vorticities[at], velocity) / Norm(velocity) : 0;
      angles[at] = at == offsets[curve]
                       ? 0
                       : angles[at - 1] + (rates[at - 1] + rates[at]) / 2 *
                                              (times[at] - times[at - 1]) * seconds_per_time_unit;
      const Vec3 side = Cross(normals[at], velocity);
      if (Norm(side) > 0)
        normals[at] = std::cos(angles[at]) * normals[at] + std::sin(angles[at]) / Norm(side) * side;
    }
  }
}

}  // namespace sluice
