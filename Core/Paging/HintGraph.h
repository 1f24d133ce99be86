// Which blocklets particles have moved on to from which: the graph of Guo et al. (2014),
// section 3.2.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

namespace sluice {

struct Hint {
  uint64_t from = 0;  // Names a node.
  uint64_t blocklet = 0;
  int16_t step_change = 0;
  uint16_t moves = 1;
  uint32_t age = 0;  // In merges since it was last seen.
};

struct HintChanges {
  std::vector<uint64_t> reset;  // Nodes that lose their earlier hints.
  std::vector<Hint> added;
};

// At most `most` hints, of which the longest unseen go first, and at most eight a node. They are
// sorted by node, and then the most travelled come first.
std::vector<Hint> MergeHints(std::vector<Hint> hints, HintChanges changes, size_t most);

// Changes are collected while a job runs, and take effect with Commit. Add and Reset are
// thread-safe, and From may run beside them.
class HintGraph {
 public:
  explicit HintGraph(int64_t limit_bytes) : most_(limit_bytes / 2 / sizeof(Hint)) {}

  [[nodiscard]] std::span<const Hint> From(uint64_t node) const;
  [[nodiscard]] int64_t bytes() const;

  // A hint that there is no room for is dropped.
  void Add(const Hint& hint);
  void Reset(uint64_t node);

  // Returns the changes, to be saved.
  HintChanges Commit();
  // Takes in saved hints.
  void Include(std::vector<Hint> hints);

 private:
  size_t most_;  // In the graph, and as many again among the changes.
  std::vector<Hint> hints_;
  std::mutex mutex_;
  HintChanges changes_;
  bool is_full_ = false;
};

}  // namespace sluice
