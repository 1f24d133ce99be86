#include "Core/Mesh/MeshSurvey.h"

#include "Core/Base/Hash.h"

namespace sluice {
namespace {

struct PageSurvey {
  MeshPage page;
  Bounds traced;
  uint64_t checksum = 0;
};

// Calls visit(cell's number, point) for each point of each traced cell, until it returns false.
template <class Visit>
bool AllTracedPoints(const CutPage& page, const PointList& points, const Visit& visit) {
  const CellPage cells(page.cells.data());
  for (int cell = 0; cell < cells.size(); ++cell) {
    if ((cells.HeadOf(cell).roles & kTracedCell) == 0) continue;
    for (const uint16_t point : cells.PointsOf(cell)) {
      if (!visit(cell, points[page.point_sources[point]])) return false;
    }
  }
  return true;
}

PageSurvey SurveyPage(const CutMesh& mesh, const CutPage& page, const PointList& points) {
  const PartPlace& place = mesh.places()[page.part];
  PageSurvey survey{{.block = place.block,
                     .cells = static_cast<uint32_t>(page.cell_sources.size()),
                     .points = static_cast<uint32_t>(page.point_sources.size()),
                     .cell_bytes = static_cast<uint32_t>(page.cells.size())}};
  const CellPage cells(page.cells.data());
  for (int cell = 0; cell < cells.size(); ++cell) {
    survey.page.traced_cells += (cells.HeadOf(cell).roles & kTracedCell) != 0 ? 1 : 0;
    survey.page.masked_cells += (cells.HeadOf(cell).roles & kMaskedCell) != 0 ? 1 : 0;
    survey.page.shown_cells += (cells.HeadOf(cell).roles & kShownCell) != 0 ? 1 : 0;
  }
  const std::vector<Vec3> gathered = points.Gather(page.point_sources);
  survey.checksum = Checksum(std::as_bytes(std::span(gathered)));
  const auto is_finite = [](const Vec3& point) { return std::isfinite(Dot(point, point)); };
  if (survey.page.traced_cells == survey.page.cells && std::ranges::all_of(gathered, is_finite)) {
    for (const Vec3& point : gathered) survey.traced.Include(point);
  } else {
    AllTracedPoints(page, points, [&](int cell, const Vec3& point) {
      if (!is_finite(point)) {
        throw Error(
            "Input: ",
            DescribeCell(mesh.blocks(), place.block, place.first_cell + page.cell_sources[cell]),
            " has a point at (", point[0], ", ", point[1], ", ", point[2],
            "). Remove the cell, or mend its points.");
      }
      survey.traced.Include(point);
      return true;
    });
  }
  if (survey.page.traced_cells > 0) survey.page.bounds = ToFloatBounds(survey.traced);
  return survey;
}

// Collective. A mesh is one cell thick if all its points lie in two planes across one axis alone.
int FindThinAxis(Job& job, const CutZone& zone, std::span<const PartValues> values,
                 const Bounds& bounds) {
  std::vector<int> axes;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_thin = std::ranges::all_of(zone.pages, [&](const CutPage& page) {
      return AllTracedPoints(page, values[page.part].points, [&](int, const Vec3& point) {
        return IsAtAnEnd(point[axis], bounds, axis);
      });
    });
    if (!AnyRank(job.ranks(), !is_thin)) axes.push_back(axis);
  }
  return axes.size() == 1 ? axes[0] : -1;
}

}  // namespace

ZoneSurvey SurveyZone(Job& job, const CutMesh& mesh, uint32_t zone,
                      std::span<const PartValues> values) {
  const CutZone& cut = mesh.zone(zone);
  std::vector<PageSurvey> mine;
  job.Together([&] {
    mine.resize(cut.pages.size());
    const auto survey = [&](int64_t at) {
      mine[at] = SurveyPage(mesh, cut.pages[at], values[cut.pages[at].part].points);
    };
    job.team().ForEach(std::ssize(mine), survey, [&] { job.Poll(); });
  });
  MeshIndex index{mesh.blocks(), {}, zone == kMeshZone ? mesh.dimension() : 0};
  ZoneSurvey all{.checksum = cut.checksum};
  for (const Bytes& theirs : job.ranks().AllGather(std::as_bytes(std::span(mine)))) {
    for (const PageSurvey& survey : ToVector<PageSurvey>(theirs)) {
      index.pages.push_back(survey.page);
      all.bounds.Include(survey.traced);
      all.checksum = Mix(all.checksum + survey.checksum);
    }
  }
  if (index.dimension == 3) index.thin_axis = FindThinAxis(job, cut, values, all.bounds);
  all.index = std::make_shared<MeshIndex>(std::move(index));
  return all;
}

}  // namespace sluice
