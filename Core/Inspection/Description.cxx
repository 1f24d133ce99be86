#include "Core/Inspection/Description.h"

#include "Core/Grid/Masks.h"
#include "Core/Mesh/MeshIndex.h"
#include "Core/ParticleFiles/SampleOrder.h"

namespace sluice {
namespace {

constexpr size_t kMostZonesListed = 5;

std::string JsonNumber(double value) { return std::isfinite(value) ? ToText(value) : "null"; }

std::vector<ArrayInfo> NamedArrays(const Catalog& catalog) {
  std::vector<ArrayInfo> arrays = catalog.arrays;
  std::erase_if(arrays, std::mem_fn(&ArrayInfo::IsCoordinates));
  return arrays;
}

std::string BoundsText(const Bounds& bounds, int axes) {
  std::string line;
  for (int axis = 0; axis < axes; ++axis) {
    line += Text(axis == 0 ? "; " : ", ", std::string(1, "xyz"[axis]), " ",
                 Rounded(bounds.low[axis]), " to ", Rounded(bounds.high[axis]));
  }
  return line;
}

std::string ZoneLine(const Zone& zone, bool is_layered) {
  if (zone.grid.HasPagedPoints()) return Describe(zone.grid);
  return Describe(zone.grid) + BoundsText(BoundsOf(zone.grid), is_layered ? 2 : 3);
}

std::string MeshLine(const MeshIndex& mesh, const Bounds& bounds) {
  return Text("an unstructured mesh of ", mesh.CellCount(), " cells",
              mesh.blocks.size() > 1 ? Text(" in ", mesh.blocks.size(), " blocks") : "",
              mesh.thin_axis >= 0 ? ", one cell thick" : "",
              BoundsText(bounds, mesh.dimension > 0 ? 3 : 0));
}

std::string BoundsJson(const Bounds& bounds) {
  const auto& [low, high] = bounds;
  return JsonList(std::array{low[0], high[0], low[1], high[1], low[2], high[2]}, JsonNumber);
}

std::string MeshJson(const MeshIndex& mesh, const Bounds& bounds) {
  return Text(R"([{"name": "", "kind": "unstructured", "cells": )", mesh.CellCount(),
              R"(, "blocks": )", mesh.blocks.size(), R"(, "bounds": )", BoundsJson(bounds), "}]");
}

std::string ConventionLines(const Conventions& given) {
  std::string lines;
  if (given.IsGeographic()) lines += "Coordinates: longitude and latitude\n";
  if (!given.vertical.empty()) lines += Text("Vertical coordinate: ", given.vertical, "\n");
  if (given.period != Vec3{}) {
    lines += Text("Period: ", given.period[0], ", ", given.period[1], ", ", given.period[2], "\n");
  }
  if (given.seconds_per_time_unit > 0 || given.meters_per_length_unit > 0) {
    lines += Text("Units: ", given.seconds_per_time_unit > 0 ? given.seconds_per_time_unit : 1,
                  " s, ", given.MetersPerLengthUnit(), " m\n");
  }
  for (const double fill : given.fill_values) lines += Text("Fill value: ", fill, "\n");
  return lines;
}

std::string ZoneJson(const Zone& zone) {
  constexpr std::array kKinds{"image", "rectilinear", "curvilinear"};
  const std::string bounds = zone.grid.HasPagedPoints() ? "null" : BoundsJson(BoundsOf(zone.grid));
  return Text(R"({"name": )", JsonString(zone.path.empty() ? "" : zone.path.back().name),
              R"(, "kind": ")", kKinds[static_cast<int>(zone.grid.kind)], R"(", "points": )",
              JsonList(zone.grid.points, [](int64_t count) { return count; }), R"(, "bounds": )",
              bounds, "}");
}

std::string ArrayJson(const ArrayInfo& array) {
  return Text(R"({"name": )", JsonString(array.name), R"(, "on": ")",
              array.centering == Centering::kPoints ? "points" : "cells", R"(", "type": ")",
              NameOf(array.type), R"(", "components": )", array.components, "}");
}

}  // namespace

Description DescribeField(const PagedField& field) {
  Description description{field.Format(), field.catalog(), std::nullopt, field.Notes()};
  if (!field.catalog().IsMesh()) return description;
  description.catalog.zones.clear();
  description.mesh = field.MeshAt(0, kMeshZone);
  description.mesh_bounds = field.FactsAt(0)->outlines[kMeshZone].bounds;
  return description;
}

Description DescribeParticles(const ParticleStore& store) {
  const auto last = store.store().Step(store.series().StepCount() - 1);
  const ParticleStep step = DecodeParticleStep(last->metadata, store.name());
  return {std::string(kParticleKind.extension),
          {.arrays = step.arrays, .times = store.series().times},
          ParticleCount(step),
          {Text("Data files at the last step: ", step.files.size(), ".")}};
}

std::string ToLines(const Description& description) {
  const Catalog& catalog = description.catalog;
  std::string lines = Text("Format: ", description.format, "\nTimes: ");
  if (catalog.times.empty()) {
    lines += "none\n";
  } else {
    const std::string& units = catalog.conventions.time_units;
    lines += Text(catalog.times.size(), ", from ", catalog.times.front(), " to ",
                  catalog.times.back(), units.empty() ? "" : " ", units, "\n");
  }
  if (description.particles)
    lines += Text("Particles at the last step: ", *description.particles, "\n");
  if (catalog.zones.size() > 1) lines += Text("Zones: ", catalog.zones.size(), "\n");
  for (size_t zone = 0; zone < std::min(catalog.zones.size(), kMostZonesListed); ++zone) {
    lines +=
        Text("Grid: ", ZoneLine(catalog.zones[zone], !catalog.conventions.vertical.empty()), "\n");
  }
  if (description.mesh)
    lines += Text("Grid: ", MeshLine(*description.mesh, description.mesh_bounds), "\n");
  lines += ConventionLines(catalog.conventions);
  for (const ArrayInfo& array : NamedArrays(catalog)) {
    lines += Text(IsMask(array) ? "Mask: " : "Array: ", array.name, " (", NameOf(array.type),
                  array.components > 1 ? Text(" x ", array.components) : "",
                  array.centering == Centering::kCells ? ", on cells)\n" : ")\n");
  }
  for (const std::string& note : description.notes) lines += note + "\n";
  return lines;
}

std::string ToJson(const Description& description) {
  const Catalog& catalog = description.catalog;
  const Conventions& given = catalog.conventions;
  return Text(R"({"format": )", JsonString(description.format), R"(, "times": )",
              JsonList(catalog.times, JsonNumber), R"(, "time_units": )",
              JsonString(given.time_units), R"(, "zones": )",
              description.mesh ? MeshJson(*description.mesh, description.mesh_bounds)
                               : JsonList(catalog.zones, ZoneJson),
              R"(, "particles": )", description.particles ? ToText(*description.particles) : "null",
              R"(, "arrays": )", JsonList(NamedArrays(catalog), ArrayJson), R"(, "geographic": )",
              given.IsGeographic() ? "true" : "false", R"(, "period": )",
              JsonList(given.period, JsonNumber), R"(, "vertical_coordinate": )",
              JsonString(given.vertical), R"(, "seconds_per_time_unit": )",
              given.seconds_per_time_unit, R"(, "meters_per_length_unit": )",
              given.meters_per_length_unit, R"(, "fill_values": )",
              JsonList(given.fill_values, JsonNumber), R"(, "notes": )",
              JsonList(description.notes, JsonString), "}");
}

std::string JsonString(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code >= ' ' && letter != '"' && letter != '\\') {
      quoted += letter;
    } else {
      quoted += Text("\\u00", code / 16, std::string(1, "0123456789abcdef"[code % 16]));
    }
  }
  return quoted + "\"";
}

}  // namespace sluice
