#include "vtkSluiceParticleWriter.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/PointInput.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceParticleWriter);

void vtkSluiceParticleWriter::WriteInput(sluice::Job& job)
{
  const sluice::AggregationOptions aggregation{ static_cast<sluice::AggregationKind>(
                                                  this->Aggregation),
    { this->PartitionFactor[0], this->PartitionFactor[1], this->PartitionFactor[2] },
    this->TargetFileSize };
  sluice::PointInput input(job, this, this->Arrays, sluice::BudgetBytes(this->MemoryBudget));
  const auto times = input.Times(this->WriteAllTimeSteps);
  sluice::ParticleWriter writer(job, sluice::LocalFileSystem(), this->FileName,
    { this->Append, aggregation, static_cast<uint64_t>(this->Seed) });
  double done = 0;
  for (const std::optional<double>& time : times)
  {
    writer.BeginStep(input.Open(time));
    const double part = 1 / static_cast<double>(times.size() * input.BatchCount());
    for (size_t batch = 0; batch < input.BatchCount(); ++batch)
    {
      job.BeginStage(done, done + part);
      writer.Add(input.Load(batch));
      done += part;
    }
    writer.EndStep();
  }
  // Any number of steps may pass before there are particles, and with them arrays.
  input.CheckNames();
  writer.Commit();
  input.Close();
}
