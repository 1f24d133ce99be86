#include "Core/Sources/InPlace/LazyArray.h"

namespace sluice {

std::vector<double> ReadAsDoubles(const LazyArray& array, uint32_t step, uint32_t zone,
                                  std::span<const BoxTarget> targets) {
  int64_t tuples = 0;
  for (const BoxTarget& target : targets) tuples += target.box.Count();
  return WithScalarType(array.info.type, [&]<class T>(T) {
    std::vector<T> values(tuples * array.info.components);
    std::vector<BoxTarget> own;
    T* next = values.data();
    for (const BoxTarget& target : targets) {
      own.push_back({target.box, reinterpret_cast<std::byte*>(next)});
      next += target.box.Count() * array.info.components;
    }
    array.read(step, zone, own);
    return std::vector<double>(values.begin(), values.end());
  });
}

void StoreDoubles(std::span<const double> values, const ArrayInfo& info,
                  std::span<const BoxTarget> targets) {
  for (const BoxTarget& target : targets) {
    const auto part = values.first(target.box.Count() * info.components);
    values = values.subspan(part.size());
    if (info.type == ScalarType::kFloat64) {
      std::ranges::copy(std::as_bytes(part), target.out);
      continue;
    }
    for (size_t at = 0; at < part.size(); ++at) {
      const auto value = static_cast<float>(part[at]);
      std::memcpy(target.out + at * sizeof(value), &value, sizeof(value));
    }
  }
}

LazyArray AlongAxis(std::vector<double> values, int axis) {
  const auto read = [values = std::move(values), axis](uint32_t, uint32_t,
                                                       std::span<const BoxTarget> targets) {
    for (const BoxTarget& target : targets) {
      std::byte* out = target.out;
      ForEachIndex(target.box, [&](const Index3& at) {
        std::memcpy(out, &values[at[axis]], sizeof(double));
        out += sizeof(double);
      });
    }
  };
  return {{.type = ScalarType::kFloat64}, read};
}

ScalarType WidestOf(std::span<const LazyArray> inputs) {
  const auto is_float = [](const LazyArray& input) {
    return input.info.type == ScalarType::kFloat32;
  };
  return std::ranges::all_of(inputs, is_float) ? ScalarType::kFloat32 : ScalarType::kFloat64;
}

}  // namespace sluice
