#include "Core/Pipeline/PipelineInformation.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include "Core/Grid/Times.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {

using Pipeline = vtkStreamingDemandDrivenPipeline;

void GiveOutputTheKindOf(vtkDataObject* fresh, vtkInformation* output) {
  vtkDataObject* held = vtkDataObject::GetData(output);
  if (held == nullptr || held->GetDataObjectType() != fresh->GetDataObjectType())
    output->Set(vtkDataObject::DATA_OBJECT(), fresh);
}

std::vector<double> AdvertisedTimes(vtkInformation* output) {
  const double* first = output->Get(Pipeline::TIME_STEPS());
  return {first, first + output->Length(Pipeline::TIME_STEPS())};
}

void AdvertiseTimes(const std::vector<double>& times, vtkInformation* output) {
  output->Remove(Pipeline::TIME_STEPS());
  output->Remove(Pipeline::TIME_RANGE());
  if (times.empty()) return;
  const std::array range{times.front(), times.back()};
  output->Set(Pipeline::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
  output->Set(Pipeline::TIME_RANGE(), range.data(), 2);
}

uint32_t RequestedStep(const std::vector<double>& times, vtkInformation* output) {
  if (!output->Has(Pipeline::UPDATE_TIME_STEP())) return 0;
  return StepAt(times, output->Get(Pipeline::UPDATE_TIME_STEP()));
}

Box AdvertisedExtent(vtkInformation* output) {
  const int* extent = output->Get(Pipeline::WHOLE_EXTENT());
  return extent != nullptr ? FromExtent(extent) : Box();
}

void AdvertiseGeometry(const Grid& grid, vtkInformation* output) {
  if (grid.kind != GridKind::kImage) return;
  std::vector<double> direction;
  for (const Vec3& row : grid.direction) direction.insert(direction.end(), row.begin(), row.end());
  output->Set(vtkDataObject::ORIGIN(), grid.origin.data(), 3);
  output->Set(vtkDataObject::SPACING(), grid.spacing.data(), 3);
  output->Set(vtkDataObject::DIRECTION(), direction.data(), 9);
}

}  // namespace sluice
