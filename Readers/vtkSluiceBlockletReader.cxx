#include "vtkSluiceBlockletReader.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/Views/MeshFieldView.h"
#include "Core/Pipeline/Views/ZonesView.h"
#include "Core/Sources/Blocklets/BlockletStore.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceBlockletReader);

vtkSluiceBlockletReader::~vtkSluiceBlockletReader()
{
  this->SetFileName(nullptr);
}

std::string vtkSluiceBlockletReader::GetSourceIdentity(sluice::Job&) const
{
  return this->FileName != nullptr ? this->FileName : "";
}

std::shared_ptr<sluice::PagedField> vtkSluiceBlockletReader::OpenField(sluice::Job& job) const
{
  return std::make_shared<sluice::BlockletStore>(
    job, sluice::OriginNamed(job, this->GetSourceIdentity(job)));
}

std::unique_ptr<sluice::FieldView> vtkSluiceBlockletReader::NewView(sluice::Job& job,
  const std::shared_ptr<sluice::PagedField>& field, const sluice::ShownRegion& region) const
{
  if (field->catalog().IsMesh())
  {
    std::unique_ptr<sluice::FieldView> view;
    job.Together([&]
      { view = std::make_unique<sluice::MeshFieldView>(field, region, this->Resolution != FULL); });
    return view;
  }
  const auto& store = static_cast<const sluice::BlockletStore&>(*field);
  const auto read = [&store](const sluice::ArrayAt& which, const sluice::Preview& preview)
  {
    return store.ReadPreview(which, preview.Samples(store.catalog().arrays[which.array].centering));
  };
  const sluice::PreviewSource previews{ store.schema().preview_points, read };
  return std::make_unique<sluice::ZonesView>(
    field, region, this->Resolution != FULL ? std::optional(previews) : std::nullopt);
}
