// Reads a box of a structured grid without the pager.
#pragma once

#include "Core/Paging/ReadPages.h"

namespace sluice {

// Inside Job::Together. Fills `out` with the tuples of `samples`, reading only the pages that own
// them.
void ReadBox(Job& job, PageSource& source, const ArrayAt& which, const Box& samples,
             std::byte* out);

}  // namespace sluice
