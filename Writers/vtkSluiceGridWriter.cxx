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
  sluice::Tolerances tolerances{ this->Tolerance };
  for (const auto& [name, text] : this->ArrayTolerances)
  {
    const std::optional<double> tolerance = sluice::ParseNumber(text);
    if (!tolerance)
    {
      throw sluice::Error("ArrayTolerances: ", sluice::Quoted(text), ", given for ",
        sluice::Quoted(name),
        ", is not a number. Give pairs of a name and a number such as 0.001.");
    }
    tolerances.by_array[name] = *tolerance;
    input.Expect({ name }, "ArrayTolerances");
  }
  return tolerances;
}
