#include "Core/Paging/HintedPages.h"

#include "Core/Paging/HintFile.h"

namespace sluice {
namespace {

// Of the particles that start from one place, the share that must have come a way for it to count.
constexpr double kLeastChance = 0.2;

}  // namespace

std::optional<Place> Place::Moved(const Catalog& catalog, int step_change,
                                  uint64_t to_blocklet) const {
  Place moved = *this;
  moved.blocklet = to_blocklet;
  for (uint32_t& step : moved.site.steps) {
    if ((step += step_change) >= catalog.StepCount()) return std::nullopt;
  }
  return moved;
}

void Place::AddWishes(Basis basis, int distance, std::vector<Wish>& wishes) const {
  Pages().ForEach([&](int, const PageId& id) { wishes.push_back({id, basis, distance}); });
}

HintedPages::HintedPages(Pager& pager, VersionOf version_of, std::vector<std::string> paths,
                         int64_t limit_bytes)
    : pager_(pager),
      version_of_(std::move(version_of)),
      paths_(std::move(paths)),
      graph_(limit_bytes) {}

PinnedPages HintedPages::Get(const Place& place, int depth) {
  std::call_once(loaded_, [&] { graph_.Include(LoadHints(paths_)); });
  struct Reached {
    Place place;
    int distance;
    double chance;
  };
  const Catalog& catalog = pager_.source().catalog();
  const FrameForm* form = place.site.values.form;
  const Box blocklets =
      form != nullptr ? form->Blocklets(place.zone) : catalog.tiling(place.zone).Blocklets();
  std::vector<Reached> reached{{place, 0, 1}};
  std::vector<Wish> wishes;
  for (size_t next = 0; next < reached.size() && reached[next].distance < depth; ++next) {
    const Reached from = reached[next];
    const std::span<const Hint> hints = graph_.From(NodeOf(from.place));
    double moves = 0;
    for (const Hint& hint : hints) moves += hint.moves;
    for (const Hint& hint : hints) {
      const auto to = from.place.Moved(catalog, hint.step_change, hint.blocklet);
      const double chance = from.chance * hint.moves / moves;
      const auto is_to = [&](const Reached& other) {
        return other.place.blocklet == to->blocklet && other.place.site.steps == to->site.steps;
      };
      if (!to || !(chance >= kLeastChance) || std::ranges::any_of(reached, is_to) ||
          !Contains(blocklets, BoxAt(MortonIndex(hint.blocklet)))) {
        continue;
      }
      reached.push_back({*to, from.distance + 1, chance});
      to->AddWishes(Basis::kHint, from.distance + 1, wishes);
    }
  }
  PinnedPages pages = pager_.TryPin(place.Pages());
  pager_.Prefetch(wishes);
  return pages;
}

void HintedPages::AddHint(const Place& from, const Place& to) {
  graph_.Add(
      {NodeOf(from), to.blocklet, static_cast<int16_t>(to.site.steps[0] - from.site.steps[0])});
}

void HintedPages::Save(const HintChanges& changes) const { SaveHints(paths_, changes); }

uint64_t HintedPages::NodeOf(const Place& place) const {
  const uint64_t way = (place.direction < 0 ? 1 : 0) + (place.is_steady ? 2 : 0);
  return Mix(
      Mix(version_of_(place.site.steps[0]) + way) +
      HashOf(Key{place.site.steps[0], place.zone, place.site.values.number, place.blocklet}));
}

}  // namespace sluice
