#include "Readers/ShownRanges.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>

#include "Core/Pipeline/VtkArrays.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {

void AddShownRanges(vtkDataObject* output, Description& description) {
  const MissingValues missing(description.catalog.conventions.fill_values);
  for (const ArrayInfo& array : description.catalog.arrays) {
    ArrayRanges& ranges = description.ranges.emplace_back();
    for (vtkDataSet* leaf : NonEmptyLeaves(output)) {
      vtkDataArray* shown = AttributesOf(leaf, array.centering)->GetArray(array.name.c_str());
      if (shown == nullptr) continue;
      const ArrayInfo info = DescribeArray(shown, array.centering);
      const auto values = ContiguousAs(info, shown);
      const ArrayRanges own = RangesOf(
          info,
          {DataOf(values), static_cast<size_t>(values->GetNumberOfTuples() * info.TupleBytes())},
          missing);
      if (ranges.empty()) ranges = own;
      IncludeRanges(own, ranges);
    }
  }
  description.ranges_of = description.preview.empty() ? "what is shown" : "the preview";
  if (!description.catalog.times.empty())
    description.ranges_of +=
        Text(" at time ", output->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP()));
}

}  // namespace sluice
