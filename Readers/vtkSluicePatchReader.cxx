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

std::unique_ptr<sluice::FieldView> vtkSluicePatchReader::NewView(sluice::Job& job,
  const std::shared_ptr<sluice::PagedField>& field, const sluice::ShownRegion& region) const
{
  if (this->Resolution != FULL && this->Level != -1)
  {
    job.Warn("Level applies only when Resolution is Full.");
  }
  std::optional<sluice::Bounds> focus = this->BoxFor(FOCUS);
  focus = focus ? focus : sluice::ParseBounds(this->FocusBounds, "FocusBounds");
  return std::make_unique<sluice::PatchView>(std::static_pointer_cast<sluice::PatchStore>(field),
    region, this->Resolution == FULL ? std::optional(this->Level) : std::nullopt,
    focus ? sluice::PointsAround(job, *field, *focus) : std::vector<sluice::Box>());
}
