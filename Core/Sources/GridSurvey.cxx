#include "Core/Sources/GridSurvey.h"

#include "Core/Sources/ReadBox.h"

namespace sluice {
namespace {

// Returns the place of a point that is not finite, if there is one.
template <class T>
std::optional<int64_t> Extend(Bounds& bounds, ByteView page) {
  // Fill values are as bad as NaN.
  constexpr double kFarthest = 1e30;
  for (size_t at = 0; at < page.size(); at += 3 * sizeof(T)) {
    std::array<T, 3> stored;
    std::memcpy(&stored, page.data() + at, sizeof(stored));
    const Vec3 point{stored[0], stored[1], stored[2]};
    const Vec3 size = Abs(point);
    if (!(size[0] + size[1] + size[2] < kFarthest)) return at / sizeof(stored);
    bounds.Include(point);
  }
  return std::nullopt;
}

}  // namespace

void GridSurvey::Add(Job& job, PageSource& source, uint32_t step, std::span<const Chunk> chunks) {
  std::vector<Key> keys;
  const uint32_t points = *FindCoordinates(catalog_.arrays);
  for (const auto& [zone, blocklets] : chunks) {
    if (catalog_.grid(zone).kind != GridKind::kCurvilinear) continue;
    for (const uint64_t code : MortonCodes(blocklets)) keys.push_back({step, zone, points, code});
  }
  std::vector<ZoneOutline> measured(keys.size());
  ReadPages(job, source, keys, [&](size_t at, ByteView page) {
    measured[at] = {Measure(keys[at], page), Checksum(page, keys[at].page)};
  });
  for (size_t at = 0; at < keys.size(); ++at) {
    leaves_.push_back({keys[at].zone, keys[at].page, ToFloatBounds(measured[at].bounds)});
    ZoneOutline& outline = outlines_[keys[at].zone];
    outline.bounds.Include(measured[at].bounds);
    outline.checksum += measured[at].checksum;
  }
}

void GridSurvey::AddStraightColumns(Job& job, PageSource& source, uint32_t step) {
  const Box all = catalog_.tiling(0).Blocklets();
  const auto [x, y, z] = all.Sizes();
  Add(job, source, step, std::array{Chunk{0, {{}, {x, y, 1}}}, Chunk{0, {{0, 0, 1}, {1, 1, z}}}});
  std::map<uint64_t, FloatBounds> measured;
  for (const Leaf& leaf : std::exchange(leaves_, {})) measured[leaf.page] = leaf.bounds;
  ForEachIndex(all, [&](const Index3& at) {
    FloatBounds bounds = measured.at(MortonCode({at[0], at[1], 0}));
    const FloatBounds& level = measured.at(MortonCode({0, 0, at[2]}));
    std::tie(bounds[2], bounds[5]) = std::pair(level[2], level[5]);
    leaves_.push_back({0, MortonCode(at), bounds});
  });
}

Bounds GridSurvey::Measure(const Key& key, ByteView page) const {
  Bounds bounds;
  const bool is_float = catalog_.arrays[key.array].type == ScalarType::kFloat32;
  const auto bad = is_float ? Extend<float>(bounds, page) : Extend<double>(bounds, page);
  if (!bad) return bounds;
  const Box box =
      Shifted(catalog_.Page(key.zone, key.array, key.page), catalog_.grid(key.zone).first_index);
  const Index3 at = box.IndexAt(*bad);
  throw Error("Input: point (", at[0], ", ", at[1], ", ", at[2], ") of ",
              Describe(catalog_.zones, key.zone),
              " has coordinates that are NaN, infinite or beyond 1e30. Give every point a place, "
              "and blank those that have no data.");
}

std::vector<ZoneOutline> GridSurvey::Outlines(Communicator& ranks, uint32_t step) const {
  const auto include = [step](ZoneOutline& all, const ZoneOutline& part) {
    all.bounds.Include(part.bounds);
    all.checksum += part.checksum;
    if (part.points_step == step) all.points_step = step;
  };
  std::vector<ZoneOutline> outlines(catalog_.ZoneCount());
  for (const auto& [zone, outline] : outlines_) {
    include(outlines[zone], outline);
    outlines[zone].points_step = step;
  }
  return ReduceEach(ranks, std::move(outlines), include);
}

std::map<uint32_t, BoundsTree> GridSurvey::Trees(Job& job, std::span<const ZoneOutline> outlines,
                                                 uint32_t step, bool on_all_ranks) const {
  Bytes mine;
  for (const Leaf& leaf : leaves_) {
    if (outlines[leaf.zone].points_step == step) AppendValue(mine, leaf);
  }
  const std::vector<Bytes> all =
      on_all_ranks ? job.ranks().AllGather(mine) : Gather(job.ranks(), std::move(mine));
  std::map<uint32_t, BoundsTree> trees;
  job.Together([&] {
    std::map<uint32_t, std::vector<FloatBounds>> leaves;
    for (const Bytes& theirs : all) {
      for (const Leaf& leaf : ToVector<Leaf>(theirs)) {
        const Box blocklets = catalog_.tiling(leaf.zone).Blocklets();
        std::vector<FloatBounds>& of_zone = leaves[leaf.zone];
        of_zone.resize(blocklets.Count());
        of_zone[blocklets.OffsetOf(MortonIndex(leaf.page))] = leaf.bounds;
      }
    }
    for (auto& [zone, bounds] : leaves)
      trees.try_emplace(zone, catalog_.tree(zone), std::move(bounds));
  });
  return trees;
}

}  // namespace sluice
