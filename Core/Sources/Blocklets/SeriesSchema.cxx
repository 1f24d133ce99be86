#include "Core/Sources/Blocklets/SeriesSchema.h"

#include "Core/Grid/Times.h"
#include "Core/Sources/Blocklets/Preview.h"

namespace sluice {
namespace {

// Names a convention that both state, and state differently; null if there is none.
const char* FindConflict(const Conventions& stored, const Conventions& given) {
  const Conventions ours = stored.Over(given);
  const Conventions theirs = given.Over(stored);
  if (ours.coordinates != theirs.coordinates) return "kind of coordinates";
  if (ours.vertical != theirs.vertical) return "vertical coordinate";
  if (ours.meters_per_length_unit != theirs.meters_per_length_unit) return "unit of length";
  if (ours.vertical_unit != theirs.vertical_unit) return "vertical unit";
  if (ours.map_scale != theirs.map_scale) return "map projection";
  if (ours.period != theirs.period) return "period";
  return ours.time_units != theirs.time_units ? "unit of time" : nullptr;
}

}  // namespace

SeriesSchema::Added SeriesSchema::Add(const StepDescription& step) {
  const bool is_appending = schema_ && !has_added_;
  has_added_ = true;
  if (!schema_) Start(step);
  Catalog& catalog = schema_->catalog;
  CheckSameZones(catalog.zones, step.zones,
                 Text("Cannot add a step to ", Quoted(path_), ": the input"),
                 step.time ? Text(" at time ", *step.time) : "");
  if (const char* conflict = FindConflict(catalog.conventions, step.conventions);
      conflict != nullptr && is_appending) {
    throw Error("Cannot add a step to ", Quoted(path_), ": the input has another ", conflict, ".");
  }
  // A data set has one list for all its steps, though the files that they come from may differ.
  catalog.conventions.AdoptFillValues(step.conventions);
  catalog.conventions.Check();
  Added added;
  if (is_appending) added.replaced_steps = DropLaterTimes(catalog.times, step.time, path_);
  added.step = AddTime(catalog.times, step.time);
  for (const ArrayInfo& array : step.arrays) added.arrays.push_back(AdoptArray(array, added.step));
  return added;
}

void SeriesSchema::IncludeRangesOf(const StepSchema& step) {
  schema_->ranges.resize(schema_->catalog.arrays.size());
  for (size_t at = 0; at < step.arrays.size(); ++at) {
    ArrayRanges& ranges = schema_->ranges[step.arrays[at]];
    const bool is_known = at < step.ranges.size() && !step.ranges[at].empty();
    is_known ? IncludeRanges(step.ranges[at], ranges) : ranges.clear();
  }
}

void SeriesSchema::ForgetRanges() {
  schema_->ranges.clear();
  for (const ArrayInfo& array : schema_->catalog.arrays)
    schema_->ranges.push_back(array.IsCoordinates() ? ArrayRanges()
                                                    : EmptyRanges(array.components));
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
    schema_->ranges.resize(arrays.size());
    schema_->ranges.push_back(array.IsCoordinates() ? ArrayRanges()
                                                    : EmptyRanges(array.components));
    arrays.push_back(array);
    return static_cast<uint32_t>(arrays.size() - 1);
  }
  const char* change = DescribeChange(arrays[*known], array);
  if (change == nullptr) return *known;
  throw Error("Cannot add step ", step, " to ", Quoted(path_), ": the ", Describe(array), change,
              ".", array.IsCoordinates() ? "" : " Leave it out with Arrays.");
}

}  // namespace sluice
