// Names for the arrays that have none, since Sluice knows an array by its name.
#pragma once

#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

namespace sluice {

// The data set itself, or a shallow copy in which each such array of numbers is named for its role,
// as "Scalars" or "Vectors", or else "Unnamed". A name that is taken gains a number.
vtkSmartPointer<vtkDataSet> WithNamedArrays(vtkDataSet* data);

}  // namespace sluice
