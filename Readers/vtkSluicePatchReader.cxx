#include "vtkSluicePatchReader.h"

#include "Core/Pipeline/Boundary.h"
#include "Readers/PatchView.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluicePatchReader);

vtkSluicePatchReader::~vtkSluicePatchReader()
{
  this->SetFileName(nullptr);
}

std::string vtkSluicePatchReader::GetSourceIdentity(sluice::Job&) const
{
  return this->FileName != nullptr ? this->FileName : "";
}

std::shared_ptr<sluice::PagedField> vtkSluicePatchReader::OpenField(sluice::Job& job) const
{
  return std::make_shared<sluice::PatchStore>(
    job, sluice::OriginNamed(job, this->GetSourceIdentity(job)));
}

std::unique_ptr<sluice::FieldView> vtkSluicePatchReader::NewView(
  sluice::Job& job, const std::shared_ptr<sluice::PagedField>& field) const
{
  if (this->Resolution != FULL && this->Level != -1)
  {
    job.Warn("Level applies only when Resolution is Full.");
  }
  return std::make_unique<sluice::PatchView>(std::static_pointer_cast<sluice::PatchStore>(field),
    this->Region, this->Resolution == FULL ? std::optional(this->Level) : std::nullopt,
    sluice::ParseBounds(this->FocusBounds, "FocusBounds"));
}
