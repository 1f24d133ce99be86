#include "Readers/FieldView.h"

#include "Core/Base/Memory.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

std::string ExtentText(const int* e) {
  return Text("[", e[0], ", ", e[1], ", ", e[2], ", ", e[3], ", ", e[4], ", ", e[5], "]");
}

}  // namespace

std::vector<Box> PointsInRegion(const Catalog& catalog, const int* region) {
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

Box SamplesToShow(const Grid& grid, Centering centering, const Box& points) {
  Box samples = grid.Samples(centering, points);
  for (int axis = 0; axis < 3; ++axis) {
    if (samples.Size(axis) > 0) continue;
    samples.begin[axis] = std::min(samples.begin[axis], grid.Cells(axis) - 1);
    samples.end[axis] = samples.begin[axis] + 1;
  }
  return samples;
}

double BytesToShow(const Grid& grid, const ArrayInfo& array, const Box& points) {
  return static_cast<double>(SamplesToShow(grid, array.centering, points).Count()) *
         static_cast<double>(array.TupleBytes());
}

void CheckFitsInMemory(const PagedField& field, double bytes) {
  if (bytes <= static_cast<double>(FreeMemoryBytes())) return;
  throw Error("One step of ", Quoted(field.name()), " at full resolution takes ",
              static_cast<int64_t>(bytes / kMiB), " MiB, more memory than this process has left. ",
              field.catalog().IsMesh() ? "Use" : "Set a Region on the reader, or use",
              " more nodes. Sluice's own filters and writers ",
              "need little memory when attached directly. To work on the coarse copy instead, set ",
              "Resolution to Preview.");
}

}  // namespace sluice
