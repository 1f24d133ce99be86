#include "vtkSluicePatchWriter.h"

#include "Core/Pipeline/Boundary.h"
#include "Writers/WriteSteps.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluicePatchWriter);

void vtkSluicePatchWriter::WriteInput(sluice::Job& job)
{
  this->Report.clear();
  const int64_t budget = sluice::BudgetBytes(this->MemoryBudget);
  sluice::GridInput input(job, this, this->Arrays, budget);
  sluice::SeriesPlan plan;
  if (!this->Plan(job, input, plan))
  {
    return;
  }
  const sluice::PatchOptions options{ plan.intent,
    { { this->PatchSize[0], this->PatchSize[1], this->PatchSize[2] }, this->Levels },
    static_cast<sluice::PatchCodec>(this->Codec), this->FileCount, this->ParseTolerances(input) };
  sluice::PatchWriter writer(job, sluice::LocalFileSystem(), this->FileName, options);
  sluice::WriteGrids(job, input, plan, budget, writer);
  this->Report = writer.Report();
}
