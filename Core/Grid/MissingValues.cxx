#include "Core/Grid/MissingValues.h"

namespace sluice {
namespace {

constexpr size_t kValuesPerRun = 1024;

template <class T>
T ValueAt(ByteView values, size_t at) {
  T value;
  std::memcpy(&value, values.data() + at * sizeof(T), sizeof(T));
  return value;
}

// Only a declared fill is in this range. The loop has no branch, so that it is vectorized.
template <class T>
bool AreAllUsual(ByteView values) {
  using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
  using Flag = std::conditional_t<std::is_same_v<T, double>, uint64_t, uint32_t>;
  Flag is_large = 0;
  for (size_t at = 0; at < values.size() / sizeof(T); ++at) {
    const auto value = static_cast<Real>(ValueAt<T>(values, at));
    is_large |= (value > Real{-999} ? 0 : ~Flag{0}) | (value < Real{1e19} ? 0 : ~Flag{0});
  }
  return is_large == 0;
}

}  // namespace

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
