#include "Core/Sources/InPlace/LazyArray.h"

namespace sluice {
namespace {

// The values of the targets' boxes, one after another, in the array's own type.
std::unique_ptr<std::byte[]> ReadInARow(const LazyArray& array, uint32_t step, uint32_t zone,
                                        std::span<const BoxTarget> targets, int64_t& tuples) {
  tuples = 0;
  for (const BoxTarget& target : targets) tuples += target.box.Count();
  auto values = std::make_unique_for_overwrite<std::byte[]>(tuples * array.info.TupleBytes());
  std::vector<BoxTarget> own;
  for (std::byte* next = values.get(); const BoxTarget& target : targets)
    own.push_back(
        {target.box, std::exchange(next, next + target.box.Count() * array.info.TupleBytes())});
  array.read(step, zone, own);
  return values;
}

}  // namespace

std::vector<double> ReadAsDoubles(const LazyArray& array, uint32_t step, uint32_t zone,
                                  std::span<const BoxTarget> targets) {
  int64_t tuples = 0;
  const auto values = ReadInARow(array, step, zone, targets, tuples);
  return WithScalarType(array.info.type, [&]<class T>(T) {
    const T* first = reinterpret_cast<const T*>(values.get());
    return std::vector<double>(first, first + tuples * array.info.components);
  });
}

// The runs are short, so that they stay in the processor's cache.
void DeriveInRuns(const ArrayInfo& info, std::span<const LazyArray> inputs, const ArrayAt& which,
                  std::span<const BoxTarget> targets, const RunFormula& formula) {
  constexpr int64_t kRun = 256;
  std::vector<std::unique_ptr<std::byte[]>> given;
  int64_t tuples = 0;
  int64_t width = 0;
  for (const LazyArray& input : inputs) {
    given.push_back(ReadInARow(input, which.step, which.zone, targets, tuples));
    width += input.info.components;
  }
  std::vector<double> rows(std::min(kRun, tuples) * width);
  std::vector<double> results(std::min(kRun, tuples) * info.components);
  int64_t done = 0;
  for (const BoxTarget& target : targets) {
    for (int64_t first = 0; first < target.box.Count(); first += kRun) {
      const int64_t count = std::min(kRun, target.box.Count() - first);
      double* column = rows.data();
      for (size_t input = 0; input < inputs.size(); ++input) {
        const int components = inputs[input].info.components;
        WithScalarType(inputs[input].info.type, [&]<class T>(T) {
          const T* from = reinterpret_cast<const T*>(given[input].get()) + done * components;
          for (int c = 0; c < components; ++c, ++column) {
            for (int64_t at = 0; at < count; ++at)
              column[at * width] = static_cast<double>(from[at * components + c]);
          }
        });
      }
      std::ranges::fill(results, 0);
      formula(std::span(rows).first(count * width), width, results.data());
      StoreDoubles(
          results, info,
          std::array{BoxTarget{{{}, {count, 1, 1}}, target.out + first * info.TupleBytes()}});
      done += count;
    }
  }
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
