#include "vtkSluiceConnectivity.h"

#include "Core/Analyses/Connectivity.h"
#include "Core/Pipeline/PolyDataParts.h"
#include "Filters/TraceRequest.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkStringArray.h>
#include <vtkTable.h>

vtkStandardNewMacro(vtkSluiceConnectivity);

void vtkSluiceConnectivity::SetRegionsConnection(vtkAlgorithmOutput* regions)
{
  this->SetInputConnection(sluice::kRegionsPort, regions);
}

int vtkSluiceConnectivity::FillOutputPortInformation(int, vtkInformation* info)
{
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkTable");
  return 1;
}

void vtkSluiceConnectivity::ReadSurfaces(sluice::TraceRequest& request, double time)
{
  this->ReadSurfacesOf(sluice::kRegionsPort, "Regions", request, time);
}

std::unique_ptr<sluice::WatchedParticles> vtkSluiceConnectivity::Watch(
  sluice::TraceRequest& request, sluice::SeedSet& seeds)
{
  return std::make_unique<sluice::Connectivity>(
    *request.field, std::move(seeds.seeds), seeds.releases, request.options, *request.surfaces);
}

void vtkSluiceConnectivity::Show(
  sluice::TraceRequest& request, const sluice::WatchedParticles& watched)
{
  const auto& connectivity = static_cast<const sluice::Connectivity&>(watched);
  const std::vector<sluice::Connectivity::Link> links = connectivity.Links(request.job);
  const int64_t rows = std::ssize(links);
  if (rows == 0 && request.live == nullptr)
  {
    request.job.Warn("Move the seeds or the Regions: no particle entered a region, so the table is "
                     "empty. A particle counts for the region of its seed only if it comes back.");
  }
  vtkDataSetAttributes* columns = vtkTable::GetData(request.outputs)->GetRowData();
  auto* from = sluice::AddArray<int>(columns, "From", rows);
  auto* to = sluice::AddArray<int>(columns, "To", rows);
  auto* counts = sluice::AddArray<vtkIdType>(columns, "Count", rows);
  auto* times = sluice::AddArray<double>(columns, "MeanTime", rows);
  vtkNew<vtkStringArray> fromNames;
  vtkNew<vtkStringArray> toNames;
  for (const sluice::Connectivity::Link& link : links)
  {
    *from++ = link.from;
    *to++ = link.to;
    *counts++ = link.count;
    *times++ = link.mean_time;
    fromNames->InsertNextValue(link.from >= 0 ? connectivity.names()[link.from] : "");
    toNames->InsertNextValue(connectivity.names()[link.to]);
  }
  fromNames->SetName("FromName");
  toNames->SetName("ToName");
  columns->AddArray(fromNames);
  columns->AddArray(toNames);
}
