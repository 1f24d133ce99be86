// Arrays that are read, or computed from others, a few boxes at a time.
#pragma once

#include "Core/Sources/InPlace/ChunkLoad.h"
#include "Core/Sources/Tiles.h"

namespace sluice {

struct LazyArray {
  ArrayInfo info;
  // Thread-safe. Failures throw Error.
  std::function<void(uint32_t step, uint32_t zone, std::span<const BoxTarget>)> read;
  std::vector<bool> steps;  // Which steps have the array; empty for all.
  Index3 packed_tile{};     // If not 0, reading a sample decompresses a box of this size.
  ChunkLoad chunks;

  [[nodiscard]] bool IsAt(uint32_t step) const { return steps.empty() || steps[step]; }
};

// The values of the targets' boxes, one after another.
std::vector<double> ReadAsDoubles(const LazyArray& array, uint32_t step, uint32_t zone,
                                  std::span<const BoxTarget> targets);

// The reverse of ReadAsDoubles, into floats or doubles.
void StoreDoubles(std::span<const double> values, const ArrayInfo& info,
                  std::span<const BoxTarget> targets);

// Doubles that vary only along one axis.
LazyArray AlongAxis(std::vector<double> values, int axis);

// Floats if all the inputs are, and else doubles.
ScalarType WidestOf(std::span<const LazyArray> inputs);

// Gives `formula` a run of samples at a time, each with all the inputs' components in a row.
using RunFormula = std::function<void(std::span<const double> rows, size_t width, double* out)>;
void DeriveInRuns(const ArrayInfo& info, std::span<const LazyArray> inputs, const ArrayAt& which,
                  std::span<const BoxTarget> targets, const RunFormula& formula);

// Computes floats or doubles as they load (Cox and Ellsworth 1997). For each sample, formula(in,
// out) is given the components of all the inputs in a row.
template <class Formula>
LazyArray Derive(ArrayInfo info, std::vector<LazyArray> inputs, Formula formula) {
  LazyArray derived{std::move(info)};
  for (const LazyArray& input : inputs) {
    derived.steps.resize(std::max(derived.steps.size(), input.steps.size()), true);
    for (size_t step = 0; step < input.steps.size(); ++step) {
      if (!input.steps[step]) derived.steps[step] = false;
    }
    if (input.packed_tile != Index3{}) derived.packed_tile = input.packed_tile;
    derived.chunks.Add(input.chunks);
  }
  derived.read = [to = derived.info, inputs = std::move(inputs), formula](
                     uint32_t step, uint32_t zone, std::span<const BoxTarget> targets) {
    DeriveInRuns(to, inputs, {step, zone}, targets,
                 [&](std::span<const double> rows, size_t width, double* out) {
                   for (size_t at = 0; at < rows.size(); at += width, out += to.components)
                     formula(&rows[at], out);
                 });
  };
  return derived;
}

// The inputs' components in a row, as one array.
inline LazyArray Joined(const ArrayInfo& info, std::vector<LazyArray> inputs) {
  return Derive(info, std::move(inputs), [count = info.components](const double* in, double* out) {
    std::copy_n(in, count, out);
  });
}

}  // namespace sluice
