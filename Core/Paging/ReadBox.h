// Reads a box of one array whole, past the pager, so that it evicts nothing a tracer needs.
#pragma once

#include "Core/Paging/PageSource.h"
#include "Core/Parallel/Job.h"

namespace sluice {

// Fills `out` with the tuples of `samples`, reading only the pages that own them.
// For use inside Job::Together.
void ReadBox(Job& job, PageSource& source, uint32_t step, uint32_t array, const Box& samples,
             std::byte* out);

}  // namespace sluice
