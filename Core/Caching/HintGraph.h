// Which pages particles have moved to from which: the graph of Guo et al. (2014), section 3.2.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

namespace sluice {

struct Hint {
  uint64_t from = 0;  // Names a node.
  uint64_t page = 0;
  int16_t step_change = 0;
  uint16_t moves = 1;
  uint32_t age = 0;  // In merges since it was last seen.
};

struct HintChanges {
  std::vector<uint64_t> reset;  // Nodes that lose their earlier hints.
  std::vector<Hint> added;
};

// Applies `changes`, and keeps at most `most` hints and at most eight a node. Hints that have gone
// unseen the longest are dropped first. The result is sorted by node, and then by most moves.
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
  size_t most_;  // The most hints in the graph, and also among the changes.
  std::vector<Hint> hints_;
  std::mutex mutex_;
  HintChanges changes_;
  bool is_full_ = false;
};

}  // namespace sluice
