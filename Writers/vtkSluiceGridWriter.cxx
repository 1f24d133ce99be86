#include "vtkSluiceGridWriter.h"

#include "Core/Base/Words.h"
#include "Core/Pipeline/WriterInput.h"
#include "Core/Sources/Blocklets/WriteOptions.h"

void vtkSluiceGridWriter::AddArrayTolerance(const char* name, const char* tolerance)
{
  if (name != nullptr && *name != '\0')
  {
    this->ArrayTolerances.emplace_back(name, tolerance != nullptr ? tolerance : "");
    this->Modified();
  }
}

void vtkSluiceGridWriter::ClearArrayTolerances()
{
  this->ArrayTolerances.clear();
  this->Modified();
}

sluice::Tolerances vtkSluiceGridWriter::ParseTolerances(sluice::WriterInput& input) const
{
  sluice::Tolerances tolerances{ .usual = this->Tolerance, .relative = this->RelativeTolerance };
  for (const auto& [name, text] : this->ArrayTolerances)
  {
    const std::string_view given = sluice::Trimmed(text);
    const bool isShare = given.ends_with('%');
    const auto tolerance = sluice::ParseNumber(given.substr(0, given.size() - (isShare ? 1 : 0)));
    if (!tolerance)
    {
      throw sluice::Error("ArrayTolerances: ", sluice::Quoted(text), ", given for ",
        sluice::Quoted(name),
        ", is not a number. Give pairs of a name and a number such as 0.001 or 0.1%.");
    }
    tolerances.by_array[name] = *tolerance / (isShare ? 100 : 1);
    tolerances.relative_arrays.erase(name);
    if (isShare)
    {
      tolerances.relative_arrays.insert(name);
    }
    input.Expect({ name }, "ArrayTolerances");
  }
  return tolerances;
}
