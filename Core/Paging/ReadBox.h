// Reads many pages past the pager, so that they evict nothing a tracer needs.
#pragma once

#include "Core/Paging/PageSource.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// Both are for use inside Job::Together.

// Delivers the pages on the job's threads.
void ReadPages(Job& job, PageSource& source, std::span<const Key> keys,
               const PageSource::Deliver& deliver);

struct ArrayAt {
  uint32_t step = 0;
  uint32_t zone = 0;
  uint32_t array = 0;
};

// The step that the array's pages are filed under, which for coordinates may be an earlier one.
uint32_t StepOfPages(const PageSource& source, const ArrayAt& which);

// Fills `out` with the tuples of `samples`, reading only the pages that own them.
void ReadBox(Job& job, PageSource& source, const ArrayAt& which, const Box& samples,
             std::byte* out);

}  // namespace sluice
