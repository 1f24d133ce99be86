#include "Core/Pipeline/FacetInput.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>
#include <vtkGenericCell.h>
#include <vtkIdList.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>

#include "Core/Pipeline/VtkGrids.h"

namespace sluice {
namespace {

constexpr int64_t kMostFacets = 50'000'000;

class FacetReader {
 public:
  FacetReader(const char* property, bool takes_solids)
      : property_(property), takes_solids_(takes_solids) {
    points_->SetDataTypeToDouble();
  }

  void Read(vtkDataObject* data, vtkInformation* meta) {
    if (auto* tree = vtkMultiBlockDataSet::SafeDownCast(data)) {
      for (unsigned at = 0; at < tree->GetNumberOfBlocks(); ++at)
        Read(tree->GetBlock(at), tree->HasMetaData(at) != 0 ? tree->GetMetaData(at) : nullptr);
    } else if (auto* sets = vtkPartitionedDataSetCollection::SafeDownCast(data)) {
      for (unsigned at = 0; at < sets->GetNumberOfPartitionedDataSets(); ++at)
        Read(sets->GetPartitionedDataSet(at),
             sets->HasMetaData(at) != 0 ? sets->GetMetaData(at) : nullptr);
    } else if (data != nullptr && data->IsA("vtkDataSet") == 0 &&
               data->IsA("vtkCompositeDataSet") == 0) {
      throw Error(property_, " has a ", data->GetClassName(), ", which has no cells.");
    } else {
      const char* name = meta != nullptr ? meta->Get(vtkCompositeDataSet::NAME()) : nullptr;
      blocks.push_back({name != nullptr ? name : ""});
      for (vtkDataSet* leaf : NonEmptyLeaves(data)) AddCells(leaf);
    }
  }

  std::vector<FacetBlock> blocks;

 private:
  void AddCells(vtkDataSet* leaf) {
    vtkUnsignedCharArray* ghosts = leaf->GetCellGhostArray();
    const auto is_real = [&](vtkIdType id) {
      return ghosts == nullptr || ghosts->GetValue(id) == 0;
    };
    vtkNew<vtkGenericCell> cell;
    vtkNew<vtkIdList> neighbours;
    for (vtkIdType id = 0; id < leaf->GetNumberOfCells(); ++id) {
      if (!is_real(id)) continue;
      leaf->GetCell(id, cell);
      const int dimension = cell->GetCellDimension();
      if (dimension == 1 || dimension == 2) Add(cell);
      for (int at = 0; dimension == 3 && takes_solids_ && at < cell->GetNumberOfFaces(); ++at) {
        vtkCell* face = cell->GetFace(at);
        leaf->GetCellNeighbors(id, face->GetPointIds(), neighbours);
        if (std::none_of(neighbours->begin(), neighbours->end(), is_real)) Add(face);
      }
    }
  }

  void Add(vtkCell* cell) {
    std::vector<Facet>& facets = blocks.back().facets;
    const size_t first = facets.size();
    const int corners = cell->GetCellDimension() + 1;
    cell->Triangulate(0, ids_, points_);
    for (vtkIdType at = 0; at + corners <= ids_->GetNumberOfIds(); at += corners) {
      Facet& facet = facets.emplace_back();
      for (int corner = 0; corner < 3; ++corner) {
        points_->GetPoint(at + std::min(corner, corners - 1), facet.corners[corner].data());
        if (!std::isfinite(Norm(facet.corners[corner])))
          throw Error(property_, " has a point that is not finite.");
      }
      if (++count_ > kMostFacets) throw Error(property_, " has over ", kMostFacets, " triangles.");
    }
    if (corners < 3 || facets.size() < first + 2 || cell->GetCellType() == VTK_TRIANGLE_STRIP)
      return;
    const auto& [a, b, c] = facets[first].corners;
    const Vec3 normal = Cross(b - a, c - a);
    double warp = 0;
    for (size_t at = first + 1; at < facets.size() && Norm(normal) > 0; ++at) {
      for (const Vec3& corner : facets[at].corners)
        warp = std::max(warp, std::abs(Dot(normal, corner - a)) / Norm(normal));
    }
    for (size_t at = first; at < facets.size(); ++at) facets[at].warp = warp;
  }

  const char* property_;
  bool takes_solids_;
  int64_t count_ = 0;
  vtkNew<vtkIdList> ids_;
  vtkNew<vtkPoints> points_;
};

}  // namespace

// Some sources give every rank the whole of a block.
std::vector<FacetBlock> ReadFacets(Job& job, vtkDataObject* data, const char* property,
                                   bool takes_solids) {
  Bytes mine;
  job.Together([&] {
    FacetReader reader(property, takes_solids);
    reader.Read(data, nullptr);
    for (const FacetBlock& block : reader.blocks) {
      AppendSequence(mine, block.name);
      AppendSequence(mine, std::as_bytes(std::span(block.facets)));
    }
  });
  const std::vector<Bytes> all = job.ranks().AllGather(mine);
  std::vector<FacetBlock> blocks;
  job.Together([&] {
    std::vector<std::vector<std::string_view>> pieces;
    for (const Bytes& theirs : all) {
      size_t at = 0;
      for (ByteReader reader(theirs); !reader.rest().empty(); ++at) {
        blocks.resize(std::max(blocks.size(), at + 1));
        pieces.resize(blocks.size());
        if (std::string name = reader.String(); !name.empty()) blocks[at].name = std::move(name);
        const ByteView piece = reader.Take(reader.Value<uint64_t>());
        if (piece.empty() || std::ranges::count(pieces[at], AsText(piece)) > 0) continue;
        pieces[at].push_back(AsText(piece));
        std::ranges::copy(ToVector<Facet>(piece), std::back_inserter(blocks[at].facets));
      }
    }
  });
  return blocks;
}

}  // namespace sluice
