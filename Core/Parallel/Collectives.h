// What ranks do together. A rank's messages grow only as the logarithm of the number of ranks.
// Every call here is collective.
#pragma once

#include <functional>
#include <map>

#include "Core/Parallel/Communicator.h"

namespace sluice {

// Joins the values of two runs of ranks, the lower run first. It must not throw.
using Combine = std::function<Bytes(Bytes lower, Bytes higher)>;

// Consecutive ranks, up to but not including `end`.
struct RankGroup {
  int begin = 0;
  int end = 0;
};

// Combines all ranks' values, which should be small, up a binomial tree. Every rank gets the
// result.
Bytes Reduce(Communicator& ranks, Bytes mine, const Combine& combine);
// The same within the caller's group. Other groups may do so at the same time.
Bytes Reduce(Communicator& ranks, const RankGroup& group, Bytes mine, const Combine& combine);

// Reduces element by element, so all ranks must give equally many values. include(value, other)
// merges the higher ranks' `other` into the lower ranks' `value`.
template <class T, class Include>
std::vector<T> ReduceEach(Communicator& ranks, std::vector<T> mine, const Include& include) {
  if (ranks.size() == 1) return mine;
  const auto pack = [](const std::vector<T>& values) {
    const ByteView bytes = std::as_bytes(std::span(values));
    return Bytes(bytes.begin(), bytes.end());
  };
  return ToVector<T>(Reduce(ranks, pack(mine), [&](const Bytes& lower, const Bytes& higher) {
    std::vector<T> values = ToVector<T>(lower);
    ByteReader more(higher);
    for (T& value : values) include(value, more.Value<T>());
    return pack(values);
  }));
}

template <class T, class Include>
T ReduceValue(Communicator& ranks, const T& mine, const Include& include) {
  return ReduceEach(ranks, std::vector<T>{mine}, include)[0];
}

template <class T>
T MaxOverRanks(Communicator& ranks, const T& mine) {
  return ReduceValue(ranks, mine, [](T& most, const T& other) { most = std::max(most, other); });
}

template <class T>
T MinOverRanks(Communicator& ranks, const T& mine) {
  return ReduceValue(ranks, mine, [](T& least, const T& other) { least = std::min(least, other); });
}

// For a type with an Include, such as Bounds.
template <class T>
T IncludeAllRanks(Communicator& ranks, const T& mine) {
  return ReduceValue(ranks, mine, [](T& all, const T& other) { all.Include(other); });
}

// The value of the lowest rank that has one.
template <class T>
std::optional<T> FirstOverRanks(Communicator& ranks, const std::optional<T>& mine) {
  return ReduceValue(ranks, mine, [](std::optional<T>& first, const std::optional<T>& other) {
    if (!first) first = other;
  });
}

bool AnyRank(Communicator& ranks, bool mine);
int64_t SumOverRanks(Communicator& ranks, int64_t mine);
int64_t SumOverLowerRanks(Communicator& ranks, int64_t mine);

// The ranks' different values that are not empty, in the order of the first rank to have each.
std::vector<Bytes> DistinctOverRanks(Communicator& ranks, ByteView mine);
// The first of those, or no bytes.
Bytes FirstOverRanks(Communicator& ranks, ByteView mine);

template <class T>
bool IsSameOnAllRanks(Communicator& ranks, const T& mine) {
  return !AnyRank(ranks, *FirstOverRanks(ranks, std::optional(mine)) != mine);
}

// Bytes by the rank that they are for, or that they are from. It has no empty entries on arrival.
using Mail = std::map<int, Bytes>;

// Delivers each rank's mail. If one rank has no room, it throws std::bad_alloc on all.
Mail Exchange(Communicator& ranks, Mail outgoing);

// Every rank's bytes on rank 0, in rank order. Other ranks get no entries.
std::vector<Bytes> Gather(Communicator& ranks, Bytes mine);

// For each of this rank's keys, whether a lower rank has it too.
std::vector<bool> AreHeldByLowerRanks(Communicator& ranks, std::span<const uint64_t> keys);

// The number of cores that this rank may use, shared evenly with the ranks that may use the same.
int CoresOfThisRank(Communicator& ranks);

// One value from each rank. Its cost does grow with their number.
template <class T>
std::vector<T> AllGatherValue(Communicator& ranks, const T& mine) {
  std::vector<T> all;
  for (const Bytes& bytes : ranks.AllGather(std::as_bytes(std::span(&mine, 1)))) {
    all.push_back(ByteReader(bytes).Value<T>());
  }
  return all;
}

}  // namespace sluice
