#include "vtkSluiceBlockletWriter.h"

#include "Core/Pipeline/Boundary.h"
#include "Writers/WriteSeries.h"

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

void vtkSluiceBlockletWriter::WriteInput(sluice::Job& job)
{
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
  input.Expect(namesWithTolerance, "ArrayTolerances");
  sluice::WriteSeries(job, input, times, budget, writer);
  writer.Commit();
  input.Close();
}

void vtkSluiceBlockletWriter::PrintSelf(ostream& os, vtkIndent indent)
{
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Compression: " << this->Compression << "\n";
  os << indent << "Tolerance: " << this->Tolerance << "\n";
}
