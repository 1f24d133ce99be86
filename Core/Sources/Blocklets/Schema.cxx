#include "Core/Sources/Blocklets/Schema.h"

#include "Core/Grid/Times.h"
#include "Core/Sources/Blocklets/Messages.h"
#include "Core/Sources/Blocklets/Preview.h"

namespace sluice {
namespace {

void WriteAxis(const Schema& schema, uint32_t zone, int index, proto::Axis& axis) {
  const Grid& grid = schema.catalog.grid(zone);
  axis.set_first_index(grid.first_index[index]);
  axis.set_points(grid.points[index]);
  axis.set_blocklet_cells(schema.catalog.blocklet_cells[index]);
  axis.set_preview_points(schema.preview_points[zone][index]);
  axis.set_origin(grid.origin[index]);
  axis.set_spacing(grid.spacing[index]);
  axis.mutable_direction()->Add(grid.direction[index].begin(), grid.direction[index].end());
  axis.mutable_coordinates()->Add(grid.coordinates[index].begin(), grid.coordinates[index].end());
  axis.set_coordinate_type(static_cast<uint32_t>(grid.coordinate_types[index]));
}

// Reads one axis of the schema's last zone.
void ReadAxis(const proto::Axis& axis, int index, Schema& schema) {
  Grid& grid = schema.catalog.zones.back().grid;
  const uint64_t coordinates = grid.kind == GridKind::kRectilinear ? axis.points() : 0;
  Require(axis.points() >= 1 && axis.points() <= kMaxPointsPerAxis &&
              axis.first_index() >= INT32_MIN &&
              axis.first_index() <= INT32_MAX - static_cast<int64_t>(axis.points()) &&
              axis.direction_size() == 3 && IsScalarType(axis.coordinate_type()) &&
              static_cast<uint64_t>(axis.coordinates_size()) == coordinates,
          "axis");
  Require(axis.blocklet_cells() >= 1 && axis.blocklet_cells() <= kMaxBlockletCells,
          "blocklet size");
  Require(axis.preview_points() >= std::min<uint64_t>(2, axis.points()) &&
              axis.preview_points() <= axis.points(),
          "preview");
  grid.first_index[index] = axis.first_index();
  grid.points[index] = static_cast<int64_t>(axis.points());
  grid.origin[index] = axis.origin();
  grid.spacing[index] = axis.spacing();
  std::ranges::copy(axis.direction(), grid.direction[index].begin());
  grid.coordinates[index].assign(axis.coordinates().begin(), axis.coordinates().end());
  grid.coordinate_types[index] = static_cast<ScalarType>(axis.coordinate_type());
  schema.catalog.blocklet_cells[index] = static_cast<int64_t>(axis.blocklet_cells());
  schema.preview_points.back()[index] = static_cast<int64_t>(axis.preview_points());
}

void ReadZone(const proto::Zone& zone, Schema& schema) {
  Require(zone.axes_size() == 3 && proto::Zone::Kind_IsValid(zone.kind()) &&
              static_cast<size_t>(zone.path_size()) <= kMaxBlockDepth,
          "grid");
  Zone& added = schema.catalog.zones.emplace_back();
  schema.preview_points.emplace_back();
  added.grid.kind = static_cast<GridKind>(zone.kind());
  for (int index = 0; index < 3; ++index) ReadAxis(zone.axes(index), index, schema);
  for (const auto& block : zone.path()) added.path.push_back({block.index(), block.name()});
  CheckGridSize(added.grid.points);
  Require(Box{{}, schema.preview_points.back()}.Count() <= kMaxPreviewPoints, "preview");
}

void Write(const Conventions& conventions, proto::Conventions& out) {
  out.set_coordinates(static_cast<uint32_t>(conventions.coordinates));
  out.mutable_period()->Add(conventions.period.begin(), conventions.period.end());
  out.set_vertical(conventions.vertical);
  out.set_seconds_per_time_unit(conventions.seconds_per_time_unit);
  out.set_meters_per_length_unit(conventions.meters_per_length_unit);
  out.mutable_fill_values()->Add(conventions.fill_values.begin(), conventions.fill_values.end());
  out.set_vertical_unit(conventions.vertical_unit);
  out.set_time_units(conventions.time_units);
  out.set_z_is_pressure(conventions.z_is_pressure);
  out.set_has_sea_surface(conventions.has_sea_surface);
  const std::vector<double>& places = conventions.map_places.numbers();
  out.mutable_map_places()->Add(places.begin(), places.end());
  const std::vector<double>& map_scale = conventions.map_scale.numbers();
  out.mutable_map_scale()->Add(map_scale.begin(), map_scale.end());
}

Conventions Read(const proto::Conventions& message) {
  Require(message.coordinates() <= static_cast<uint32_t>(Coordinates::kGeographic) &&
              message.period_size() <= 3,
          "kind of coordinates");
  Conventions conventions{static_cast<Coordinates>(message.coordinates()),
                          {},
                          message.vertical(),
                          message.seconds_per_time_unit(),
                          message.meters_per_length_unit(),
                          {message.fill_values().begin(), message.fill_values().end()},
                          message.time_units(),
                          message.vertical_unit(),
                          message.z_is_pressure(),
                          MapScale({message.map_scale().begin(), message.map_scale().end()}),
                          message.has_sea_surface(),
                          MapPlaces({message.map_places().begin(), message.map_places().end()})};
  std::ranges::copy(message.period(), conventions.period.begin());
  conventions.Check();
  return conventions;
}

// Only curvilinear zones and meshes have stored points, which are three floats or doubles.
void CheckCoordinates(const Catalog& catalog) {
  const auto found = FindCoordinates(catalog.arrays);
  const ArrayInfo* points = found ? &catalog.arrays[*found] : nullptr;
  Require(points == nullptr || (points->components == 3 && IsFloating(points->type)), "array");
  for (uint32_t zone = 0; zone < catalog.ZoneCount(); ++zone) {
    const bool has_points = points != nullptr && points->IsIn(zone);
    const Grid& grid = catalog.grid(zone);
    Require(has_points == grid.HasPagedPoints() &&
                (grid.kind == GridKind::kUnstructured) == catalog.IsMesh(),
            "grid");
  }
  Require(!catalog.IsMesh() || catalog.ZoneCount() == 2, "grid");
}

ZoneOutline Read(const proto::FieldStep::Outline& message, const Grid& grid, uint32_t step) {
  if (!grid.HasPagedPoints()) return {};
  Require(message.bounds_size() == 6 && message.points_step() <= step &&
              message.cells_step() <= message.points_step(),
          "outline");
  const auto& x = message.bounds();
  return {{{x[0], x[1], x[2]}, {x[3], x[4], x[5]}},
          message.checksum(),
          message.points_step(),
          message.cells_checksum(),
          grid.kind == GridKind::kUnstructured ? message.cells_step() : ZoneOutline::kNoPoints};
}

ArrayRanges Read(const proto::FieldStep::Ranges& ranges, const ArrayInfo& array) {
  const auto& limits = ranges.limits();
  Require((limits.empty() || std::cmp_equal(limits.size(), EmptyRanges(array.components).size())) &&
              std::ranges::none_of(limits, [](double limit) { return std::isnan(limit); }),
          "range");
  return {limits.begin(), limits.end()};
}

std::vector<ArrayRanges> ReadRanges(const proto::FieldStep& step, const Catalog& catalog) {
  Require(step.ranges().empty() || step.ranges_size() == step.arrays_size(), "range");
  std::vector<ArrayRanges> all;
  for (const auto& ranges : step.ranges())
    all.push_back(Read(ranges, catalog.arrays[step.arrays(static_cast<int>(all.size()))]));
  return all;
}

Schema Read(const proto::Field& field) {
  Require(field.zones_size() >= 1 && static_cast<size_t>(field.zones_size()) <= kMaxZones, "grid");
  Schema schema;
  Catalog& catalog = schema.catalog;
  for (const proto::Zone& zone : field.zones()) ReadZone(zone, schema);
  for (const proto::Array& array : field.arrays()) {
    catalog.arrays.push_back(ReadArray(array));
    Require(!array.name().empty() || FindCoordinates(catalog.arrays) == catalog.arrays.size() - 1,
            "array");
    CheckPageSize(catalog, catalog.arrays.back());
  }
  CheckCoordinates(catalog);
  Require(field.ranges().empty() || field.ranges_size() == field.arrays_size(), "range");
  for (const auto& ranges : field.ranges())
    schema.ranges.push_back(Read(ranges, catalog.arrays[schema.ranges.size()]));
  catalog.conventions = Read(field.conventions());
  catalog.times.assign(field.times().begin(), field.times().end());
  CheckTimes(catalog.times, "it");
  return schema;
}

}  // namespace

void CheckPageSize(const Catalog& catalog, const ArrayInfo& array) {
  int64_t bytes = 0;
  for (uint32_t zone = 0; zone < catalog.ZoneCount() && !catalog.IsMesh(); ++zone) {
    bytes =
        std::max(bytes, catalog.tiling(zone).Page(array.centering, 0).Count() * array.TupleBytes());
  }
  if (bytes <= kMaxPageBytes) return;
  throw Error("BlockletSize makes pages of ", bytes / kMiB, " MiB for the ", Describe(array),
              "; the limit is ", kMaxPageBytes / kMiB, " MiB. Choose a smaller size.");
}

std::string EncodeSchema(const Schema& schema) {
  const Catalog& catalog = schema.catalog;
  proto::Field field;
  for (uint32_t number = 0; number < catalog.ZoneCount(); ++number) {
    proto::Zone& zone = *field.add_zones();
    zone.set_kind(static_cast<proto::Zone::Kind>(catalog.grid(number).kind));
    for (int index = 0; index < 3; ++index) WriteAxis(schema, number, index, *zone.add_axes());
    for (const BlockName& level : catalog.zones[number].path) {
      proto::Zone::Block& block = *zone.add_path();
      block.set_index(level.index);
      block.set_name(level.name);
    }
  }
  if (catalog.conventions != Conventions())
    Write(catalog.conventions, *field.mutable_conventions());
  for (const ArrayInfo& array : catalog.arrays) WriteArray(array, *field.add_arrays());
  field.mutable_times()->Add(catalog.times.begin(), catalog.times.end());
  for (const ArrayRanges& ranges : schema.ranges)
    field.add_ranges()->mutable_limits()->Add(ranges.begin(), ranges.end());
  return field.SerializeAsString();
}

Schema DecodeSchema(const std::string& encoded, const std::string& path) {
  return Decode<proto::Field>(encoded, path, [](const proto::Field& field) { return Read(field); });
}

std::string EncodeStepSchema(const StepSchema& step) {
  proto::FieldStep message;
  message.mutable_arrays()->Add(step.arrays.begin(), step.arrays.end());
  message.set_has_field_data(step.has_field_data);
  message.mutable_tolerances()->Add(step.tolerances.begin(), step.tolerances.end());
  message.mutable_complete()->Add(step.complete.begin(), step.complete.end());
  for (const ZoneOutline& outline : step.outlines) {
    proto::FieldStep::Outline& out = *message.add_outlines();
    if (outline.points_step == ZoneOutline::kNoPoints) continue;
    out.mutable_bounds()->Add(outline.bounds.low.begin(), outline.bounds.low.end());
    out.mutable_bounds()->Add(outline.bounds.high.begin(), outline.bounds.high.end());
    out.set_checksum(outline.checksum);
    out.set_points_step(outline.points_step);
    if (outline.cells_step == ZoneOutline::kNoPoints) continue;
    out.set_cells_checksum(outline.cells_checksum);
    out.set_cells_step(outline.cells_step);
  }
  for (const auto& [array, block] : step.absences) {
    proto::FieldStep::Absence& out = *message.add_absences();
    out.set_array(array);
    out.set_block(block);
  }
  for (const ArrayRanges& ranges : step.ranges) {
    message.add_ranges()->mutable_limits()->Add(ranges.begin(), ranges.end());
  }
  return message.SerializeAsString();
}

StepSchema DecodeStepSchema(const std::string& encoded, uint32_t step, const Schema& schema,
                            const std::string& path) {
  return Decode<proto::FieldStep>(encoded, path, [&](const proto::FieldStep& message) {
    const Catalog& catalog = schema.catalog;
    for (const uint32_t array : message.arrays()) {
      Require(array < catalog.arrays.size(), "list of arrays");
    }
    // Not in braces: GCC 12 destroys an aggregate's base twice if a later member throws.
    StepSchema read;
    read.arrays = {message.arrays().begin(), message.arrays().end()};
    read.complete = {message.complete().begin(), message.complete().end()};
    read.has_field_data = message.has_field_data();
    read.ranges = ReadRanges(message, catalog);
    read.tolerances = {message.tolerances().begin(), message.tolerances().end()};
    Require(read.tolerances.empty() || read.tolerances.size() == read.arrays.size(), "tolerance");
    const auto points = FindCoordinates(catalog.arrays);
    if (!points) return read;
    for (const auto& absence : message.absences()) {
      Require(absence.array() != *points, "list of arrays");
      read.absences.emplace(absence.array(), absence.block());
    }
    Require(read.Has(*points) && message.outlines_size() == std::ssize(catalog.zones), "outline");
    for (int zone = 0; zone < message.outlines_size(); ++zone) {
      read.outlines.push_back(Read(message.outlines(zone), catalog.grid(zone), step));
    }
    return read;
  });
}

std::string EncodeFieldData(const std::vector<FieldValue>& values) {
  proto::FieldData message;
  for (const FieldValue& value : values) {
    proto::FieldData::Value& out = *message.add_values();
    WriteArray(value.info, *out.mutable_array());
    out.set_tuples(value.tuples.data(), value.tuples.size());
    out.set_is_text(value.is_text);
    for (const std::string& text : value.strings) out.add_strings(text);
  }
  return message.SerializeAsString();
}

std::vector<FieldValue> DecodeFieldData(ByteView encoded, const std::string& path) {
  return Decode<proto::FieldData>(AsText(encoded), path, [](const proto::FieldData& message) {
    std::vector<FieldValue> values;
    for (const auto& value : message.values()) {
      const ByteView tuples = AsBytes(value.tuples());
      values.push_back({ReadArray(value.array()),
                        {tuples.begin(), tuples.end()},
                        value.is_text(),
                        {value.strings().begin(), value.strings().end()}});
      Require(tuples.size() % values.back().info.TupleBytes() == 0, "field array");
    }
    return values;
  });
}

}  // namespace sluice
