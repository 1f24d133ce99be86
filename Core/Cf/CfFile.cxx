#include "Core/Cf/CfFile.h"

#include "Core/Base/Words.h"

namespace sluice {
namespace {

// What the library leaves where nothing was written. Any byte may be data.
std::optional<double> DefaultFillOf(ScalarType type) {
  constexpr std::array<double, 8> kFills{-32767,
                                         65535,
                                         -2147483647,
                                         4294967295,
                                         -0x1p63,
                                         0x1p64,
                                         9.9692099683868690e36F,
                                         9.9692099683868690e36};
  if (SizeOf(type) == 1) return std::nullopt;
  return kFills[static_cast<int>(type) - static_cast<int>(ScalarType::kInt16)];
}

class Packing {
 public:
  explicit Packing(const Variable& variable) : stored_(variable.type) {
    const Attribute& scale = variable["scale_factor"];
    const Attribute& offset = variable["add_offset"];
    const bool is_packed = !scale.numbers.empty() || !offset.numbers.empty();
    if (!scale.numbers.empty()) scale_ = scale.numbers[0];
    if (!offset.numbers.empty()) offset_ = offset.numbers[0];
    const auto is_double = [](const Attribute& a) {
      return !a.numbers.empty() && a.type != ScalarType::kFloat32;
    };
    is_float_ = stored_ == ScalarType::kFloat32 ||
                (SizeOf(stored_) <= 2 && !is_double(scale) && !is_double(offset));
    if (Lowered(variable["_Unsigned"].text) == "true" && !IsFloating(stored_))
      wrap_ = std::ldexp(1, 8 * static_cast<int>(SizeOf(stored_)));

    for (const char* name : {"_FillValue", "missing_value"}) {
      for (const double fill : variable[name].numbers) fills_.push_back(AsStored(fill));
      if (const auto fill = ParseNumber(variable[name].text)) fills_.push_back(AsStored(*fill));
    }
    SetValidRange(variable, is_packed);
    changes_ =
        IsFloating(stored_) || is_packed || wrap_ > 0 || !fills_.empty() || valid_ != kAnyValue;
    const auto fill = DefaultFillOf(stored_);
    if (fill && variable["_FillValue"].numbers.empty()) fills_.push_back(AsStored(*fill));
  }

  // Plain integers stay as they are.
  [[nodiscard]] bool changes() const { return changes_; }
  [[nodiscard]] ScalarType type() const {
    return is_float_ ? ScalarType::kFloat32 : ScalarType::kFloat64;
  }

  [[nodiscard]] double Unpack(double stored) const {
    if (stored < 0) stored += wrap_;
    for (const double fill : fills_) {
      if (stored == fill) return kNaN;
    }
    double value = stored;
    if (scale_ != 1 || offset_ != 0) {
      value = is_float_ ? static_cast<float>(stored) * static_cast<float>(scale_) +
                              static_cast<float>(offset_)
                        : stored * scale_ + offset_;
    }
    const double tested = is_range_unpacked_ ? value : stored;
    return tested < valid_[0] || tested > valid_[1] ? kNaN : value;
  }

 private:
  static constexpr std::array<double, 2> kAnyValue{-kInfinity, kInfinity};

  [[nodiscard]] double AsStored(double value) const {
    if (stored_ == ScalarType::kFloat32) return static_cast<float>(value);
    return value < 0 ? value + wrap_ : value;
  }

  // It should be of the packed type, but that of packed integers is often given as unpacked floats.
  void SetValidRange(const Variable& variable, bool is_packed) {
    const auto take = [&](const Attribute& limits, size_t from, size_t to) {
      if (limits.numbers.size() <= from) return;
      is_range_unpacked_ = is_packed && !IsFloating(stored_) && IsFloating(limits.type);
      valid_[to] = is_range_unpacked_ ? limits.numbers[from] : AsStored(limits.numbers[from]);
    };
    take(variable["valid_min"], 0, 0);
    take(variable["valid_max"], 0, 1);
    for (const size_t end : {0, 1}) take(variable["valid_range"], end, end);
  }

  ScalarType stored_;
  double scale_ = 1;
  double offset_ = 0;
  double wrap_ = 0;
  std::vector<double> fills_;
  std::array<double, 2> valid_ = kAnyValue;
  bool is_float_ = false;
  bool is_range_unpacked_ = false;
  bool changes_ = false;
};

}  // namespace

CfFile::CfFile(const OpenedFile& file, const InPlaceOptions& options)
    : file_(file), options_(options), variables_(file.Get()->List()) {
  for (size_t at = 0; at < variables_.size(); ++at) places_[variables_[at].name] = at;
}

const Variable* CfFile::Find(const std::string& name) const {
  const auto found = places_.find(name);
  return found != places_.end() ? &variables_[found->second] : nullptr;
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
  LazyArray stored = ViewOfVariable(file_, variable, map, Centering::kPoints);
  const Packing packing(variable);
  if (!packing.changes()) return stored;
  return Derive({variable.name, Centering::kPoints, packing.type()}, {std::move(stored)},
                [packing](const double* in, double* out) { *out = packing.Unpack(*in); });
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
