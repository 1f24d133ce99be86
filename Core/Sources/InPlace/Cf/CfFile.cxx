#include "Core/Sources/InPlace/Cf/CfFile.h"

#include "Core/Base/Words.h"
#include "Core/Sources/InPlace/Packing.h"

namespace sluice {
namespace {

// Some programs write `Unit` or `UNITS` for `units`, and Fortran pads its texts with spaces.
void AddUsualSpellings(Variable& variable) {
  static const std::vector<std::string> known = SplitWords(
      "units standard_name long_name coordinates grid_mapping axis positive calendar "
      "formula_terms");
  for (auto& [name, attribute] : variable.attributes) {
    const std::string usual = Lowered(name) == "unit" ? "units" : Lowered(name);
    if (std::ranges::count(known, usual) == 0) continue;
    attribute.text = std::string(Trimmed(attribute.text));
    variable.attributes.try_emplace(usual, attribute);
  }
}

}  // namespace

CfFile::CfFile(const OpenedFile& file, const InPlaceOptions& options)
    : file_(file), options_(options), variables_(file.Get()->List()) {
  for (size_t at = 0; at < variables_.size(); ++at) {
    places_[variables_[at].name] = at;
    AddUsualSpellings(variables_[at]);
  }
}

const Variable* CfFile::Find(const std::string& name) const {
  const auto found = places_.find(name);
  return found != places_.end() ? &variables_[found->second] : nullptr;
}

const Attribute& CfFile::Global(std::string_view name) const {
  static const Variable none;
  const Variable* whole = Find(kGlobalAttributes);
  return (whole != nullptr ? *whole : none)[name];
}

const Variable* CfFile::CoordinateOf(const std::string& dimension) const {
  const Variable* found = Find(dimension);
  return found != nullptr && found->is_numeric && found->dimensions == std::vector{dimension}
             ? found
             : nullptr;
}

std::string CfFile::UnitsOf(const Variable& variable) const {
  const auto own = options_.units.find(variable.name);
  return std::string(Trimmed(own != options_.units.end() ? own->second : variable["units"].text));
}

Unit CfFile::UnitOf(const Variable& variable, std::string_view text,
                    std::initializer_list<Dimension> allowed) const {
  const auto unit = ParseUnit(text);
  if (unit && (unit->dimension == kPureNumber || std::ranges::count(allowed, unit->dimension) > 0))
    return *unit;
  const Dimension& usual = *allowed.begin();
  const char* example = usual == kSpeed      ? "m/s"
                        : usual == kDuration ? "30 days"
                        : usual == kLength   ? "km"
                                             : "hPa";
  throw Error(Name(variable), " has the units ", Quoted(text),
              ", which Sluice cannot use for it. Set Units, as in [", Quoted(variable.name), ", ",
              Quoted(example), "].");
}

LazyArray CfFile::View(const Variable& variable, const AxisMap& map) const {
  return Packing(variable).Unpacked(ViewOfVariable(file_, variable, map, Centering::kPoints));
}

// A coordinate cannot be missing, and its valid range is often rounded too tightly.
const std::vector<double>& CfFile::Values(const Variable& variable) const {
  if (!values_.contains(variable.name)) {
    Variable unlimited = variable;
    std::erase_if(unlimited.attributes,
                  [](const auto& entry) { return entry.first.starts_with("valid_"); });
    const Packing packing(unlimited);
    std::vector<double> values = ReadSmallVariable(file_, variable);
    for (double& value : values) value = packing.Unpack(value);
    values_[variable.name] = std::move(values);
  }
  return values_.at(variable.name);
}

}  // namespace sluice
