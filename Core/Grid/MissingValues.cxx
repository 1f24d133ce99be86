#include "Core/Grid/MissingValues.h"

#include <array>
#include <limits>

namespace sluice {
namespace {

constexpr size_t kValuesPerRun = 1024;

// Fills that no flow has by design: netCDF's, GrADS's two, GRIB's, CDO's and HYCOM's, the lowest
// integer, and the largest floats.
constexpr std::array kOddFills{9.9692099683868690e36,
                               -9.9692099683868690e36,
                               -9.99e8,
                               -9.99e33,
                               9.999e20,
                               -9e33,
                               0x1p100,
                               -2147483647.0,
                               double{std::numeric_limits<float>::max()},
                               double{std::numeric_limits<float>::lowest()}};
// Round fills: those of CMIP, NASA's GEOS, GFDL's MOM, Ferret and ROMS, and others like them.
constexpr std::array kRoundFills{1e20, -1e20, 1e15, -1e10, 1e30, -1e30, 1e32, -1e32, 1e33, -1e33,
                                 1e34, -1e34, 1e35, -1e35, 1e36, -1e36, 1e37, -1e37, 1e38, -1e38};
constexpr std::array kSmallFills{-999.0, -9999.0, -99999.0, -32767.0, -32768.0};
// Beside a round fill, a component this much smaller is real data and does not contradict the fill.
constexpr double kNegligibleShare = 1e-8;

// A fill may have been through single precision.
bool IsAmong(std::span<const double> fills, double value) {
  return std::ranges::any_of(fills, [&](double fill) {
    return std::abs(value - fill) <= std::numeric_limits<float>::epsilon() * std::abs(fill);
  });
}

bool IsOddFill(double value) {
  return !(std::abs(value) < std::numeric_limits<double>::max()) || IsAmong(kOddFills, value);
}

template <class T>
T ValueAt(ByteView values, size_t at) {
  T value;
  std::memcpy(&value, values.data() + at * sizeof(T), sizeof(T));
  return value;
}

// Whether all values lie in the range that no usual fill is in; a declared fill may still be there.
// The loop has no branch, so that it is vectorized.
template <class T>
bool AreAllUsual(ByteView values) {
  using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
  using Flag = std::conditional_t<std::is_same_v<T, double>, uint64_t, uint32_t>;
  Flag is_large = 0;
  for (size_t at = 0; at < values.size() / sizeof(T); ++at) {
    const auto value = static_cast<Real>(ValueAt<T>(values, at));
    is_large |= (value > static_cast<Real>(MissingValues::kGreatestNegativeFill) ? 0 : ~Flag{0}) |
                (value < static_cast<Real>(MissingValues::kLeastPositiveFill) ? 0 : ~Flag{0});
  }
  return is_large == 0;
}

}  // namespace

MissingValues::MissingValues(std::vector<double> declared) : declared_(std::move(declared)) {
  std::erase_if(declared_, [](double fill) { return !std::isfinite(fill); });
}

bool MissingValues::IsSuspect(double value) {
  if (std::abs(value) < 1e8) return std::ranges::count(kSmallFills, value) > 0;
  return IsOddFill(value) || IsAmong(kRoundFills, value);
}

bool MissingValues::IsDeclared(double value) const {
  return std::ranges::any_of(
      declared_, [&](double fill) { return std::abs(value - fill) <= 1e-6 * std::abs(fill); });
}

bool MissingValues::IsMissing(double value) const {
  return MayBeMissing(value) && (IsOddFill(value) || IsDeclared(value));
}

bool MissingValues::IsMissingComponent(double value) const {
  return value != 0 && MayBeMissing(value) && (IsMissing(value) || IsAmong(kRoundFills, value));
}

bool MissingValues::IsMissingVelocity(std::span<const double> components) const {
  if (std::ranges::none_of(components, [&](double x) { return MayBeMissing(x); })) return false;
  if (std::ranges::all_of(components, [](double x) { return x == 0; })) return true;
  for (const double value : components) {
    const auto agrees = [&](double other) {
      return other == value || std::abs(other) <= kNegligibleShare * std::abs(value);
    };
    if (value != 0 && IsMissing(value)) return true;
    if (IsAmong(kRoundFills, value) && std::ranges::all_of(components, agrees)) return true;
  }
  return components.size() > 1 && components[0] == components[1] &&
         std::ranges::count(kSmallFills, components[0]) > 0;
}

bool MissingValues::MayBeMissing(ByteView values, ScalarType type) const {
  return WithScalarType(type, [&]<class T>(T) {
    while (!values.empty()) {
      const ByteView run = values.first(std::min(values.size(), kValuesPerRun * sizeof(T)));
      values = values.subspan(run.size());
      if (declared_.empty() && AreAllUsual<T>(run)) continue;
      for (size_t at = 0; at < run.size() / sizeof(T); ++at) {
        if (MayBeMissing(static_cast<double>(ValueAt<T>(run, at)))) return true;
      }
    }
    return false;
  });
}

}  // namespace sluice
