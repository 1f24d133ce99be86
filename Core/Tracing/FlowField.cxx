#include "Core/Tracing/FlowField.h"

namespace sluice {

FlowField::FlowField(Job& job, Pager& pager, FlowArrays arrays, Supply supply)
    : advector_(job, pager, arrays.velocity),
      arrays_(std::move(arrays)),
      supply_(std::move(supply)),
      counted_from_(pager.source().counts()) {
  pager.TakePeakBytes();
}

void FlowField::Visit(const Interval& interval, const std::function<void()>& work) {
  if (supply_.prepare) supply_.prepare(interval);
  job().Together(work, supply_.serve);
  // By recency alone, the next interval would evict as many pages that it needs as spent ones.
  if (!interval.IsSteady() && !interval.until) advector_.pager().Demote(interval.steps[0]);
}

TraceStatistics FlowField::Statistics() {
  Pager& pager = advector_.pager();
  const TraceStatistics mine{advector_.steps(), pager.source().counts() - counted_from_,
                             pager.TakePeakBytes(), advector_.seconds().integrating,
                             advector_.seconds().waiting};
  TraceStatistics all;
  for (const TraceStatistics& rank : AllGatherValue(job().ranks(), mine)) {
    all.steps += rank.steps;
    all.reads = all.reads + rank.reads;
    all.peak_cache_bytes = std::max(all.peak_cache_bytes, rank.peak_cache_bytes);
    all.integration_seconds = std::max(all.integration_seconds, rank.integration_seconds);
    all.wait_seconds = std::max(all.wait_seconds, rank.wait_seconds);
  }
  return all;
}

}  // namespace sluice
