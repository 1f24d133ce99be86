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
  sluice::SeriesPlan plan;
  if (!this->Plan(job, input, plan))
  {
    return;
  }
  const sluice::WriteOptions options{ plan.intent,
    { this->BlockletSize[0], this->BlockletSize[1], this->BlockletSize[2] },
    static_cast<sluice::Compression>(this->Compression), this->ParseTolerances(input) };
  sluice::FieldWriter writer(job, sluice::LocalFileSystem(), this->FileName, options);
  sluice::WriteGrids(job, input, plan, budget, writer);
}
