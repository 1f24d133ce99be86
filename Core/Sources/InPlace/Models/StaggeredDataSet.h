// The files of a model whose velocity is on a staggered grid.
#pragma once

#include "Core/Sources/InPlace/Cf/CfAxes.h"

namespace sluice {

// Nothing if the velocity is not staggered. Throws Error as InterpretNetcdf does.
std::optional<Interpretation> InterpretStaggered(std::span<const CfFile> files,
                                                 const SharedVariables& shared);

}  // namespace sluice
