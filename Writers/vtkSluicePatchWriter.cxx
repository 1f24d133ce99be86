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
  const sluice::PatchOptions options{ this->Append,
    { { this->PatchSize[0], this->PatchSize[1], this->PatchSize[2] }, this->Levels },
    static_cast<sluice::PatchCodec>(this->Codec), this->FileCount, this->ParseTolerances(input) };
  const auto times = input.Times(this->WriteAllTimeSteps);
  sluice::PatchWriter writer(job, sluice::LocalFileSystem(), this->FileName, options);
  sluice::WriteSeries(job, input, times, budget, writer);
  writer.Commit();
  input.Close();
  this->Report = writer.Report();
}
