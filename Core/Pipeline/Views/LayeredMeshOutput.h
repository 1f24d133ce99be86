// Shows a layered mesh as the volume that it stands for.
#pragma once

#include <vtkUnstructuredGrid.h>

#include "Core/Grid/Catalog.h"

namespace sluice {

// Replaces the flat cells of `mesh`, which has the catalog's arrays, with prisms between their wet
// levels. With `whole_columns`, one prism reaches from the top to the last of those.
void ExtrudeLayers(const Catalog& catalog, bool whole_columns, vtkUnstructuredGrid* mesh);

}  // namespace sluice
