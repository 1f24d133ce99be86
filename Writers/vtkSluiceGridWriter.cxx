#include "vtkSluiceGridWriter.h"

#include "Core/Blocklets/WriteOptions.h"
#include "Core/Pipeline/WriterInput.h"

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
    tolerances.by_array[name] = ParseTolerance(name, text);
    input.Expect({ name }, "ArrayTolerances");
  }
  return tolerances;
}
