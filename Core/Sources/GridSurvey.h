// Measures the curvilinear zones of one step, so that points can be found in them.
#pragma once

#include <map>

#include "Core/Paging/PageSource.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// Together the ranks must Add every blocklet once. The catalog must outlive the survey.
class GridSurvey {
 public:
  explicit GridSurvey(const Catalog& catalog) : catalog_(catalog) {}

  // Inside Job::Together. `source` must have the survey's catalog, and its points filed under
  // `step`. Zones that are not curvilinear are skipped. Throws Error for a point that is not
  // finite.
  void Add(Job& job, PageSource& source, uint32_t step, std::span<const Chunk> chunks);
  // The same for all of the only zone, if its x and y are alike at every level, and its z in every
  // column. It reads just one layer and one column of pages.
  void AddStraightColumns(Job& job, PageSource& source, uint32_t step);

  // Collective. For every zone; the curvilinear ones have `step` as their points_step.
  [[nodiscard]] std::vector<ZoneOutline> Outlines(Communicator& ranks, uint32_t step) const;
  // Collective. The search trees of the zones whose points_step is `step`, on all ranks or only on
  // rank 0.
  [[nodiscard]] std::map<uint32_t, BoundsTree> Trees(Job& job,
                                                     std::span<const ZoneOutline> outlines,
                                                     uint32_t step, bool on_all_ranks) const;

 private:
  struct Leaf {
    uint32_t zone;
    uint64_t page;
    FloatBounds bounds;
  };

  [[nodiscard]] Bounds Measure(const Key& key, ByteView page) const;

  const Catalog& catalog_;
  std::vector<Leaf> leaves_;
  std::map<uint32_t, ZoneOutline> outlines_;  // Of this rank's parts.
};

}  // namespace sluice
