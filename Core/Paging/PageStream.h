// Works through a list of items that each need some pages, reading ahead of the work.
#pragma once

#include "Core/Paging/Pager.h"
#include "Core/Parallel/Job.h"

namespace sluice {

using ListPageIds = std::function<void(int64_t item, std::vector<PageId>& ids)>;
using UsePages = std::function<void(int64_t item, std::span<const ByteView> pages)>;

// Call it inside Job::Together. It calls `use` on the job's threads, with the pages that `list` has
// named for the item. They stay cached afterwards. Throws Error, naming MemoryBudget, if the pages
// of one item do not fit.
void StreamPages(Job& job, Pager& pager, int64_t count, const ListPageIds& list,
                 const UsePages& use);

// The same for one page.
Bytes FetchPage(Job& job, Pager& pager, const Key& key);

}  // namespace sluice
