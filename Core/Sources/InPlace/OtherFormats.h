// Knows the formats that cannot be read in place, so as to say what to do with them.
#pragma once

#include "Core/Sources/InPlace/ArrayFile.h"

namespace sluice {

// Each throws Error, which says what the file is and what to do with it, if it is of such a format.

// By the first few KiB of any file.
void RefuseOtherFormat(const std::string& path, std::string_view start);

// By the objects of an HDF5 file, or the variables of a NetCDF file, that hold no structured grid.
void RefuseOtherLayout(const std::string& path, const std::vector<Variable>& objects);

}  // namespace sluice
