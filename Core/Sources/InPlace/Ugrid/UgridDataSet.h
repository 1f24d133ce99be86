// Files whose values are on the nodes and faces of an unstructured mesh, flat or layered.
#pragma once

#include "Core/Sources/InPlace/Cf/CfAxes.h"

namespace sluice {

// Nothing if the files describe no such mesh. Throws Error as InterpretNetcdf does.
std::optional<Interpretation> InterpretUgrid(std::span<const CfFile> files,
                                             const SharedVariables& shared);

}  // namespace sluice
