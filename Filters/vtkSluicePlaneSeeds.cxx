#include "vtkSluicePlaneSeeds.h"

#include "Core/Grid/Bounds.h"
#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/PolyDataParts.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluicePlaneSeeds);

namespace
{
// The grid is even along two of the axes, and follows the plane along the one that it faces most.
std::vector<sluice::Vec3> GridOnPlane(
  const sluice::Vec3& origin, const sluice::Vec3& normal, const sluice::Bounds& box, int count)
{
  const sluice::Vec3 size = box.Size();
  sluice::Vec3 facing = sluice::Abs(sluice::Scaled(normal, size));
  if (sluice::Largest(facing) == 0)
  {
    facing = sluice::Abs(normal);
  }
  const auto across = static_cast<int>(std::ranges::max_element(facing) - facing.begin());
  const std::array along{ (across + 1) % 3, (across + 2) % 3 };
  const bool isArea = size[along[0]] > 0 && size[along[1]] > 0;
  const int side = isArea ? static_cast<int>(std::lround(std::sqrt(count))) : count;
  const std::array counts{ size[along[0]] > 0 ? side : 1, size[along[1]] > 0 ? side : 1 };
  std::vector<sluice::Vec3> points;
  for (int at = 0; at < counts[0] * counts[1]; ++at)
  {
    sluice::Vec3 point = origin;
    const std::array index{ at % counts[0], at / counts[0] };
    for (const int own : { 0, 1 })
    {
      point[along[own]] = box.low[along[own]] + size[along[own]] * (index[own] + 0.5) / counts[own];
    }
    point[across] -= sluice::Dot(normal, sluice::operator-(point, origin)) / normal[across];
    if (size[across] == 0 ||
      (point[across] >= box.low[across] && point[across] <= box.high[across]))
    {
      points.push_back(point);
    }
  }
  return points;
}
}

int vtkSluicePlaneSeeds::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector* outputs)
{
  const auto make = [&](sluice::Job&)
  {
    const auto box = sluice::ParseBounds(this->Bounds, "Bounds");
    if (!(sluice::Norm(std::to_array(this->Normal)) > 0))
    {
      throw sluice::Error("Set the plane's Normal to a direction; it is 0.");
    }
    if (!box)
    {
      return; // The tracer then takes its field's.
    }
    const auto points = GridOnPlane(
      std::to_array(this->Origin), std::to_array(this->Normal), *box, this->NumberOfPoints);
    std::ranges::copy(points, sluice::AddPoints(vtkPolyData::GetData(outputs), std::ssize(points)));
  };
  return sluice::RunJob(this, { .threads = 1, .alone = true }, make) ? 0 : 1;
}
