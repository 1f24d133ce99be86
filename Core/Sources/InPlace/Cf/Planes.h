// Arrays that vary only along x and y, such as a grid's longitudes or the rotation of its axes.
// They are called planes here.
#pragma once

#include "Core/Sources/InPlace/LazyArray.h"

namespace sluice {

// Doubles that are the same at every z. `compute` is given boxes at z = 0, from any thread, and
// returns their tuples.
LazyArray OverPlane(int components, std::function<std::vector<double>(const Box&)> compute);

std::vector<double> ReadPlane(const LazyArray& plane, const Box& box);

// The same from a function that gives a std::array for each point of the box.
template <class Function>
LazyArray OverPlane(Function function) {
  using Tuple = typename decltype(function(Box()))::value_type;
  return OverPlane(std::tuple_size_v<Tuple>, [function = std::move(function)](const Box& box) {
    std::vector<double> numbers;
    for (const Tuple& tuple : function(box)) std::ranges::copy(tuple, std::back_inserter(numbers));
    return numbers;
  });
}

// A function of the two components of a plane, which returns a std::array.
template <class Function>
LazyArray Pointwise(LazyArray pairs, Function function) {
  return OverPlane([pairs = std::move(pairs), function = std::move(function)](const Box& box) {
    const std::vector<double> given = ReadPlane(pairs, box);
    std::vector<decltype(function(0.0, 0.0))> tuples;
    for (size_t at = 0; at < given.size(); at += 2)
      tuples.push_back(function(given[at], given[at + 1]));
    return tuples;
  });
}

// At most `most` indices, evenly spread from the first to the last.
std::vector<int64_t> SpreadIndices(int64_t size, int64_t most);

// The tuples at the SpreadIndices of both axes, with x fastest.
std::vector<double> SamplePlane(const LazyArray& plane, const Index3& points, int64_t most = 17);

}  // namespace sluice
