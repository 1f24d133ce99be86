#include "Core/Caching/HintGraph.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace sluice {
namespace {

constexpr int kMaxHintsPerNode = 8;

auto EdgeOf(const Hint& hint) { return std::tuple(hint.from, hint.page, hint.step_change); }

void JoinRepeats(std::vector<Hint>& hints) {
  std::ranges::sort(hints, {}, EdgeOf);
  size_t kept = 0;
  for (const Hint hint : hints) {
    if (kept == 0 || EdgeOf(hints[kept - 1]) != EdgeOf(hint)) {
      hints[kept++] = hint;
      continue;
    }
    Hint& same = hints[kept - 1];
    same.moves = static_cast<uint16_t>(std::min(same.moves + hint.moves, int{UINT16_MAX}));
    same.age = std::min(same.age, hint.age);
  }
  hints.resize(kept);
}

}  // namespace

std::vector<Hint> MergeHints(std::vector<Hint> hints, HintChanges changes, size_t most) {
  std::ranges::sort(changes.reset);
  std::erase_if(hints,
                [&](const Hint& h) { return std::ranges::binary_search(changes.reset, h.from); });
  for (Hint& hint : hints) ++hint.age;
  hints.insert(hints.end(), changes.added.begin(), changes.added.end());
  JoinRepeats(hints);
  if (hints.size() > most) {
    const auto last = hints.begin() + static_cast<int64_t>(most);
    std::ranges::nth_element(hints, last, {},
                             [](const Hint& h) { return std::pair(h.age, -h.moves); });
    hints.resize(most);
  }
  std::ranges::sort(hints, {}, [](const Hint& h) { return std::tuple(h.from, -h.moves, h.age); });

  std::vector<Hint> kept;
  kept.reserve(hints.size());
  for (size_t at = 0; at < hints.size(); ++at) {
    if (at < kMaxHintsPerNode || hints[at - kMaxHintsPerNode].from != hints[at].from) {
      kept.push_back(hints[at]);
    }
  }
  return kept;
}

std::span<const Hint> HintGraph::From(uint64_t node) const {
  return {std::ranges::lower_bound(hints_, node, {}, &Hint::from),
          std::ranges::upper_bound(hints_, node, {}, &Hint::from)};
}

int64_t HintGraph::bytes() const {
  return static_cast<int64_t>((hints_.size() + changes_.added.size()) * sizeof(Hint));
}

void HintGraph::Add(const Hint& hint) {
  const std::lock_guard lock(mutex_);
  if (!is_full_ && changes_.added.size() >= most_) {
    JoinRepeats(changes_.added);
    is_full_ = changes_.added.size() >= most_ / 4 * 3;
  }
  if (changes_.added.size() < most_) changes_.added.push_back(hint);
}

void HintGraph::Reset(uint64_t node) {
  const std::lock_guard lock(mutex_);
  std::erase_if(changes_.added, [&](const Hint& hint) { return hint.from == node; });
  changes_.reset.push_back(node);
}

HintChanges HintGraph::Commit() {
  is_full_ = false;
  if (changes_.added.empty() && changes_.reset.empty()) return {};
  JoinRepeats(changes_.added);
  hints_ = MergeHints(std::move(hints_), changes_, most_);
  return std::exchange(changes_, {});
}

void HintGraph::Include(std::vector<Hint> hints) {
  hints_ = MergeHints(std::move(hints_), {.added = std::move(hints)}, most_);
}

}  // namespace sluice
