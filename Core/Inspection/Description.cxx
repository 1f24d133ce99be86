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

// Of a vector's components and magnitude. Any other array has one range for all its components.
std::vector<std::pair<std::string, Vec2>> NamedRanges(const ArrayRanges& ranges) {
  const size_t components = std::max<size_t>(ranges.size() / 2, 2) - 1;
  std::vector<std::pair<std::string, Vec2>> named;
  Vec2 all{kInfinity, -kInfinity};
  for (size_t at = 0; at < ranges.size() / 2; ++at) {
    const Vec2 range{ranges[2 * at], ranges[2 * at + 1]};
    const bool is_magnitude = at == components;
    if (!is_magnitude) all = {std::min(all[0], range[0]), std::max(all[1], range[1])};
    if (components == 2 || components == 3 || (is_magnitude && !(all[0] <= all[1])))
      named.emplace_back(is_magnitude ? "magnitude" : std::string(1, "xyz"[at]), range);
  }
  if (named.empty()) named.emplace_back("", all);
  std::erase_if(named, [](const auto& entry) { return !(entry.second[0] <= entry.second[1]); });
  return named;
}

// Calls visit(array, its NamedRanges) for those that have any.
template <class Visit>
void ForEachRanges(const Description& description, const Visit& visit) {
  for (size_t at = 0; at < description.ranges.size(); ++at) {
    const ArrayInfo& array = description.catalog.arrays[at];
    const auto named = NamedRanges(description.ranges[at]);
    if (!named.empty() && !IsMask(array) && !array.IsCoordinates()) visit(array, named);
  }
}

std::string RangeLines(const Description& description) {
  std::string lines;
  ForEachRanges(description, [&](const ArrayInfo& array, const auto& named) {
    lines += Text("  ", array.name, array.centering == Centering::kCells ? ", on cells" : "");
    for (const char* mark = ": "; const auto& [name, range] : named)
      lines += Text(std::exchange(mark, ", "), name, name.empty() ? "" : " ", Rounded(range[0]),
                    " to ", Rounded(range[1]));
    lines += "\n";
  });
  return lines.empty() ? "" : Text("Ranges in ", description.ranges_of, ":\n", lines);
}

std::string RangesJson(const Description& description) {
  std::vector<std::string> entries;
  ForEachRanges(description, [&](const ArrayInfo& array, const auto& named) {
    std::string& entry = entries.emplace_back(
        Text(R"({"name": )", JsonString(array.name), R"(, "on": )",
             JsonString(array.centering == Centering::kPoints ? "points" : "cells")));
    for (const auto& [name, range] : named)
      entry +=
          Text(", ", JsonString(name.empty() ? "range" : name), ": ", JsonList(range, JsonNumber));
    entry += "}";
  });
  return JsonList(entries, std::identity());
}

}  // namespace

Description DescribeField(const PagedField& field) {
  Description description{field.Format(), field.catalog(), std::nullopt, field.Notes()};
  for (uint32_t array = 0; array < field.catalog().arrays.size(); ++array)
    description.ranges.push_back(field.RangesOverTime(array));
  if (std::ranges::all_of(description.ranges, &ArrayRanges::empty)) description.ranges.clear();
  description.ranges_of = field.catalog().times.empty() ? "the data" : "all time steps";
  if (!field.catalog().IsMesh()) return description;
  description.catalog.zones.clear();
  description.mesh = field.MeshAt(0, kMeshZone);
  description.bounds = field.FactsAt(0)->outlines[kMeshZone].bounds;
  return description;
}

Description DescribeParticles(const ParticleStore& store) {
  const auto last = store.store().Step(store.series().StepCount() - 1);
  const ParticleStep step = DecodeParticleStep(last->metadata, store.name());
  Description description{std::string(kParticleKind.extension),
                          {.arrays = step.arrays, .times = store.series().times},
                          ParticleCount(step),
                          {Text("Data files at the last step: ", step.files.size(), ".")}};
  for (size_t array = 0; array < step.arrays.size(); ++array)
    description.ranges.push_back(RangesOf(step, array));
  for (const ParticleFile& file : step.files) {
    const ValueRange* along = file.intervals.data();
    description.bounds.Include(Bounds{{along[0].low, along[1].low, along[2].low},
                                      {along[0].high, along[1].high, along[2].high}});
  }
  if (step.files.empty()) description.bounds.Include(Vec3{});
  description.ranges_of = "the last step";
  return description;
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
    lines += Text("Grid: ", MeshLine(*description.mesh, description.bounds), "\n");
  lines += ConventionLines(catalog.conventions);
  for (const ArrayInfo& array : NamedArrays(catalog)) {
    lines += Text(IsMask(array) ? "Mask: " : "Array: ", array.name, " (", NameOf(array.type),
                  array.components > 1 ? Text(" x ", array.components) : "",
                  array.centering == Centering::kCells ? ", on cells)\n" : ")\n");
  }
  lines += RangeLines(description);
  if (!description.preview.empty()) lines += Text("Views show ", description.preview, ".\n");
  for (const std::string& note : description.notes) lines += note + "\n";
  return lines;
}

std::string ToJson(const Description& description) {
  const Catalog& catalog = description.catalog;
  const Conventions& given = catalog.conventions;
  return Text(R"({"format": )", JsonString(description.format), R"(, "times": )",
              JsonList(catalog.times, JsonNumber), R"(, "time_units": )",
              JsonString(given.time_units), R"(, "zones": )",
              description.mesh ? MeshJson(*description.mesh, description.bounds)
                               : JsonList(catalog.zones, ZoneJson),
              R"(, "particles": )", description.particles ? ToText(*description.particles) : "null",
              R"(, "arrays": )", JsonList(NamedArrays(catalog), ArrayJson), R"(, "geographic": )",
              given.IsGeographic() ? "true" : "false", R"(, "period": )",
              JsonList(given.period, JsonNumber), R"(, "vertical_coordinate": )",
              JsonString(given.vertical), R"(, "seconds_per_time_unit": )",
              given.seconds_per_time_unit, R"(, "meters_per_length_unit": )",
              given.meters_per_length_unit, R"(, "fill_values": )",
              JsonList(given.fill_values, JsonNumber), R"(, "ranges": )", RangesJson(description),
              R"(, "ranges_of": )", JsonString(description.ranges_of), R"(, "preview": )",
              description.preview.empty() ? "null" : JsonString(description.preview),
              R"(, "notes": )", JsonList(description.notes, JsonString), "}");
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
