// The ranges of pages, for a source that does not keep them.
#pragma once

#include <map>

#include "Core/Base/LruCache.h"
#include "Core/Paging/PageSource.h"
#include "Core/Paging/RangeIndex.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// Of one component of one array at one step, for each zone that has it.
using RangesByZone = std::map<uint32_t, std::shared_ptr<const RangeIndex>>;

// Use one for each source. It remembers the last scan, and earlier ones that fit in `kept_bytes`.
class ScannedRanges {
 public:
  struct Request {
    uint32_t step = 0;
    uint32_t array = 0;
    int component = 0;
    int64_t kept_bytes = 0;
  };
  // Collective. If the source does not have them, the ranks share one pass over the array, a few
  // MiB at a time. `serve` is that of Job::Together.
  RangesByZone Of(Job& job, PageSource& source, const Request& request,
                  const std::function<void()>& serve);

  void Clear() { scans_.Clear(); }

 private:
  LruCache<std::array<int64_t, 3>> scans_{0};
};

}  // namespace sluice
