#include "Core/Pipeline/Views/ShownRegion.h"

#include "Core/Grid/Lattice.h"
#include "Core/Paging/ReadPages.h"
#include "Core/Pipeline/VtkGrids.h"
#include "Core/Sources/PageSearch.h"

namespace sluice {
namespace {

std::string ExtentText(const int* e) {
  return Text("[", e[0], ", ", e[1], ", ", e[2], ", ", e[3], ", ", e[4], ", ", e[5], "]");
}

std::vector<Box> PointsInExtent(const Catalog& catalog, const int* region) {
  const Box box = FromExtent(region);
  const auto inverted = std::ranges::count_if(box.Sizes(), [](int64_t size) { return size <= 0; });
  if (inverted > 0 && inverted < 3) {
    throw Error("Region has its minimum above its maximum on some axes only. Invert all three to ",
                "show everything.");
  }
  std::vector<Box> points;
  for (const Zone& zone : catalog.zones) {
    const Box inside = inverted == 3 ? zone.grid.Extent() : Intersection(box, zone.grid.Extent());
    points.push_back(inside.Empty() ? Box() : zone.grid.FromExtent(inside));
  }
  if (!std::ranges::all_of(points, &Box::Empty)) return points;
  throw Error("Region ", ExtentText(region), " lies outside the data's extent, ",
              points.size() == 1 ? "" : "which in the first zone is ",
              ExtentText(ToExtent(catalog.grid(0).Extent()).data()), ".");
}

Box PointsOfLattice(const Grid& grid, const Bounds& box, bool is_layered) {
  const Lattice lattice(grid);
  Bounds in_grid;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 point{};
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = (corner >> axis & 1) != 0 ? box.high[axis] : box.low[axis];
    }
    in_grid.Include(lattice.basis().PointToGrid(point));
  }
  Box points = grid.PointBox();
  for (int index = 0; index < 3; ++index) {
    const Axis& axis = lattice.axis(index);
    if (grid.IsFlat(index) || (is_layered && index == 2)) continue;
    if (in_grid.high[index] < axis.low || in_grid.low[index] > axis.high) return {};
    const auto place = [&](double x) {
      const AxisPlace found = axis.Locate(std::clamp(x, axis.low, axis.high));
      return static_cast<double>(found.cell) + found.weight;
    };
    const auto [first, last] = std::minmax({place(in_grid.low[index]), place(in_grid.high[index])});
    points.begin[index] = std::min(static_cast<int64_t>(first + 1e-6), grid.Cells(index) - 1);
    points.end[index] =
        std::max(static_cast<int64_t>(std::ceil(last - 1e-6)), points.begin[index] + 1) + 1;
  }
  return points;
}

}  // namespace

std::vector<Box> PointsAround(Job& job, PagedField& field, const Bounds& box) {
  field.PrepareToSearch(job);
  const Catalog& catalog = field.catalog();
  std::vector<Box> points(catalog.ZoneCount());
  job.Together([&] {
    for (uint32_t zone = 0; zone < points.size(); ++zone) {
      if (!catalog.grid(zone).HasPagedPoints()) {
        points[zone] =
            PointsOfLattice(catalog.grid(zone), box, HeightsOf(field, 0, zone).has_value());
        continue;
      }
      PageSearch{field, 0, zone, std::bind_front(ReadPage, std::ref(field))}.ForEachPage(
          std::bind_front(Touch, box), [&](uint64_t page, const Bounds&) {
            points[zone] = Hull(points[zone], catalog.tiling(zone).Page(Centering::kPoints, page));
          });
    }
  });
  return points;
}

ShownRegion RegionOf(Job& job, PagedField& field, const int* extent,
                     const std::optional<Bounds>& box) {
  if (field.catalog().IsMesh()) {
    if (std::ranges::all_of(FromExtent(extent).Sizes(), [](int64_t size) { return size <= 0; }))
      return {{}, box};
    throw Error("Region is a range of indices, which the unstructured mesh in ",
                Quoted(field.name()), " does not have. Leave it unset, and set UseBox.");
  }
  ShownRegion region{PointsInExtent(field.catalog(), extent)};
  if (!box) return region;
  const std::vector<Box> around = PointsAround(job, field, *box);
  for (size_t zone = 0; zone < around.size(); ++zone) {
    const Box both = Intersection(region.points[zone], around[zone]);
    region.points[zone] = both.Empty() ? Box() : both;
  }
  if (!std::ranges::all_of(region.points, &Box::Empty)) return region;
  throw Error("The box of BoxPosition and BoxLength holds no part of the data, or of its Region.");
}

Bounds RoughBounds(PagedField& field) {
  const Catalog& catalog = field.catalog();
  Bounds bounds;
  for (uint32_t zone = 0; zone < ZonesOfField(catalog); ++zone) {
    const Grid& grid = catalog.grid(zone);
    const Bounds known =
        grid.HasPagedPoints() ? field.FactsAt(0)->outlines[zone].bounds : BoundsOf(grid);
    bounds.Include(known);
    if (known.low[0] <= known.high[0] || catalog.IsMesh()) continue;
    // Until a curvilinear grid in place has been searched, only its pages tell where it is.
    const uint32_t points = *FindCoordinates(catalog.arrays);
    ForEachIndex({{}, {2, 2, 2}}, [&](Index3 corner) {
      for (int axis = 0; axis < 3; ++axis)
        corner[axis] *= catalog.tiling(zone).Blocklets().end[axis] - 1;
      const ArrayRanges ranges =
          RangesOf(catalog.arrays[points], ReadPage(field, {0, zone, points, MortonCode(corner)}),
                   MissingValues());
      bounds.Include(Bounds{{ranges[0], ranges[2], ranges[4]}, {ranges[1], ranges[3], ranges[5]}});
    });
  }
  return bounds.low[0] <= bounds.high[0] ? bounds : Bounds{{}, {1, 1, 1}};
}

}  // namespace sluice
