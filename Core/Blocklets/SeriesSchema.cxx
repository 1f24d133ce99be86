#include "Core/Blocklets/SeriesSchema.h"

#include "Core/Blocklets/Preview.h"
#include "Core/Grid/Times.h"

namespace sluice {

SeriesSchema::Added SeriesSchema::Add(const StepDescription& step) {
  const bool is_appending = schema_ && !has_added_;
  has_added_ = true;
  if (!schema_) Start(step);
  Catalog& catalog = schema_->catalog;
  CheckSameZones(catalog.zones, step.zones,
                 Text("Cannot add a step to ", Quoted(path_), ": the input"),
                 step.time ? Text(" at time ", *step.time) : "");
  if (step.conventions.time_units != catalog.conventions.time_units && is_appending &&
      !step.conventions.time_units.empty() && !catalog.conventions.time_units.empty()) {
    throw Error("Cannot add a step to ", Quoted(path_), ": its times are in ",
                Quoted(catalog.conventions.time_units), ", and the input's in ",
                Quoted(step.conventions.time_units), ".");
  }
  Added added;
  if (is_appending) added.replaced_steps = DropLaterTimes(catalog.times, step.time, path_);
  added.step = AddTime(catalog.times, step.time);
  for (const ArrayInfo& array : step.arrays) added.arrays.push_back(AdoptArray(array, added.step));
  return added;
}

void SeriesSchema::Start(const StepDescription& step) {
  for (const Zone& zone : step.zones) CheckGridSize(zone.grid.points);
  Index3 cells = blocklet_cells_;
  // Layered grids are traced in whole columns.
  if (!step.conventions.vertical.empty() && cells == kDefaultBlockletCells) {
    cells[2] = kMaxBlockletCells;
  }
  schema_ = {{step.zones, cells, {}, {}, step.conventions}, ChoosePreviewPoints(step.zones)};
}

uint32_t SeriesSchema::AdoptArray(const ArrayInfo& array, uint32_t step) {
  std::vector<ArrayInfo>& arrays = schema_->catalog.arrays;
  const auto known = FindArray(arrays, array.name, array.centering);
  if (!known) {
    CheckPageSize(schema_->catalog, array);
    arrays.push_back(array);
    return static_cast<uint32_t>(arrays.size() - 1);
  }
  const char* change = DescribeChange(arrays[*known], array);
  if (change == nullptr) return *known;
  throw Error("Cannot add step ", step, " to ", Quoted(path_), ": the ", Describe(array), change,
              ".", array.IsCoordinates() ? "" : " Leave it out with Arrays.");
}

}  // namespace sluice
