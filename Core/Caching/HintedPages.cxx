#include "Core/Caching/HintedPages.h"

#include "Core/Caching/HintFile.h"

namespace sluice {
namespace {

// A branch is followed only if at least this share of the particles from the starting node took it.
constexpr double kLeastChance = 0.2;

}  // namespace

std::optional<HintNode> HintNode::Moved(const Catalog& catalog, int step_change,
                                        uint64_t to_page) const {
  HintNode moved = *this;
  moved.page = to_page;
  for (uint32_t& step : moved.page_set.time_steps) {
    if ((step += step_change) >= catalog.StepCount()) return std::nullopt;
  }
  for (uint32_t& step : moved.page_set.outer_steps) {
    if (step + step_change < catalog.StepCount()) step += step_change;
  }
  return moved;
}

void HintNode::AddRequests(Basis basis, int distance,
                           std::vector<PrefetchRequest>& requests) const {
  Pages().ForEach([&](int, const PageId& id) { requests.push_back({id, basis, distance}); });
}

HintedPages::HintedPages(Pager& pager, VersionOf version_of, std::vector<std::string> paths,
                         int64_t limit_bytes)
    : pager_(pager),
      version_of_(std::move(version_of)),
      paths_(std::move(paths)),
      graph_(limit_bytes) {}

PinnedPages HintedPages::Get(const HintNode& place, int depth) {
  std::call_once(loaded_, [&] { graph_.Include(LoadHints(paths_)); });
  struct Reached {
    HintNode place;
    int distance;
    double chance;
  };
  const Catalog& catalog = pager_.source().catalog();
  // A saved hint may be of another data set, or damaged.
  const auto has_page = [&](uint64_t page) {
    const PageSet& pages = place.page_set;
    return pager_.Exists(
        {{pages.time_steps[0], place.zone, pages.values.number, page}, pages.values.transform});
  };
  std::vector<Reached> reached{{place, 0, 1}};
  std::vector<PrefetchRequest> requests;
  for (size_t next = 0; next < reached.size() && reached[next].distance < depth; ++next) {
    const Reached from = reached[next];
    const std::span<const Hint> hints = graph_.From(NodeOf(from.place));
    double moves = 0;
    for (const Hint& hint : hints) moves += hint.moves;
    for (const Hint& hint : hints) {
      const auto to = from.place.Moved(catalog, hint.step_change, hint.page);
      const double chance = from.chance * hint.moves / moves;
      const auto is_to = [&](const Reached& other) {
        return other.place.page == to->page &&
               other.place.page_set.time_steps == to->page_set.time_steps;
      };
      if (!to || !(chance >= kLeastChance) || std::ranges::any_of(reached, is_to) ||
          !has_page(hint.page)) {
        continue;
      }
      reached.push_back({*to, from.distance + 1, chance});
      to->AddRequests(Basis::kHint, from.distance + 1, requests);
    }
  }
  PinnedPages pages = pager_.TryPin(place.Pages());
  pager_.Prefetch(std::move(requests));
  return pages;
}

void HintedPages::AddHint(const HintNode& from, const HintNode& to) {
  graph_.Add({NodeOf(from), to.page,
              static_cast<int16_t>(to.page_set.time_steps[0] - from.page_set.time_steps[0])});
}

void HintedPages::Save(const HintChanges& changes) const { SaveHints(paths_, changes); }

uint64_t HintedPages::NodeOf(const HintNode& place) const {
  const uint64_t way = (place.direction < 0 ? 1 : 0) + (place.is_steady ? 2 : 0);
  return Mix(Mix(version_of_(place.page_set.time_steps[0]) + way) +
             HashOf(Key{place.page_set.time_steps[0], place.zone, place.page_set.values.number,
                        place.page}));
}

}  // namespace sluice
