#include "vtkSluiceWriter.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Remote/Url.h"
#include "Writers/WriteSeries.h"
#include "vtkSluiceExecutive.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>

vtkSluiceWriter::~vtkSluiceWriter()
{
  this->SetFileName(nullptr);
}

void vtkSluiceWriter::AddArray(const char* name)
{
  if (name != nullptr && *name != '\0')
  {
    this->Arrays.emplace_back(name);
    this->Modified();
  }
}

void vtkSluiceWriter::ClearArrays()
{
  this->Arrays.clear();
  this->Modified();
}

vtkExecutive* vtkSluiceWriter::CreateDefaultExecutive()
{
  return vtkSluiceExecutive::New();
}

// Any input is let in, so that the wrong kind gets our message on every rank.
int vtkSluiceWriter::FillInputPortInformation(int, vtkInformation* info)
{
  info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  info->Set(INPUT_IS_OPTIONAL(), 1);
  return 1;
}

// vtkWriter would leave out WriteData on a rank whose input has failed.
int vtkSluiceWriter::RequestData(vtkInformation*, vtkInformationVector**, vtkInformationVector*)
{
  this->WriteData();
  return 1;
}

sluice::SeriesPlan vtkSluiceWriter::Plan(const sluice::WriterInput& input) const
{
  using sluice::WriteMode;
  const WriteMode fresh = this->Overwrite ? WriteMode::kReplace : WriteMode::kCreate;
  return { this->FileName,
    { this->Append ? WriteMode::kUpdate : fresh, this->CheckpointKey, this->Resume },
    input.Times(this->WriteAllTimeSteps) };
}

void vtkSluiceWriter::WriteData()
{
  const auto write = [&](sluice::Job& job)
  {
    if (this->FileName == nullptr || *this->FileName == '\0')
    {
      throw sluice::Error("FileName is not set.");
    }
    if (sluice::Url::Parse(this->FileName, "FileName", "Write to a path instead."))
    {
      throw sluice::Error("FileName is a URL, which can only be read. Write to a path instead.");
    }
    this->WriteInput(job);
  };
  const bool failed = sluice::RunJob(this, {}, write).has_value();
  this->SetErrorCode(failed ? vtkErrorCode::UnknownError : vtkErrorCode::NoError);
}

void vtkSluiceWriter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << (this->FileName != nullptr ? this->FileName : "(none)") << "\n";
  os << indent << "Append: " << this->Append << "\n";
}
