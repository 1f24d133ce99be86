#include "FieldFilters/PieceGradient.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkUnsignedCharArray.h>

#include <unordered_map>

#include "Core/Mesh/CutPage.h"
#include "FieldFilters/MeanSlopes.h"

namespace sluice {
namespace {

// Calls visit(id, cell, whether it is a copy of another piece's) for each cell that has points.
template <class Visit>
void ForEachCellOf(Job& job, vtkDataSet* mesh, const Visit& visit) {
  vtkUnsignedCharArray* ghosts = mesh->GetCellGhostArray();
  vtkNew<vtkGenericCell> cell;
  for (vtkIdType id = 0; id < mesh->GetNumberOfCells(); ++id) {
    if (id % 4096 == 0) job.Poll();
    mesh->GetCell(id, cell);
    const bool is_ghost =
        ghosts != nullptr && (ghosts->GetValue(id) & vtkDataSetAttributes::DUPLICATECELL) != 0;
    if (cell->GetNumberOfPoints() > 0) visit(id, *cell, is_ghost);
  }
}

Vec3 PointOf(vtkDataSet* mesh, vtkIdType id) {
  Vec3 point{};
  mesh->GetPoint(id, point.data());
  return point;
}

struct PieceOutline {
  uint64_t block;
  Bounds bounds;
};

// What one piece has at a point. The sums follow it.
struct Share {
  uint64_t point;  // A hash of its coordinates.
  uint64_t piece;  // Among those of the rank that it goes to.
  int grade;
  int count;
};

void AppendShares(vtkDataSet* mesh, const MeanSlopes& means, const Bounds& bounds, size_t to,
                  Bytes& out) {
  for (vtkIdType id = 0; id < mesh->GetNumberOfPoints(); ++id) {
    const Vec3 point = PointOf(mesh, id);
    if (means.count(id) == 0 || !Touch(bounds, {point, point})) continue;
    AppendValue(out, Share{HashOfPoint(point), to, means.grade(id), means.count(id)});
    Append(out, std::as_bytes(means.sum(id)));
  }
}

// Collective. Each piece gains what the others of its block have at its points.
void JoinAtPoints(Job& job, std::span<const MeshPiece> pieces, std::span<MeanSlopes> means) {
  std::vector<PieceOutline> mine;
  for (const MeshPiece& piece : pieces) {
    const double* box = piece.mesh->GetBounds();
    mine.push_back({piece.block, {{box[0], box[2], box[4]}, {box[1], box[3], box[5]}}});
  }
  const std::vector<Bytes> outlines = job.ranks().AllGather(std::as_bytes(std::span(mine)));
  Mail outgoing;
  job.Together([&] {
    for (int rank = 0; rank < job.ranks().size(); ++rank) {
      const auto theirs = ToVector<PieceOutline>(outlines[rank]);
      for (size_t to = 0; to < theirs.size(); ++to) {
        for (size_t from = 0; from < mine.size(); ++from) {
          const bool is_itself = rank == job.ranks().rank() && from == to;
          if (!is_itself && theirs[to].block == mine[from].block &&
              Touch(theirs[to].bounds, mine[from].bounds))
            AppendShares(pieces[from].mesh, means[from], theirs[to].bounds, to, outgoing[rank]);
        }
      }
    }
  });
  const Mail incoming = Exchange(job.ranks(), std::move(outgoing));
  job.Together([&] {
    std::vector<std::unordered_multimap<uint64_t, std::pair<Share, ByteView>>> shares(
        pieces.size());
    for (const auto& [sender, theirs] : incoming) {
      for (ByteReader records(theirs); !records.rest().empty();) {
        const auto share = records.Value<Share>();
        shares[share.piece].emplace(
            share.point, std::pair(share, records.Take(means[share.piece].width(), sizeof(Vec3))));
      }
    }
    for (size_t at = 0; at < pieces.size(); ++at) {
      for (vtkIdType id = 0; !shares[at].empty() && id < pieces[at].mesh->GetNumberOfPoints();
           ++id) {
        for (auto [each, end] = shares[at].equal_range(HashOfPoint(PointOf(pieces[at].mesh, id)));
             each != end; ++each)
          means[at].Add(id, each->second.first.grade, ToVector<Vec3>(each->second.second),
                        each->second.first.count);
      }
    }
  });
}

// Collective. The means of a cell array at each piece's points. MeanSlopes does the averaging, with
// each value in the x of a slope.
std::vector<std::vector<double>> MeansAtPoints(Job& job, std::span<const MeshPiece> pieces,
                                               size_t width) {
  std::vector<MeanSlopes> means;
  job.Together([&] {
    std::vector<Vec3> tuple(width);
    for (const MeshPiece& piece : pieces) {
      means.emplace_back(piece.mesh->GetNumberOfPoints(), width);
      ForEachCellOf(job, piece.mesh, [&](vtkIdType id, vtkCell& cell, bool is_ghost) {
        for (size_t at = 0; at < width; ++at) tuple[at][0] = piece.values[id * width + at];
        if (is_ghost ||
            std::ranges::any_of(tuple, [](const Vec3& value) { return std::isnan(value[0]); }))
          return;
        for (const vtkIdType point : *cell.PointIds)
          means.back().Add(point, cell.GetCellDimension(), tuple);
      });
    }
  });
  JoinAtPoints(job, pieces, means);
  std::vector<std::vector<double>> at_points(pieces.size());
  for (size_t at = 0; at < pieces.size(); ++at) {
    for (const Vec3& mean : means[at].Take()) at_points[at].push_back(mean[0]);
  }
  return at_points;
}

}  // namespace

std::vector<std::vector<Vec3>> SlopesInPieces(Job& job, std::span<const MeshPiece> pieces,
                                              const ArrayInfo& array, bool is_geographic) {
  const size_t width = array.components;
  const bool is_on_cells = array.centering == Centering::kCells;
  std::vector<std::vector<double>> at_points;
  if (is_on_cells) at_points = MeansAtPoints(job, pieces, width);
  std::vector<MeanSlopes> means;
  job.Together([&] {
    VtkCell shape(is_geographic);
    std::vector<double> own;
    for (const MeshPiece& piece : pieces) {
      const std::vector<double>& values = is_on_cells ? at_points[means.size()] : piece.values;
      MeanSlopes& all = means.emplace_back(piece.values.size() / width, width);
      ForEachCellOf(job, piece.mesh, [&](vtkIdType id, vtkCell& cell, bool is_ghost) {
        const std::span<const vtkIdType> points(cell.PointIds->begin(), cell.PointIds->end());
        if ((is_ghost && !is_on_cells) || !GatherTuples(points, values, width, own)) return;
        shape.Load(cell);
        if (is_on_cells) return all.AddCentre(id, shape, own);
        for (uint32_t corner = 0; corner < points.size(); ++corner)
          all.AddCorner(points[corner], shape, corner, own);
      });
    }
  });
  if (!is_on_cells) JoinAtPoints(job, pieces, means);
  std::vector<std::vector<Vec3>> slopes(means.size());
  std::ranges::transform(means, slopes.begin(), &MeanSlopes::Take);
  return slopes;
}

}  // namespace sluice
