// A field's metadata, as the field data that ReadConventions understands.
#pragma once

#include "Core/Paging/PagedField.h"

namespace sluice {

// Replaces whatever metadata `field_data` had.
void StateConventions(const Conventions& conventions, std::vector<FieldValue>& field_data);

}  // namespace sluice
