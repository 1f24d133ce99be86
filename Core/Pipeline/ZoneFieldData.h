// The field data of a composite data set, as the one list of values that a step stores.
#pragma once

#include <map>

#include "Core/Paging/PagedField.h"
#include "Core/Parallel/Job.h"

class vtkDataObject;
class vtkDataSet;
class vtkFieldData;

namespace sluice {

// This rank's part of each zone.
using LeavesByZone = std::map<uint32_t, vtkDataSet*>;

// Collective. Gives rank 0 one list: the first zone's values, and the values of `whole` that have
// other names. The values in which zone n differs follow, each with "Zone#n/" before its name.
std::vector<FieldValue> GatherFieldData(Job& job, vtkDataObject* whole, const LeavesByZone& leaves);

// Splits a list from GatherFieldData into the common values and each zone's own.
class ZoneFieldData {
 public:
  explicit ZoneFieldData(std::vector<FieldValue> values);

  void WriteCommon(vtkFieldData* to) const;
  // Writes the zone's own values over the common ones.
  void WriteOwn(uint32_t zone, vtkFieldData* to) const;

 private:
  std::vector<FieldValue> common_;
  std::map<uint32_t, std::vector<FieldValue>> own_;
};

}  // namespace sluice
