#include "vtkSluicePatchWriter.h"

#include "Writers/WriteSteps.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluicePatchWriter);

void vtkSluicePatchWriter::WriteInput(sluice::Job& job)
{
  this->Report.clear();
  const sluice::WriterChoice choice = this->Choose();
  sluice::GridInput input(job, this, choice);
  sluice::SeriesPlan plan{ this->FileName, &sluice::kPatchKind };
  if (!this->Plan(job, input, plan))
  {
    return;
  }
  plan.tolerances = this->ParseTolerances(input);
  const sluice::PatchOptions options{ plan.intent,
    { { this->PatchSize[0], this->PatchSize[1], this->PatchSize[2] }, this->Levels },
    static_cast<sluice::PatchCodec>(this->Codec), this->FileCount, plan.tolerances };
  sluice::PatchWriter writer(job, sluice::LocalFileSystem(), this->FileName, options);
  sluice::WriteGrids(job, input, plan, choice.budget_bytes, writer);
  this->Report = writer.Report();
}
