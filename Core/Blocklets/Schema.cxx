#include "Core/Blocklets/Schema.h"

#include "Core/Blocklets/Field.pb.h"
#include "Core/Blocklets/Preview.h"
#include "Core/Grid/Times.h"

namespace sluice {
namespace {

void Require(bool holds, std::string_view what) {
  if (!holds) throw Error("it has an impossible ", what);
}

template <class Message, class Convert>
auto Decode(std::string_view encoded, const std::string& path, const Convert& convert) {
  try {
    Message message;
    Require(message.ParseFromArray(encoded.data(), static_cast<int>(encoded.size())),
            "description");
    return convert(message);
  } catch (const Error& failure) {
    throw CorruptData(path, failure.what());
  }
}

void Write(const ArrayInfo& array, proto::Array& out) {
  out.set_name(array.name);
  out.set_on_cells(array.centering == Centering::kCells);
  out.set_type(static_cast<uint32_t>(array.type));
  out.set_components(array.components);
  out.set_vtk_type(array.vtk_type);
  out.set_roles(array.roles);
  for (const std::string& name : array.component_names) out.add_component_names(name);
}

ArrayInfo Read(const proto::Array& array) {
  Require(IsScalarType(array.type()) && array.components() >= 1 &&
              array.components() <= kMaxComponents &&
              array.component_names_size() <= static_cast<int>(array.components()),
          "array");
  return {array.name(),
          array.on_cells() ? Centering::kCells : Centering::kPoints,
          static_cast<ScalarType>(array.type()),
          static_cast<int>(array.components()),
          static_cast<int>(array.vtk_type()),
          array.roles(),
          {array.component_names().begin(), array.component_names().end()}};
}

void WriteAxis(const Schema& schema, int index, proto::Axis& axis) {
  const Grid& grid = schema.catalog.grid;
  axis.set_first_index(grid.first_index[index]);
  axis.set_points(grid.points[index]);
  axis.set_blocklet_cells(schema.catalog.blocklet_cells[index]);
  axis.set_preview_points(schema.preview_points[index]);
  axis.set_origin(grid.origin[index]);
  axis.set_spacing(grid.spacing[index]);
  axis.mutable_direction()->Add(grid.direction[index].begin(), grid.direction[index].end());
  axis.mutable_coordinates()->Add(grid.coordinates[index].begin(), grid.coordinates[index].end());
  axis.set_coordinate_type(static_cast<uint32_t>(grid.coordinate_types[index]));
}

void ReadAxis(const proto::Axis& axis, int index, Schema& schema) {
  Grid& grid = schema.catalog.grid;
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
  schema.preview_points[index] = static_cast<int64_t>(axis.preview_points());
}

Schema Read(const proto::Field& field) {
  Require(field.zones_size() == 1 && field.zones(0).axes_size() == 3 &&
              proto::Zone::Kind_IsValid(field.zones(0).kind()),
          "grid");
  Schema schema;
  Catalog& catalog = schema.catalog;
  catalog.grid.kind =
      field.zones(0).kind() == proto::Zone::IMAGE ? GridKind::kImage : GridKind::kRectilinear;
  for (int index = 0; index < 3; ++index) ReadAxis(field.zones(0).axes(index), index, schema);
  CheckGridSize(catalog.grid.points);
  Require(Box{{}, schema.preview_points}.Count() <= kMaxPreviewPoints, "preview");
  for (const proto::Array& array : field.arrays()) {
    catalog.arrays.push_back(Read(array));
    CheckPageSize(catalog, catalog.arrays.back());
  }
  catalog.times.assign(field.times().begin(), field.times().end());
  CheckTimes(catalog.times, "it");
  return schema;
}

}  // namespace

void CheckPageSize(const Catalog& catalog, const ArrayInfo& array) {
  const int64_t bytes = catalog.tiling().Page(array.centering, 0).Count() * array.TupleBytes();
  if (bytes <= kMaxPageBytes) return;
  throw Error("BlockletSize makes pages of ", bytes / kMiB, " MiB for the ", Describe(array),
              "; the limit is ", kMaxPageBytes / kMiB, " MiB. Choose a smaller size.");
}

std::string EncodeSchema(const Schema& schema) {
  const Catalog& catalog = schema.catalog;
  proto::Field field;
  proto::Zone& zone = *field.add_zones();
  zone.set_kind(catalog.grid.kind == GridKind::kImage ? proto::Zone::IMAGE
                                                      : proto::Zone::RECTILINEAR);
  for (int index = 0; index < 3; ++index) WriteAxis(schema, index, *zone.add_axes());
  for (const ArrayInfo& array : catalog.arrays) Write(array, *field.add_arrays());
  field.mutable_times()->Add(catalog.times.begin(), catalog.times.end());
  return field.SerializeAsString();
}

Schema DecodeSchema(const std::string& encoded, const std::string& path) {
  return Decode<proto::Field>(encoded, path, [](const proto::Field& field) { return Read(field); });
}

std::string EncodeStepSchema(const StepSchema& step) {
  proto::FieldStep message;
  message.mutable_arrays()->Add(step.arrays.begin(), step.arrays.end());
  message.set_has_field_data(step.has_field_data);
  return message.SerializeAsString();
}

StepSchema DecodeStepSchema(const std::string& encoded, const Schema& schema,
                            const std::string& path) {
  return Decode<proto::FieldStep>(encoded, path, [&](const proto::FieldStep& step) {
    for (const uint32_t array : step.arrays()) {
      Require(array < schema.catalog.arrays.size(), "list of arrays");
    }
    return StepSchema{{step.arrays().begin(), step.arrays().end()}, step.has_field_data()};
  });
}

std::string EncodeFieldData(const std::vector<FieldValue>& values) {
  proto::FieldData message;
  for (const FieldValue& value : values) {
    proto::FieldData::Value& out = *message.add_values();
    Write(value.info, *out.mutable_array());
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
      values.push_back({Read(value.array()),
                        {tuples.begin(), tuples.end()},
                        value.is_text(),
                        {value.strings().begin(), value.strings().end()}});
      Require(tuples.size() % values.back().info.TupleBytes() == 0, "field array");
    }
    return values;
  });
}

}  // namespace sluice
