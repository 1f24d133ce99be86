#include "Filters/StatisticsOutput.h"

#include "Core/Pipeline/VtkFieldData.h"

namespace sluice {

void WriteStatistics(const TraceRequest& request, vtkFieldData* to) {
  const TraceStatistics& statistics = request.statistics;
  AddNumber(to, "StartTime", request.start_time);
  AddCount(to, "Steps", statistics.steps);
  for (const auto& field : SourceCounts::Counts()) {
    AddCount(to, field.name, statistics.reads.*field.member);
  }
  for (const auto& field : SourceCounts::Times()) {
    AddNumber(to, field.name, statistics.reads.*field.member);
  }
  AddCount(to, "PrefetchedPages", statistics.prefetched.pages);
  AddCount(to, "PrefetchedPagesUsed", statistics.prefetched.used);
  AddCount(to, "BorrowedParticles", statistics.stolen_particles);
  AddCount(to, "PeakCacheBytes", statistics.peak_cache_bytes);
  AddNumber(to, "IntegrationSeconds", statistics.integration_seconds);
  AddNumber(to, "WaitSeconds", statistics.wait_seconds);
  const Conventions& conventions = request.input.conventions();
  AddNumber(to, "SecondsPerTimeUnit", conventions.SecondsPerTimeUnit());
  AddNumber(to, "MetersPerLengthUnit", conventions.MetersPerLengthUnit());
}

}  // namespace sluice
