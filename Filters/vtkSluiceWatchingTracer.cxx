#include "vtkSluiceWatchingTracer.h"

#include "Core/Analyses/Unstarted.h"
#include "Filters/TraceRequest.h"

void vtkSluiceWatchingTracer::Follow(sluice::TraceRequest& request, sluice::SeedSet* seeds,
  const std::vector<sluice::Interval>& intervals)
{
  std::unique_ptr<sluice::WatchedParticles> own;
  auto& watched = request.live != nullptr ? request.live->watched : own;
  if (seeds != nullptr)
  {
    if (!this->SampleArrays.empty() || request.options.record_every > 1)
    {
      request.job.Warn("SampleArrays and RecordEvery are for curves, and have no effect here.");
    }
    watched = this->Watch(request, *seeds);
  }
  watched->Advance(*request.field, intervals);
  if (seeds != nullptr)
  {
    sluice::WarnIfNoneStarted(*request.field, watched->seeded().particles);
  }
  this->Show(request, *watched);
}
