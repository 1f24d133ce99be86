// NetCDF files that follow the CF conventions, as one field.
#pragma once

#include "Core/Sources/InPlace/Interpretation.h"

namespace sluice {

// The contract is that of InterpretBov, in Interpretation.h. The grid is the velocity's, or else
// that of the largest variable.
Interpretation InterpretNetcdf(SourceFiles& files, const InPlaceOptions& options);

}  // namespace sluice
