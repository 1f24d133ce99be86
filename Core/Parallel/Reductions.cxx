// The calls of Collectives.h that combine the ranks' values.
#include <set>

#include "Core/Parallel/Collectives.h"

namespace sluice {
namespace {

// In a binomial tree, each child's subtree has the ranks that follow those of the child before.
struct TreePlace {
  TreePlace(const RankGroup& group, int rank) {
    const int place = rank - group.begin;
    int stride = 1;
    for (; (place & stride) == 0 && stride < group.end - group.begin; stride *= 2) {
      if (rank + stride < group.end) children.push_back(rank + stride);
    }
    if (place > 0) parent = rank - stride;
  }

  std::optional<int> parent;
  std::vector<int> children;
};

Bytes Packed(int64_t value) {
  Bytes bytes;
  AppendValue(bytes, value);
  return bytes;
}

}  // namespace

Bytes Reduce(Communicator& ranks, const RankGroup& group, Bytes mine, const Combine& combine) {
  const TreePlace tree(group, ranks.rank());
  for (const int child : tree.children) mine = combine(std::move(mine), ranks.Take(child));
  if (tree.parent) {
    ranks.Pass(*tree.parent, mine);
    mine = ranks.Take(*tree.parent);
  }
  for (size_t at = tree.children.size(); at-- > 0;) ranks.Pass(tree.children[at], mine);
  return mine;
}

Bytes Reduce(Communicator& ranks, Bytes mine, const Combine& combine) {
  return Reduce(ranks, {0, ranks.size()}, std::move(mine), combine);
}

bool AnyRank(Communicator& ranks, bool mine) { return SumOverRanks(ranks, mine ? 1 : 0) > 0; }

int64_t SumOverRanks(Communicator& ranks, int64_t mine) {
  return static_cast<int64_t>(ReduceValue(ranks, static_cast<uint64_t>(mine),
                                          [](uint64_t& sum, uint64_t more) { sum += more; }));
}

int64_t SumOverLowerRanks(Communicator& ranks, int64_t mine) {
  const TreePlace tree({0, ranks.size()}, ranks.rank());
  std::vector<int64_t> before_children;
  for (const int child : tree.children) {
    before_children.push_back(mine);
    mine += ByteReader(ranks.Take(child)).Value<int64_t>();
  }
  int64_t before = 0;
  if (tree.parent) {
    ranks.Pass(*tree.parent, Packed(mine));
    before = ByteReader(ranks.Take(*tree.parent)).Value<int64_t>();
  }
  for (size_t at = tree.children.size(); at-- > 0;)
    ranks.Pass(tree.children[at], Packed(before + before_children[at]));
  return before;
}

std::vector<Bytes> DistinctOverRanks(Communicator& ranks, ByteView mine) {
  Bytes list;
  if (!mine.empty()) AppendSequence(list, mine);
  list = Reduce(ranks, std::move(list), [](Bytes lower, const Bytes& higher) {
    std::set<std::string> known;
    for (ByteReader values(lower); !values.rest().empty();) known.insert(values.String());
    for (ByteReader values(higher); !values.rest().empty();) {
      if (const std::string value = values.String(); !known.contains(value))
        AppendSequence(lower, value);
    }
    return lower;
  });
  std::vector<Bytes> distinct;
  for (ByteReader values(list); !values.rest().empty();)
    distinct.push_back(values.Vector<std::byte>());
  return distinct;
}

Bytes FirstOverRanks(Communicator& ranks, ByteView mine) {
  return Reduce(ranks, Bytes(mine.begin(), mine.end()), [](Bytes lower, Bytes higher) {
    return std::move(lower.empty() ? higher : lower);
  });
}

}  // namespace sluice
