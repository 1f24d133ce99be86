#include "Core/Sources/PageValues.h"

namespace sluice {

std::vector<double> ToDoubles(const ArrayInfo& array, ByteView tuples,
                              const MissingValues& missing) {
  std::vector<double> values(tuples.size() / SizeOf(array.type));
  WithScalarType(array.type, [&]<class T>(T) {
    for (size_t at = 0; at < values.size(); ++at) {
      T value;
      std::memcpy(&value, tuples.data() + at * sizeof(T), sizeof(T));
      values[at] = static_cast<double>(value);
    }
  });
  if (!missing.MayBeMissing(tuples, array.type)) return values;
  const size_t size = MayBeVelocity(array) ? array.components : 1;
  for (size_t at = 0; at < values.size(); at += size) {
    const std::span tuple(&values[at], size);
    if (size > 1 ? missing.IsMissingVelocity(tuple) : missing.IsMissing(tuple[0]))
      std::ranges::fill(tuple, kNaN);
  }
  return values;
}

std::vector<double> ValuesOfPage(const Catalog& catalog, const ArrayInfo& array, ByteView page) {
  const MissingValues missing(catalog.conventions.fill_values);
  const int levels = catalog.MeshLevels();
  if (levels == 1) return ToDoubles(array, page, missing);
  const ArrayInfo sample = catalog.AtOneLevel(array);
  const size_t width = sample.components;
  std::vector<double> values = ToDoubles(sample, page, missing);
  if (sample.components == array.components) {
    std::vector<double> repeated;
    for (size_t at = 0; at < values.size(); at += width) {
      for (int level = 0; level < levels; ++level)
        repeated.insert(repeated.end(), &values[at], &values[at] + width);
    }
    return repeated;
  }
  // A prism has the mean of its cell's values at its two levels.
  for (size_t at = 0; array.centering == Centering::kCells && at + width < values.size(); ++at) {
    const bool has_next = (at / width + 1) % levels != 0 && !std::isnan(values[at + width]);
    if (has_next) values[at] = (values[at] + values[at + width]) / 2;
  }
  return values;
}

void KeepComponent(int components, int component, std::vector<double>& values) {
  if (components == 1) return;
  const size_t count = values.size() / components;
  for (size_t at = 0; at < count; ++at) {
    const std::span tuple(&values[at * components], static_cast<size_t>(components));
    double square = 0;
    for (const double value : tuple) square += value * value;
    values[at] = component == kMagnitude ? std::sqrt(square) : tuple[component];
  }
  values.resize(count);
}

void FromDoubles(std::span<const double> values, ScalarType type, std::byte* out) {
  WithScalarType(type, [&]<class T>(T) {
    for (size_t at = 0; at < values.size(); ++at) {
      T value{};
      if constexpr (std::is_floating_point_v<T>) {
        value = static_cast<T>(values[at]);
      } else if (values[at] >= static_cast<double>(std::numeric_limits<T>::max())) {
        value = std::numeric_limits<T>::max();
      } else if (!std::isnan(values[at])) {
        value = static_cast<T>(
            std::max<double>(std::round(values[at]), std::numeric_limits<T>::lowest()));
      }
      std::memcpy(out + at * sizeof(T), &value, sizeof(T));
    }
  });
}

}  // namespace sluice
