#include "vtkSluiceBlockletWriter.h"

#include "Writers/WriteSteps.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceBlockletWriter);

vtkSluiceBlockletWriter::vtkSluiceBlockletWriter()
{
  std::ranges::copy(sluice::kDefaultBlockletCells, this->BlockletSize);
}

void vtkSluiceBlockletWriter::WriteInput(sluice::Job& job)
{
  try
  {
    this->WriteSteps(job, false);
  }
  catch (const sluice::ZonesChange&)
  {
    this->WriteSteps(job, true);
  }
}

void vtkSluiceBlockletWriter::WriteSteps(sluice::Job& job, bool asMesh)
{
  const sluice::WriterChoice choice = this->Choose();
  sluice::GridInput input(job, this, choice);
  sluice::SeriesPlan plan{ this->FileName, &sluice::kBlockletKind };
  if (!this->Plan(job, input, plan))
  {
    return;
  }
  plan.tolerances = this->ParseTolerances(input);
  const sluice::WriteOptions options{ plan.intent,
    { this->BlockletSize[0], this->BlockletSize[1], this->BlockletSize[2] },
    static_cast<sluice::Compression>(this->Compression), plan.tolerances };
  sluice::FieldWriter writer(job, sluice::LocalFileSystem(), this->FileName, options);
  input.AllowMesh(
    { sluice::Box{ {}, options.blocklet_cells }.Count(), asMesh || writer.AppendsToMesh() });
  if (this->GetIncremental())
  {
    input.ShareMesh(this->LastMesh);
  }
  sluice::WriteGrids(job, input, plan, choice.budget_bytes, writer);
}
