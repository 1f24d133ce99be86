#include "vtkSluiceBlockletWriter.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Remote/Url.h"
#include "Writers/WriteSeries.h"
#include "vtkSluiceExecutive.h"

#include <vtkErrorCode.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>

#include <charconv>

namespace
{
double ParseTolerance(const std::string& name, const std::string& text)
{
  const size_t begin = std::min(text.find_first_not_of(" \t+"), text.size());
  const char* end = text.data() + std::max(begin, text.find_last_not_of(" \t") + 1);
  double value = 0;
  const auto [rest, failure] = std::from_chars(text.data() + begin, end, value);
  if (failure != std::errc() || rest != end)
  {
    throw sluice::Error("ArrayTolerances: ", sluice::Quoted(text), ", given for ",
      sluice::Quoted(name), ", is not a number. Give pairs of a name and a number such as 0.001.");
  }
  return value;
}
}

vtkStandardNewMacro(vtkSluiceBlockletWriter);

vtkSluiceBlockletWriter::vtkSluiceBlockletWriter()
{
  std::ranges::copy(sluice::kDefaultBlockletCells, this->BlockletSize);
}

vtkSluiceBlockletWriter::~vtkSluiceBlockletWriter()
{
  this->SetFileName(nullptr);
}

void vtkSluiceBlockletWriter::AddArray(const char* name)
{
  if (name != nullptr && *name != '\0')
  {
    this->Arrays.emplace_back(name);
    this->Modified();
  }
}

void vtkSluiceBlockletWriter::ClearArrays()
{
  this->Arrays.clear();
  this->Modified();
}

void vtkSluiceBlockletWriter::AddArrayTolerance(const char* name, const char* tolerance)
{
  if (name != nullptr && *name != '\0')
  {
    this->ArrayTolerances.emplace_back(name, tolerance != nullptr ? tolerance : "");
    this->Modified();
  }
}

void vtkSluiceBlockletWriter::ClearArrayTolerances()
{
  this->ArrayTolerances.clear();
  this->Modified();
}

vtkExecutive* vtkSluiceBlockletWriter::CreateDefaultExecutive()
{
  return vtkSluiceExecutive::New();
}

// Any input is let in, so that the wrong kind gets our message on every rank.
int vtkSluiceBlockletWriter::FillInputPortInformation(int, vtkInformation* info)
{
  info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  info->Set(INPUT_IS_OPTIONAL(), 1);
  return 1;
}

// vtkWriter would leave out WriteData on a rank whose input has failed.
int vtkSluiceBlockletWriter::RequestData(
  vtkInformation*, vtkInformationVector**, vtkInformationVector*)
{
  this->WriteData();
  return 1;
}

void vtkSluiceBlockletWriter::WriteData()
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
    sluice::WriteOptions options{ this->Append,
      { this->BlockletSize[0], this->BlockletSize[1], this->BlockletSize[2] },
      static_cast<sluice::Compression>(this->Compression), this->Tolerance };
    std::vector<std::string> namesWithTolerance;
    for (const auto& [name, text] : this->ArrayTolerances)
    {
      options.array_tolerances[name] = ParseTolerance(name, text);
      namesWithTolerance.push_back(name);
    }
    const int64_t budget = sluice::BudgetBytes(this->MemoryBudget);

    sluice::GridInput input(job, this, this->Arrays, budget);
    const auto times = input.Times(this->WriteAllTimeSteps);
    sluice::FieldWriter writer(job, sluice::LocalFileSystem(), this->FileName, options);
    input.Expect(this->Arrays, "Arrays");
    input.Expect(namesWithTolerance, "ArrayTolerances");
    sluice::WriteSeries(job, input, times, budget, writer);
    writer.Commit();
    input.Close();
  };
  const bool failed = sluice::RunJob(this, {}, write).has_value();
  this->SetErrorCode(failed ? vtkErrorCode::UnknownError : vtkErrorCode::NoError);
}

void vtkSluiceBlockletWriter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << (this->FileName != nullptr ? this->FileName : "(none)") << "\n";
  os << indent << "Append: " << this->Append << "\n";
  os << indent << "Compression: " << this->Compression << "\n";
  os << indent << "Tolerance: " << this->Tolerance << "\n";
}
