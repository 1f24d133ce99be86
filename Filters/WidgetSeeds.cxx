#include "Filters/WidgetSeeds.h"

#include <vtkLineSource.h>
#include <vtkPointSource.h>

#include "Core/Pipeline/UnsetValues.h"
#include "vtkSluicePlaneSeeds.h"

namespace sluice {
namespace {

using Source = vtkSmartPointer<vtkPolyDataAlgorithm>;

Vec3 Or(const double* given, const Vec3& otherwise) {
  const Vec3 point{given[0], given[1], given[2]};
  return point == kUnsetPoint ? otherwise : point;
}

bool IsUnset(const double* point) { return Or(point, kUnsetPoint) == kUnsetPoint; }

// These three have the defaults of the domains in Seeds.xml.
Source LineWithin(vtkLineSource* widget, Bounds bounds, bool is_sea) {
  constexpr double kMostDepth = 5;
  const double top = std::min(bounds.high[2], 0.0);
  if (is_sea)
    bounds.low[2] = bounds.high[2] = top - std::min(kMostDepth, (top - bounds.low[2]) / 2);
  const vtkNew<vtkLineSource> line;
  line->SetPoint1(Or(widget->GetPoint1(), bounds.low).data());
  line->SetPoint2(Or(widget->GetPoint2(), bounds.high).data());
  line->SetResolution(widget->GetResolution());
  line->SetOutputPointsPrecision(widget->GetOutputPointsPrecision());
  return line.Get();
}

Source CloudWithin(vtkPointSource* widget, const Bounds& bounds) {
  const vtkNew<vtkPointSource> cloud;
  cloud->SetCenter(Or(widget->GetCenter(), bounds.Centre()).data());
  cloud->SetRadius(widget->GetRadius() == kUnsetNumber ? Largest(bounds.Size()) / 10
                                                       : widget->GetRadius());
  cloud->SetNumberOfPoints(widget->GetNumberOfPoints());
  cloud->SetOutputPointsPrecision(widget->GetOutputPointsPrecision());
  return cloud.Get();
}

Source PlaneWithin(vtkSluicePlaneSeeds* widget, Bounds bounds) {
  const vtkNew<vtkSluicePlaneSeeds> plane;
  plane->SetOrigin(Or(widget->GetOrigin(), bounds.Centre()).data());
  plane->SetNormal(widget->GetNormal());
  const auto [low, high] = ParseBounds(widget->GetBounds(), "Bounds").value_or(bounds);
  plane->SetBounds(low[0], high[0], low[1], high[1], low[2], high[2]);
  plane->SetNumberOfPoints(widget->GetNumberOfPoints());
  return plane.Get();
}

}  // namespace

bool AwaitsBounds(vtkAlgorithm* widget) {
  if (auto* line = vtkLineSource::SafeDownCast(widget))
    return IsUnset(line->GetPoint1()) || IsUnset(line->GetPoint2());
  if (auto* cloud = vtkPointSource::SafeDownCast(widget))
    return IsUnset(cloud->GetCenter()) || cloud->GetRadius() == kUnsetNumber;
  auto* plane = vtkSluicePlaneSeeds::SafeDownCast(widget);
  return plane != nullptr &&
         (IsUnset(plane->GetOrigin()) || !ParseBounds(plane->GetBounds(), "Bounds"));
}

vtkSmartPointer<vtkPolyData> PointsWithinField(vtkAlgorithm* widget, FlowField& field) {
  const Bounds bounds = field.MeasureBoundsInWorld();
  Source source;
  if (auto* line = vtkLineSource::SafeDownCast(widget)) {
    source = LineWithin(line, bounds, field.geometry().conventions().has_sea_surface);
  } else if (auto* cloud = vtkPointSource::SafeDownCast(widget)) {
    source = CloudWithin(cloud, bounds);
  } else {
    source = PlaneWithin(vtkSluicePlaneSeeds::SafeDownCast(widget), bounds);
  }
  if (field.job().ranks().rank() == 0) source->Update();
  return source->GetOutput();
}

}  // namespace sluice
