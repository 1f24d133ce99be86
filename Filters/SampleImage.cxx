#include "Filters/SampleImage.h"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/DistributedMesh.h"
#include "Core/Pipeline/Lineage.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/PipelineInformation.h"
#include "Core/Pipeline/Upstream.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

// A paged source has all its geometry at once, and most other inputs their extent.
std::optional<FieldSize> AdvertisedSize(vtkAlgorithm* tracer) {
  std::vector<Grid> zones;
  if (const PagedField* field = PagedFieldOf(tracer)) {
    for (const Zone& zone : field->catalog().zones)
      zones.push_back({.kind = zone.grid.kind, .points = zone.grid.points});
  } else if (tracer->GetNumberOfInputConnections(0) > 0) {
    const Box extent = AdvertisedExtent(tracer->GetInputInformation());
    vtkDataObject* data = tracer->GetInputDataObject(0, 0);
    const bool is_curved = data != nullptr && data->IsA("vtkStructuredGrid") != 0;
    if (!extent.Empty())
      zones.push_back({.kind = is_curved ? GridKind::kCurvilinear : GridKind::kImage,
                       .points = extent.Sizes()});
  }
  return zones.empty() ? std::nullopt : std::optional(GuessFieldSize(zones));
}

// An in-memory mesh has no extent, so only its data can tell whether it is flat.
FieldSize SizeOfMesh(vtkAlgorithm* tracer) {
  FieldSize size;
  try {
    Job job(AllRanks());
    Upstream input(job, tracer, 0, "Input");
    vtkDataObject* data = tracer->GetInputDataObject(0, 0);
    if (!AnyRank(job.ranks(), !NonEmptyLeaves(data).empty()))
      data = input.Update(input.RequestedTime());
    if (HasUnstructuredPart(job, data)) size.points = ImageSizeLike(job, data);
  } catch (const Error&) {
    // The execution meets the same error, and reports it.
  }
  return size;
}

}  // namespace

const PagedField* PagedFieldOf(vtkAlgorithm* tracer) {
  const PagedHandle* source = DirectPagedSource(tracer);
  return source != nullptr ? source->field().get() : nullptr;
}

FieldSize SizeOfInput(vtkAlgorithm* tracer) {
  const std::optional<FieldSize> advertised = AdvertisedSize(tracer);
  return advertised ? *advertised : SizeOfMesh(tracer);
}

void AdvertiseUnknownImage(vtkInformation* output) {
  output->Set(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT(), 1);
  output->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), 0, 0, 0, 0, 0, 0);
  output->Remove(vtkDataObject::ORIGIN());
  output->Remove(vtkDataObject::SPACING());
  output->Remove(vtkDataObject::DIRECTION());
}

Index3 AdvertiseImage(const int* dimensions, const std::optional<Bounds>& bounds,
                      const FieldSize& size, vtkInformation* output) {
  const Index3 counts = SampleCounts({dimensions[0], dimensions[1], dimensions[2]}, bounds, size);
  output->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), ToExtent({{}, counts}).data(), 6);
  return counts;
}

Index3 AgreedCounts(Job& job, const int* dimensions, const std::optional<Bounds>& bounds,
                    const FieldSize& size) {
  const Index3 counts = SampleCounts({dimensions[0], dimensions[1], dimensions[2]}, bounds, size);
  if (IsSameOnAllRanks(job.ranks(), counts)) return counts;
  throw Error(
      "SampleDimensions must be set, because the ranks disagree about the input's whole extent.");
}

Box RequestedPart(vtkInformationVector* outputs, const Grid& image) {
  const int* extent =
      vtkStreamingDemandDrivenPipeline::GetUpdateExtent(outputs->GetInformationObject(0));
  return Intersection(FromExtent(extent), image.PointBox());
}

}  // namespace sluice
