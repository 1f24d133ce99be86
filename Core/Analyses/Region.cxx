#include "Core/Analyses/Region.h"

#include <set>

#include "Core/Base/Error.h"

namespace sluice {
namespace {

template <class T>
void Toggle(std::set<T>& odd, const T& one) {
  if (odd.erase(one) == 0) odd.insert(one);
}

// The edges that only one of the polygons has.
std::vector<Facet> Outline(const std::vector<Facet>& facets) {
  std::set<std::pair<Vec3, Vec3>> edges;
  const bool has_polygons = !std::ranges::all_of(facets, &Facet::IsLine);
  for (const Facet& facet : facets) {
    for (int at = 0; at < (!facet.IsLine() ? 3 : has_polygons ? 0 : 1); ++at)
      Toggle<std::pair<Vec3, Vec3>>(edges,
                                    std::minmax(facet.corners[at], facet.corners[(at + 1) % 3]));
  }
  std::vector<Facet> outline;
  for (const auto& [from, to] : edges) outline.push_back({{from, to, to}});
  return outline;
}

// On which side of the line the edge passes. It is exactly the opposite for the edge reversed.
bool PassesLeft(const Vec3& from, const Vec3& way, const Vec3& a, const Vec3& b) {
  const auto [low, high] = std::minmax(a, b);
  return (Dot(way, Cross(low - from, high - from)) >= 0) == (a < b);
}

}  // namespace

Region::Region(const FacetBlock& block, int64_t number) : facets_(block.facets) {
  for (const Facet& facet : facets_) bounds_.Include(facet.Extent());
  if (facets_.empty()) return;
  centre_ = bounds_.Centre();
  size_ = bounds_.Size();
  const std::array<bool, 3> is_flat = FlatAxesOf(bounds_);
  if (const auto* flat = std::ranges::find(is_flat, true); flat != is_flat.end()) {
    across_ = static_cast<int>(flat - is_flat.begin());
    facets_ = Outline(facets_);
    bounds_.low[across_] = -kInfinity;
    bounds_.high[across_] = kInfinity;
  } else {
    std::erase_if(facets_, [](const Facet& facet) { return facet.IsLine(); });
  }
  CheckClosed(block, number);
  std::vector<Bounds> boxes;
  for (const Facet& facet : facets_) {
    Bounds& box = boxes.emplace_back(facet.Extent());
    if (across_ >= 0)
      std::tie(box.low[across_], box.high[across_]) = std::pair(-kInfinity, kInfinity);
  }
  tree_ = BoxTree(boxes);
}

// Corners that differ only by rounding are the same.
void Region::CheckClosed(const FacetBlock& block, int64_t number) const {
  const auto rounded = [&](Vec3 corner) {
    for (int axis = 0; axis < 3; ++axis)
      corner[axis] =
          axis == across_ ? 0 : std::round(1e6 * (corner[axis] - centre_[axis]) / size_[axis]);
    return corner;
  };
  std::set<std::pair<Vec3, Vec3>> open;
  for (const Facet& facet : facets_) {
    for (int at = 0; at < (across_ >= 0 ? 2 : 3); ++at) {
      const Vec3 from = rounded(facet.corners[at]);
      const Vec3 to = across_ >= 0 ? from : rounded(facet.corners[(at + 1) % 3]);
      if (across_ >= 0 || from != to) Toggle<std::pair<Vec3, Vec3>>(open, std::minmax(from, to));
    }
  }
  if (open.empty() && !facets_.empty() && std::ranges::count(FlatAxesOf({{}, size_}), true) < 2)
    return;
  throw Error(
      "Regions: block ", number, block.name.empty() ? "" : Text(", ", Quoted(block.name), ","),
      " encloses nothing. It must be a closed surface, a solid, or polygons or closed lines in ",
      "a plane of two axes.");
}

Vec3 Region::Nudged(const Vec3& point) const {
  return point - 1e-9 * (point - centre_) + Scaled(size_, {1.37e-10, 0.59e-10, 0.83e-10});
}

std::optional<double> Region::Crossing(const Facet& facet, const Vec3& from,
                                       const Vec3& way) const {
  const auto& [a, b, c] = facet.corners;
  Vec3 normal{};
  if (across_ >= 0) {
    const Vec3 aside = Cross(way, kIdentity[across_]);
    if ((Dot(aside, a - from) >= 0) == (Dot(aside, b - from) >= 0)) return std::nullopt;
    normal = Cross(b - a, kIdentity[across_]);
  } else {
    const bool side = PassesLeft(from, way, a, b);
    if (PassesLeft(from, way, b, c) != side || PassesLeft(from, way, c, a) != side)
      return std::nullopt;
    normal = Cross(b - a, c - a);
  }
  const double share = Dot(normal, a - from) / Dot(normal, way);
  return std::isfinite(share) ? std::optional(share) : std::nullopt;
}

// A ray from inside crosses the surface an odd number of times.
bool Region::Has(const Vec3& point) const {
  const int axis = across_ == 0 ? 1 : 0;
  const Vec3 from = Nudged(point);
  Bounds ray{from, from};
  ray.high[axis] = kInfinity;
  bool is_inside = false;
  tree_.ForEachTouching(ray, [&](uint32_t at) {
    is_inside ^= Crossing(facets_[at], from, kIdentity[axis]).value_or(0) > 0;
  });
  return is_inside;
}

std::optional<double> Region::EntryOf(const Vec3& from, const Vec3& to) const {
  constexpr double kSlack = 1e-9;
  const Vec3 start = Nudged(from);
  const Vec3 way = Nudged(to) - start;
  Bounds box;
  for (const double share : {-kSlack, 1 + kSlack}) box.Include(start + share * way);
  double first = kInfinity;
  tree_.ForEachTouching(box, [&](uint32_t at) {
    const double share = Crossing(facets_[at], start, way).value_or(kInfinity);
    if (share >= -kSlack) first = std::min(first, share);
  });
  if (first > 1 + kSlack || Has(from)) return std::nullopt;
  const bool enters = (first > kSlack && first < 1 - kSlack) || Has(to);
  return enters ? std::optional(std::clamp(first, 0.0, 1.0)) : std::nullopt;
}

}  // namespace sluice
