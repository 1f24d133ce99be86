// What a derived field shows.
#pragma once

#include "Core/Pipeline/PagedHandle.h"
#include "FieldFilters/Derivation.h"

namespace sluice {

// Inside Job::Together. It follows the input: the same region, and a preview if that has one. The
// preview of a structured grid is computed from the input's.
PagedHandle::Shown ShowDerived(const PagedHandle& input, const std::shared_ptr<PagedField>& field,
                               const std::shared_ptr<const Derivation>& derivation);

}  // namespace sluice
