// The field data of inputs and outputs.
#pragma once

#include "Core/Paging/PagedField.h"
#include "Core/Parallel/Collectives.h"

class vtkFieldData;

namespace sluice {

// Numbers and text. Throws Error if they are too large for a step's field data.
std::vector<FieldValue> ReadFieldData(vtkFieldData* data);
void WriteFieldData(const std::vector<FieldValue>& values, vtkFieldData* to);

// Adds an array with that one value.
void AddCount(vtkFieldData* to, const char* name, int64_t value);
void AddNumber(vtkFieldData* to, const char* name, double value);
// Collective. Adds OriginReads and OriginBytes, summed over the ranks.
void AddReads(Communicator& ranks, int64_t reads, int64_t bytes, vtkFieldData* to);

}  // namespace sluice
