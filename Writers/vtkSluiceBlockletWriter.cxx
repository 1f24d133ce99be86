#include "vtkSluiceBlockletWriter.h"

#include "Core/Pipeline/Boundary.h"
#include "Writers/WriteSteps.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceBlockletWriter);

vtkSluiceBlockletWriter::vtkSluiceBlockletWriter()
{
  std::ranges::copy(sluice::kDefaultBlockletCells, this->BlockletSize);
}

void vtkSluiceBlockletWriter::WriteInput(sluice::Job& job)
{
  const int64_t budget = sluice::BudgetBytes(this->MemoryBudget);
  sluice::GridInput input(job, this, this->Arrays, budget);
  const sluice::WriteOptions options{ this->Append,
    { this->BlockletSize[0], this->BlockletSize[1], this->BlockletSize[2] },
    static_cast<sluice::Compression>(this->Compression), this->ParseTolerances(input) };
  const auto times = input.Times(this->WriteAllTimeSteps);
  sluice::FieldWriter writer(job, sluice::LocalFileSystem(), this->FileName, options);
  sluice::WriteSeries(job, input, times, budget, writer);
  writer.Commit();
  input.Close();
}
