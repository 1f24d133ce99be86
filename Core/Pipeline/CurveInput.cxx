#include "Core/Pipeline/CurveInput.h"

#include <vtkCellType.h>
#include <vtkIdList.h>
#include <vtkNew.h>

#include "Core/Pipeline/SeedInput.h"
#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

Bytes LinesOf(vtkDataObject* data) {
  Bytes lines;
  vtkNew<vtkIdList> ids;
  for (vtkDataSet* leaf : NonEmptyLeaves(data)) {
    for (vtkIdType cell = 0; cell < leaf->GetNumberOfCells(); ++cell) {
      const int type = leaf->GetCellType(cell);
      if (type != VTK_LINE && type != VTK_POLY_LINE) continue;
      leaf->GetCellPoints(cell, ids);
      Polyline line(ids->GetNumberOfIds());
      for (vtkIdType at = 0; at < ids->GetNumberOfIds(); ++at)
        leaf->GetPoint(ids->GetId(at), line[at].data());
      AppendSequence(lines, line);
    }
  }
  return lines;
}

}  // namespace

std::vector<Polyline> ReadPolylines(Job& job, vtkDataObject* data, int64_t max_points) {
  const std::vector<Seed> mine = ReadSeeds(job, data);
  const int64_t points = SumOverRanks(job.ranks(), std::ssize(mine));
  if (points > max_points) {
    throw Error("SeedSource has ", points, " points, more than MaximumParticles, ", max_points,
                ".");
  }
  Bytes my_lines;
  job.Together([&] { my_lines = LinesOf(data); });
  std::vector<Polyline> lines;
  for (const Bytes& theirs : job.ranks().AllGather(my_lines)) {
    for (ByteReader reader(theirs); !reader.rest().empty();) lines.push_back(reader.Vector<Vec3>());
  }
  if (!lines.empty()) return lines;

  std::vector<Seed> seeds;
  for (const Bytes& theirs : job.ranks().AllGather(std::as_bytes(std::span(mine)))) {
    std::ranges::copy(ToVector<Seed>(theirs), std::back_inserter(seeds));
  }
  std::ranges::sort(seeds, {}, &Seed::id);
  Polyline& line = lines.emplace_back();
  for (const Seed& seed : seeds) line.push_back(seed.point);
  return lines;
}

}  // namespace sluice
