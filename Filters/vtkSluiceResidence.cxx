#include "vtkSluiceResidence.h"

#include "Core/Analyses/Residence.h"
#include "Core/Pipeline/PagedHandle.h"
#include "Core/Pipeline/PolyDataParts.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Filters/SampleImage.h"
#include "Filters/TraceRequest.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceResidence);

vtkSluiceResidence::vtkSluiceResidence()
  : InputSize(std::make_unique<sluice::FieldSize>())
{
}

vtkSluiceResidence::~vtkSluiceResidence() = default;

int vtkSluiceResidence::FillOutputPortInformation(int, vtkInformation* info)
{
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkImageData");
  return 1;
}

void vtkSluiceResidence::Advertise(vtkInformation* output)
{
  this->Superclass::Advertise(output);
  output->Remove(CAN_HANDLE_PIECE_REQUEST());
  sluice::AdvertiseUnknownImage(output);
  const auto bounds = sluice::ParseBounds(this->SampleBounds, "SampleBounds");
  *this->InputSize = sluice::SizeOfInput(this);
  // A sea's particles keep to a thin layer, which the view's slice through an image would miss.
  const sluice::PagedField* field = sluice::PagedFieldOf(this);
  if (field && field->catalog().conventions.has_sea_surface && this->SampleDimensions[2] == 0)
  {
    this->InputSize->points[2] = 1;
  }
  sluice::AdvertiseImage(this->SampleDimensions, bounds, *this->InputSize, output);
}

std::unique_ptr<sluice::WatchedParticles> vtkSluiceResidence::Watch(
  sluice::TraceRequest& request, sluice::SeedSet& seeds)
{
  const auto bounds = sluice::ParseBounds(this->SampleBounds, "SampleBounds");
  return std::make_unique<sluice::Residence>(*request.field, std::move(seeds.seeds), seeds.releases,
    request.options,
    sluice::AgreedCounts(request.job, this->SampleDimensions, bounds, *this->InputSize), bounds);
}

namespace
{
// ParaView draws nothing of a flat image whose spacing across it dwarfs the picture.
sluice::Grid Thinned(sluice::Grid image)
{
  const double least = std::min({ image.spacing[0], image.spacing[1], image.spacing[2] });
  for (int axis = 0; axis < 3; ++axis)
  {
    if (image.IsFlat(axis))
    {
      image.spacing[axis] = least;
    }
  }
  return image;
}
}

void vtkSluiceResidence::Show(
  sluice::TraceRequest& request, const sluice::WatchedParticles& watched)
{
  const auto& residence = static_cast<const sluice::Residence&>(watched);
  const sluice::Grid& image = residence.image();
  const sluice::Box points = sluice::RequestedPart(request.outputs, image);
  const sluice::Box part = image.Samples(sluice::Centering::kCells, points);
  const sluice::Residence::Cells cells = residence.CellsIn(request.job, part);
  request.job.Together(
    [&]
    {
      vtkImageData* output = vtkImageData::GetData(request.outputs);
      sluice::SetGeometry(
        output, sluice::Crop(Thinned(image), part.Empty() ? sluice::Box() : points));
      vtkCellData* arrays = output->GetCellData();
      std::ranges::copy(
        cells.times, sluice::AddArray<double>(arrays, "ResidenceTime", part.Count()));
      std::ranges::copy(
        cells.concentrations, sluice::AddArray<double>(arrays, "Concentration", part.Count()));
      arrays->SetActiveScalars("ResidenceTime");
    });
}
