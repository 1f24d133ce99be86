// Reads many pages without the pager, so that they evict nothing that a tracer needs.
#pragma once

#include "Core/Paging/PageSource.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// Call it inside Job::Together. It delivers the pages on the job's threads, several at once.
void ReadPages(Job& job, PageSource& source, std::span<const Key> keys,
               const PageSource::Deliver& deliver);

// One page, on this thread.
Bytes ReadPage(PageSource& source, const Key& key);

// The step that the array's pages are filed under, which may be an earlier one for those of the
// grid itself.
uint32_t StepOfPages(const PageSource& source, const ArrayAt& which);

}  // namespace sluice
