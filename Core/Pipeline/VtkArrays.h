// Between VTK's arrays and Core's.
#pragma once

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include "Core/Paging/PagedField.h"

class vtkDataSet;
class vtkDataSetAttributes;
class vtkFieldData;

namespace sluice {

vtkDataSetAttributes* AttributesOf(vtkDataSet* data, Centering centering);

// Bits count as bytes. Throws Error for an array past the limit on components.
ArrayInfo DescribeArray(vtkDataArray* array, Centering centering);

// NumericArraysOf lists the named numeric arrays, with their roles. NoteOtherArrays adds a note on
// each of the rest.
std::vector<ArrayInfo> NumericArraysOf(vtkDataSet* data, Centering centering);
void NoteOtherArrays(vtkDataSet* data, Centering centering, std::vector<std::string>& notes);

// The array itself if its tuples are of `info.type` and lie one after another, else a copy that
// does.
vtkSmartPointer<vtkDataArray> ContiguousAs(const ArrayInfo& info, vtkDataArray* array,
                                           bool always_copy = false);

// An array of `info.type`, not yet filled. Throws std::bad_alloc.
vtkSmartPointer<vtkDataArray> NewArray(const ArrayInfo& info, int64_t tuples);
vtkSmartPointer<vtkDataArray> NewArray(const std::string& name, int vtk_type, int components,
                                       int64_t tuples);

template <class T = std::byte>
T* DataOf(vtkDataArray* array) {
  return static_cast<T*>(array->GetVoidPointer(0));
}

// Adds a filled array from NewArray, and restores its VTK type and its role as an active attribute.
void Attach(vtkFieldData* to, const ArrayInfo& info, vtkDataArray* array);
// The same for one of a grid's arrays, which may be its points.
void AttachToDataSet(vtkDataSet* to, const ArrayInfo& info, vtkDataArray* array);

}  // namespace sluice
