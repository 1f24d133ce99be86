#include "Core/Sources/InPlace/Packing.h"

#include "Core/Base/Words.h"

namespace sluice {
namespace {

// What netCDF-C leaves where nothing was written. Any byte may be data.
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

}  // namespace

Packing::Packing(const Variable& variable, DefaultFill default_fill) : stored_(variable.type) {
  const Attribute& scale = variable["scale_factor"];
  const Attribute& offset = variable["add_offset"];
  const auto number = [](const Attribute& a) {
    return a.numbers.empty() ? ParseNumber(a.text) : std::optional(a.numbers[0]);
  };
  const bool is_packed = number(scale) || number(offset);
  scale_ = number(scale).value_or(1);
  offset_ = number(offset).value_or(0);
  const auto is_double = [&](const Attribute& a) {
    return number(a) && a.type != ScalarType::kFloat32;
  };
  is_float_ = stored_ == ScalarType::kFloat32 ||
              (SizeOf(stored_) <= 2 && !is_double(scale) && !is_double(offset));
  const std::string is_unsigned = Lowered(Trimmed(variable["_Unsigned"].text));
  const bool is_signed = WithScalarType(stored_, []<class T>(T) { return std::is_signed_v<T>; });
  if (!IsFloating(stored_) && is_unsigned == (is_signed ? "true" : "false")) {
    wrap_ = std::ldexp(1, 8 * static_cast<int>(SizeOf(stored_)));
    least_ = is_signed ? 0 : -wrap_ / 2;
  }

  for (const char* name : {"_FillValue", "missing_value"}) {
    for (const double fill : variable[name].numbers) fills_.push_back(AsStored(fill));
    if (const auto fill = ParseNumber(variable[name].text)) fills_.push_back(AsStored(*fill));
  }
  SetValidRange(variable, is_packed);
  const bool has_default = default_fill == DefaultFill::kMissing;
  changes_ = (has_default && IsFloating(stored_)) || is_packed || wrap_ > 0 || !fills_.empty() ||
             valid_ != kAnyValue;
  // Where _Unsigned changes the sign, the default fill lies in the middle of the values, and is not
  // a fill. Nor is it for integers that declare both ends of their valid range.
  const auto fill = DefaultFillOf(stored_);
  if (!has_default || !fill || wrap_ > 0 || !variable["_FillValue"].numbers.empty()) return;
  const bool is_bounded = std::isfinite(valid_[0]) && std::isfinite(valid_[1]);
  if (IsFloating(stored_) || !is_bounded) fills_.push_back(AsStored(*fill));
}

// Most variables have only fill values and no scale or valid range. Their loop can be vectorized.
void Packing::UnpackFloats(std::span<float> values) const {
  if (scale_ != 1 || offset_ != 0 || valid_ != kAnyValue) {
    for (float& value : values) value = static_cast<float>(Unpack(value));
    return;
  }
  for (const double given : fills_) {
    const auto fill = static_cast<float>(given);
    for (float& value : values)
      value = value == fill ? std::numeric_limits<float>::quiet_NaN() : value;
  }
}

LazyArray Packing::Unpacked(LazyArray stored) const {
  if (!changes_) return stored;
  // Floats stay floats, and so need no copy.
  if (stored_ == ScalarType::kFloat32) {
    stored.read = [packing = *this, count = stored.info.components, read = stored.read](
                      uint32_t step, uint32_t zone, std::span<const BoxTarget> targets) {
      read(step, zone, targets);
      for (const BoxTarget& target : targets)
        packing.UnpackFloats(
            std::span(reinterpret_cast<float*>(target.out), target.box.Count() * count));
    };
    return stored;
  }
  ArrayInfo info = stored.info;
  info.type = type();
  return Derive(info, {std::move(stored)},
                [packing = *this, count = info.components](const double* in, double* out) {
                  for (int at = 0; at < count; ++at) out[at] = packing.Unpack(in[at]);
                });
}

// The valid range should be of the packed type, but for packed integers it is often given as
// unpacked floats.
void Packing::SetValidRange(const Variable& variable, bool is_packed) {
  const auto take = [&](const Attribute& limits, size_t from, size_t to) {
    if (limits.numbers.size() <= from) return;
    is_range_unpacked_ = is_packed && !IsFloating(stored_) && IsFloating(limits.type);
    valid_[to] = is_range_unpacked_ ? limits.numbers[from] : AsStored(limits.numbers[from]);
  };
  take(variable["valid_min"], 0, 0);
  take(variable["valid_max"], 0, 1);
  for (const size_t end : {0, 1}) take(variable["valid_range"], end, end);
}

}  // namespace sluice
