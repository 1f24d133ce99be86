// The other files that an HDF5 data set may keep its values in.
#pragma once

#include "Core/Base/Hdf5Id.h"
#include "Core/Sources/InPlace/ArrayFile.h"

namespace sluice {

// The caller of each holds the libraries' lock. Both throw Error with a clause.

// The path of the file that has the object.
std::string Hdf5FileOf(hid_t object);

// Sets the variable's chunks and its other files. The library would give fill values for a virtual
// data set's source that is gone, and zeros past the end of a raw file, so those set its fault.
void DescribeHdf5Storage(hid_t data_set, Variable& variable);

}  // namespace sluice
