#include "vtkSluiceParticleWriter.h"

#include "Core/Pipeline/PointInput.h"
#include "Writers/WriteSeries.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceParticleWriter);

void vtkSluiceParticleWriter::SetIdArray(const char* name)
{
  // What the panel shows when no array is chosen.
  constexpr std::string_view unset = "(automatic)";
  this->IdArray = name != nullptr && name != unset ? name : "";
  this->Modified();
}

void vtkSluiceParticleWriter::WriteInput(sluice::Job& job)
{
  const sluice::AggregationOptions aggregation{ static_cast<sluice::AggregationKind>(
                                                  this->Aggregation),
    { this->PartitionFactor[0], this->PartitionFactor[1], this->PartitionFactor[2] },
    this->TargetFileSize };
  sluice::WriterChoice choice = this->Choose();
  if (!choice.arrays.empty() && !this->IdArray.empty())
  {
    choice.arrays.push_back(this->IdArray);
  }
  sluice::PointInput input(job, this, choice);
  sluice::SeriesPlan plan{ this->FileName, &sluice::kParticleKind };
  if (!this->Plan(job, input, plan))
  {
    return;
  }
  sluice::ParticleWriter writer(job, sluice::LocalFileSystem(), this->FileName,
    { plan.intent, aggregation, static_cast<uint64_t>(this->Seed), this->IdArray });
  const auto begin = [&](const sluice::ParticleStepDescription& step) { writer.BeginStep(step); };
  const auto write = [&](const sluice::BeginStage& beginStage)
  {
    const auto batches = static_cast<double>(input.BatchCount());
    for (size_t batch = 0; batch < input.BatchCount(); ++batch)
    {
      beginStage(static_cast<double>(batch) / batches, static_cast<double>(batch + 1) / batches);
      writer.Add(input.Load(batch));
    }
  };
  sluice::WriteSeries(job, input, plan, writer, begin, write);
}
