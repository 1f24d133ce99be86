#include "vtkSluiceFailureWatch.h"

#include "Core/Pipeline/Boundary.h"
#include "Core/Pipeline/FailureLog.h"
#include "Core/Pipeline/SourceChecks.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkSluiceFailureWatch);

void vtkSluiceFailureWatch::Begin()
{
  this->Start = sluice::WatchForFailures();
  sluice::RunJob(this, { .threads = 1 },
    [&](sluice::Job& job) { sluice::RerunDoubtfulSources(job.ranks(), this->Source); });
}

void vtkSluiceFailureWatch::End()
{
  const auto agree = [&](sluice::Job& job)
  {
    std::optional<std::string> mine = sluice::FirstFailureSince(this->Start);
    if (!mine)
    {
      mine = sluice::StandingFailure(this->Source);
    }
    if (mine && mine->empty())
    {
      mine = "An error was reported without a message.";
    }
    this->Failure =
      sluice::AsText(sluice::FirstOverRanks(job.ranks(), sluice::AsBytes(mine.value_or(""))));
  };
  this->Failure.clear();
  if (const auto failure = sluice::RunJob(this, { .threads = 1 }, agree))
  {
    this->Failure = *failure;
  }
}
