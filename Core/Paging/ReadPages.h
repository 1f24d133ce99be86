// Reads many pages without the pager, so that they evict nothing that a tracer needs.
#pragma once

#include "Core/Paging/PageSource.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// Inside Job::Together. Delivers the pages on the job's threads.
void ReadPages(Job& job, PageSource& source, std::span<const Key> keys,
               const PageSource::Deliver& deliver);

struct ArrayAt {
  uint32_t step = 0;
  uint32_t zone = 0;
  uint32_t array = 0;
};

// The step that the array's pages are filed under, which for coordinates may be an earlier one.
uint32_t StepOfPages(const PageSource& source, const ArrayAt& which);

}  // namespace sluice
