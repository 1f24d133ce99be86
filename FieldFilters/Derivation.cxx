#include "FieldFilters/Derivation.h"

#include <vtkDataSetAttributes.h>

#include "Core/Grid/Masks.h"
#include "Core/Pipeline/LeafArrays.h"
#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Sources/Blocklets/Schema.h"

namespace sluice {

void CheckResultName(const ArrayInfo& result, const Conventions& conventions) {
  if (result.name.empty()) throw Error("ResultArrayName is empty.");
  if (!IsMask(result) && result.name != kGhostArrayName && result.name != conventions.vertical)
    return;
  throw Error("ResultArrayName is ", Quoted(result.name),
              ", which says where the data is. Choose another.");
}

bool Derivation::HasInputs(vtkDataSet* leaf) const {
  return std::ranges::all_of(Inputs(), [&](const ArrayInfo& array) {
    return AttributesOf(leaf, array.centering)->GetArray(array.name.c_str()) != nullptr;
  });
}

void Derivation::AddToPieces(Job& job, vtkDataObject* data) const {
  job.Together([&] { AddToLeaves(job, *this, data); });
}

void AddToLeaves(Job& job, const Derivation& derivation, vtkDataObject* data) {
  for (vtkDataSet* leaf : NonEmptyLeaves(data)) {
    if (derivation.HasInputs(leaf)) derivation.AddTo(job, leaf);
  }
}

std::vector<ArrayInfo> ArraysOfAllLeaves(Job& job, vtkDataObject* data) {
  std::vector<ArrayInfo> arrays;
  std::vector<FieldValue> mine;
  job.Together([&] {
    for (vtkDataSet* leaf : NonEmptyLeaves(data)) {
      for (const Centering centering : {Centering::kPoints, Centering::kCells}) {
        for (const ArrayInfo& array : NumericArraysOf(leaf, centering)) IncludeArray(array, arrays);
      }
    }
    for (const ArrayInfo& array : std::exchange(arrays, {})) mine.push_back({array});
  });
  for (const Bytes& theirs : DistinctOverRanks(job.ranks(), AsBytes(EncodeFieldData(mine)))) {
    for (const FieldValue& value : DecodeFieldData(theirs, "Input"))
      IncludeArray(value.info, arrays);
  }
  return arrays;
}

}  // namespace sluice
